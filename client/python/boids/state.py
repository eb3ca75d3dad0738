"""A world at one tick, as arrays."""
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from numpy.typing import ArrayLike, NDArray

from . import notebook
from .v1 import requests_pb2, world_pb2

if TYPE_CHECKING:
    import pandas

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Mover:
    """A predator, a leader or a game's creature."""

    position: Floats
    velocity: Floats
    hunger: float | None = None  # Percent, in a world with hunger.
    target: int | None = None  # The boid that a predator has locked onto.


@dataclass(frozen=True, eq=False)
class State:
    """The arrays have a row for each boid, in the order of the ids. A vector has two parts in a
    flat world, and three in one with depth."""

    tick: int
    hash: str
    epoch: int  # Within one, an id names one boid.
    size: Floats
    wraps: bool  # Along every axis.
    wrapped_axes: NDArray[np.bool_] = field(repr=False)
    species_names: list[str]
    id: NDArray[np.uint32] = field(repr=False)
    species: NDArray[np.uint8] = field(repr=False)  # Indexes species_names.
    position: Floats = field(repr=False)
    velocity: Floats = field(repr=False)
    predators: dict[int, Mover] = field(repr=False)  # By id.
    leaders: dict[int, Mover] = field(repr=False)
    measures: dict[str, float]  # Named as the columns of `simulate --measures` are.
    variables: dict[str, Floats] = field(repr=False, default_factory=dict)  # By name.
    creatures: dict[int, Mover] = field(repr=False, default_factory=dict)  # By player's id.

    def offsets(self, point: ArrayLike) -> Floats:
        """The shortest way from a point to each boid, which may be across a wrapped edge."""
        ways: Floats = self.position - np.asarray(point, np.float32)
        ways -= self.size * self.wrapped_axes * np.round(ways / self.size)
        return ways

    def to_dataframe(self) -> "pandas.DataFrame":
        """With the columns of `boidsctl export`. It needs pandas."""
        import pandas
        columns: dict[str, Any] = {
            "x": self.position[:, 0], "y": self.position[:, 1],
            "vx": self.velocity[:, 0], "vy": self.velocity[:, 1], "id": self.id,
            "species": pandas.Categorical.from_codes(self.species, self.species_names)}
        if len(self.size) == 3:
            columns |= {"z": self.position[:, 2], "vz": self.velocity[:, 2]}
        return pandas.DataFrame(columns | self.variables)

    def _repr_png_(self) -> bytes:
        return notebook.png(self)


def measures_in(measures: world_pb2.Measures) -> dict[str, float]:
    found: dict[str, float] = {}
    for described in measures.DESCRIPTOR.fields:
        name, value = described.name, getattr(measures, described.name)
        if described.message_type:
            subject, number = (each.name for each in described.message_type.fields)
            found |= {f"{name}_{getattr(each, subject)}": getattr(each, number) for each in value}
        elif not described.containing_oneof or measures.HasField(name):
            found[name] = value
    return found


def float_columns(boids: world_pb2.Boids | world_pb2.Variable) -> dict[str, bytes]:
    """On the wire, a column of floats is already an array. Taking it from there is many times as
    fast as reading it number by number."""
    fields = UnknownFieldSet(Empty.FromString(boids.SerializeToString()))
    known = boids.DESCRIPTOR.fields_by_number
    return {known[each.field_number].name: each.data for each in fields
            if each.field_number in known}


def state_from(message: requests_pb2.State, chunks: Sequence[world_pb2.Boids]) -> State:
    layout = message.layout
    axes = "xyz" if layout.depth else "xy"

    floats = [float_columns(chunk) for chunk in chunks]

    def vectors(prefix: str) -> Floats:
        return np.stack([np.frombuffer(b"".join(each.get(prefix + axis, b"") for each in floats),
                                       "<f4") for axis in axes], axis=1)

    def variable(index: int) -> Floats:
        parts = [float_columns(chunk.variables[index]).get("values", b"") for chunk in chunks]
        return np.frombuffer(bytearray().join(parts), "<f4")

    def vector(point: world_pb2.Point) -> Floats:
        return np.array([getattr(point, axis) for axis in axes], np.float32)

    ids = np.concatenate([np.array(chunk.id[:], np.uint32) for chunk in chunks])
    species = np.concatenate([np.array(chunk.species[:], np.uint8) for chunk in chunks])
    return State(
        tick=message.status.tick, hash=message.status.state_hash, epoch=message.epoch,
        size=np.array([layout.width, layout.height, layout.depth][:len(axes)], np.float32),
        wraps=layout.wraps,
        wrapped_axes=np.array([getattr(layout.wrapped_axes, axis) for axis in axes]) | layout.wraps,
        species_names=list(message.boids.species_names), id=ids,
        species=species if len(species) else np.zeros(len(ids), np.uint8),
        position=vectors(""), velocity=vectors("v"),
        predators={each.id: Mover(vector(each.at), vector(each.velocity),
                                  each.hunger if each.HasField("hunger") else None,
                                  each.target if each.HasField("target") else None)
                   for each in message.predators},
        leaders={each.id: Mover(vector(each.at), vector(each.velocity))
                 for each in message.leaders},
        creatures={each.id: Mover(vector(each.at), vector(each.velocity))
                   for each in message.creatures},
        measures=measures_in(message.status.measures),
        variables={each.name: variable(i) for i, each in enumerate(chunks[0].variables)})
