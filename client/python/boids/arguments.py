"""Python's values as the protocol states them. One of the wrong shape is a ValueError."""
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .v1.requests_pb2 import Vectors
from .v1.world_pb2 import Point, Setting, Value

ParameterValue = bool | float | str
Columns = dict[str, NDArray[Any]]  # By their names in the protocol's Boids, or VARIABLE + name.
Variables = Mapping[str, ArrayLike] | None
VectorsById = tuple[NDArray[Any], NDArray[np.float32]]  # The ids, and a row for each.
VARIABLE = "variables."


def settings(values: Mapping[str, ParameterValue] | None) -> list[Setting]:
    def encoded(key: str, value: object) -> Value:
        if isinstance(value, (bool, np.bool_)):
            return Value(flag=bool(value))
        if isinstance(value, str):
            return Value(text=value)
        if isinstance(value, Real):
            return Value(number=float(value))
        raise TypeError(f"{key} must be a number, a bool or a str, not {value!r}")

    return [Setting(key=key, value=encoded(key, value)) for key, value in (values or {}).items()]


def whole(number: object, name: str, most: int = 2 ** 64 - 1) -> int:
    if not isinstance(number, (int, Integral)) or int(number) < 0:
        raise ValueError(f"{name} must be a whole number from 0 up, not {number!r}")
    if int(number) > most:
        raise ValueError(f"{name} cannot be as large as {number}")
    return int(number)


def point(at: ArrayLike | None) -> Point | None:
    if at is None:
        return None
    parts = np.asarray(at, float)
    if parts.shape not in [(2,), (3,)]:
        raise ValueError(f"a point is (x, y) or (x, y, z), not {at!r}")
    return Point(**dict(zip("xyz", parts.tolist())))


def rows(vectors: ArrayLike, name: str, count: int | None = None) -> NDArray[np.float32]:
    array = np.asarray(vectors, np.float32)
    if array.ndim != 2 or array.shape[1] not in (2, 3) or count not in (None, len(array)):
        wanted = "N" if count is None else count
        raise ValueError(f"{name} must have the shape ({wanted}, 2) or ({wanted}, 3), not "
                         f"{array.shape}")
    return array


def vectors(given: VectorsById | None) -> Vectors | None:
    if given is None:
        return None
    return Vectors(id=given[0].tolist(), **dict(zip("xyz", given[1].T.tolist())))


def ids(given: ArrayLike, lowest: int = 0) -> NDArray[np.int64]:
    array = np.atleast_1d(given)
    if array.ndim != 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < lowest
                                           or array.max() >= 2 ** 32)):
        raise ValueError(f"ids must be a list of boids' ids, as in state.id, not {given!r}")
    return array.astype(np.int64)


def boid_columns(count: int | None, position: ArrayLike | None, velocity: ArrayLike | None,
                 species: ArrayLike | None, variables: Variables) -> tuple[Columns, list[str]]:
    """The columns that are given, and the names that the one of species indexes."""
    found: Columns = {}
    for prefix, name, vectors in [("", "position", position), ("v", "velocity", velocity)]:
        if vectors is not None:
            array = rows(vectors, name, count)
            found |= {prefix + axis: values for axis, values in zip("xyz", array.T)}
            count = len(array)
    for name, given in (variables or {}).items():
        with np.errstate(over="ignore"):
            values = np.asarray(given, np.float32)
        if values.shape not in [(), (count,)]:
            raise ValueError(f"{name} must be one number, or one for each of the {count} boids, "
                             f"but has the shape {values.shape}")
        if not np.isfinite(values).all():
            raise ValueError(f"{name} must be finite")
        found[VARIABLE + name] = np.broadcast_to(values, count or 0)
    if species is None:
        return found, []
    each = np.full(count or 0, species) if np.ndim(species) == 0 else np.asarray(species)
    if each.shape != (count,):
        raise ValueError(f"there are {count} boids, but {len(each)} species for them")
    names, found["species"] = np.unique(each, return_inverse=True)
    return found, [str(name) for name in names]


def chunk_of(boids: Columns, some: slice) -> dict[str, Any]:
    lists = {name: values[some].tolist() for name, values in boids.items()}
    variables = [{"name": name.removeprefix(VARIABLE), "values": lists.pop(name)}
                 for name in boids if name.startswith(VARIABLE)]
    return lists | {"variables": variables}


def steering(velocities: Mapping[int, ArrayLike]) -> VectorsById:
    if not isinstance(velocities, Mapping):
        raise TypeError(f"steer is a dict of velocities by id, not {velocities!r}")
    steered = np.zeros((len(velocities), 3), np.float32)
    for row, velocity in enumerate(velocities.values()):
        parts = np.asarray(velocity, np.float32)
        if parts.shape not in [(2,), (3,)]:
            raise ValueError(f"a velocity is (vx, vy) or (vx, vy, vz), not {velocity!r}")
        steered[row, :len(parts)] = parts
    return np.array([whole(each, "an id", 2 ** 32 - 1) for each in velocities], np.uint32), steered
