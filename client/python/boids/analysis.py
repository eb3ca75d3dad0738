"""Neighbours, clusters and measures of a state, or of any positions. They need the engine."""
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .controls import Controls
from .engine import engine
from .errors import OverLimit
from .state import State

Doubles = NDArray[np.float64]
Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Lists by radius, one after another. That of row i is from start[i] up to start[i + 1]."""

    start: NDArray[np.int64]
    index: NDArray[np.int32]  # The neighbour's row.
    distance: Doubles
    offset: Doubles  # The shortest way to the neighbour.

    @cached_property
    def count(self) -> NDArray[np.int64]:
        """How many neighbours each row has."""
        return np.diff(self.start)

    @cached_property
    def row(self) -> NDArray[np.int32]:
        """For each pair, the row whose list it is in."""
        return np.repeat(np.arange(len(self.count), dtype=np.int32), self.count)

    def of(self, row: int) -> slice:
        """Where a row's list is."""
        return part_of(self.start, row, "row")

    def sum(self, terms: ArrayLike) -> Doubles:
        """Takes a number or a vector for each pair, and adds them up for each row."""
        values = np.asarray(terms, float)
        if values.shape[:1] != self.index.shape:
            raise ValueError(f"there are {len(self.index)} pairs, but the terms have the shape "
                             f"{values.shape}")
        sums = np.zeros(self.count.shape + values.shape[1:])
        sums[self.count > 0] = np.add.reduceat(values, self.start[:-1][self.count > 0])
        return sums


@dataclass(frozen=True, eq=False)
class Nearest:
    """Lists by count, as arrays by row and rank. Where a row has too few, the index is -1, the
    distance is infinite and the offset is NaN."""

    index: NDArray[np.int32]  # The neighbour's row.
    distance: Doubles
    offset: Doubles  # The shortest way to the neighbour.


def part_of(start: NDArray[np.int64], index: int, name: str) -> slice:
    if not -len(start) < index < len(start) - 1:
        raise IndexError(f"there is no {name} {index} among {len(start) - 1}")
    return slice(int(start[:-1][index]), int(start[1:][index]))


def _length(given: object, name: str) -> float:
    if not isinstance(given, Real) or not float(given) >= 0:
        raise ValueError(f"{name} must be a number from 0 up, not {given!r}")
    return float(given)


def _vectors(given: ArrayLike, name: str, most: int, stacks: bool = False) -> Doubles:
    array = np.asarray(given)
    if array.ndim not in (2, 2 + stacks) or array.shape[-1] not in (2, 3):
        shapes = "(N, 2) or (N, 3)" + ", or be a stack of those" * stacks
        raise ValueError(f"{name} must have the shape {shapes}, not {array.shape}")
    if max(*array.shape, math.prod(array.shape[:-1])) > most:
        raise OverLimit(f"{name} may have at most {most:,} rows")
    if array.dtype.kind not in "iufO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if isinstance(given, np.ma.MaskedArray):
        return np.where(given.mask, np.nan, array.astype(float))
    return array.astype(float, copy=False)


def laps_of(wrap: ArrayLike | None, axes: int) -> list[float]:
    """Always three, with 0 for an axis that does not wrap."""
    laps = np.asarray(0 if wrap is None else wrap, float)
    if (laps.shape not in [(), (axes,)] or not ((laps >= 0) & (laps <= 1e100)).all()
            or (laps.any() and np.asarray(wrap).dtype == bool)):
        raise ValueError(f"wrap must be a length, or one for each of the {axes} axes with 0 where "
                         f"it does not wrap, not {wrap!r}")
    return [*np.broadcast_to(laps, axes).tolist(), 0.0][:3]


def _positions(given: State | ArrayLike, wrap: ArrayLike | None, most: int,
               stacks: bool = False) -> tuple[Doubles, list[float]]:
    if isinstance(given, Controls):
        raise TypeError("this takes a world's state(), not the world itself")
    if isinstance(given, State) and wrap is None:
        wrap = given.size * given.wrapped_axes
    position = _vectors(given.position if isinstance(given, State) else given, "position", most,
                        stacks)
    return position, laps_of(wrap, position.shape[-1])


@overload
def neighbours(position: State | ArrayLike, radius: float, *,
               wrap: ArrayLike | None = None) -> Neighbours: ...


@overload
def neighbours(position: State | ArrayLike, radius: float | None = None, *, count: int,
               wrap: ArrayLike | None = None) -> Nearest: ...


def neighbours(position: State | ArrayLike, radius: float | None = None, *,
               count: int | None = None, wrap: ArrayLike | None = None) -> Neighbours | Nearest:
    """For each row, the others that are nearer than `radius`, or the `count` nearest, or with both
    the nearest within the radius. The nearest comes first, and of two equally near the lower row.

    `wrap` is the length after which space wraps round, or one for each axis with 0 where it does
    not. A state brings its own.
    """
    if radius is None and count is None:
        raise TypeError("neighbours() needs a radius, a count, or both")
    reach = math.inf if radius is None else _length(radius, "radius")
    rows, laps = _positions(position, wrap, engine().max_positions)
    if count is None:
        start, *pairs = engine().neighbours_within(rows, laps, reach)
        return Neighbours(start, *(each[:start[-1]] for each in pairs))
    if not isinstance(count, Integral) or count < 1:
        raise ValueError(f"count must be a whole number from 1 up, not {count!r}")
    if count > engine().max_nearest:
        raise OverLimit(f"count may be at most {engine().max_nearest}; for more, give a radius")
    return Nearest(*(each.reshape(len(rows), int(count), *each.shape[1:])
                     for each in engine().nearest_neighbours(rows, laps, reach, int(count))))


def clusters(position: State | ArrayLike, radius: float, *,
             wrap: ArrayLike | None = None) -> NDArray[np.int32]:
    """Each row's cluster: all that it can reach by steps shorter than `radius`. 0 is the largest,
    1 the next, and so on. `wrap` is as for neighbours()."""
    rows, laps = _positions(position, wrap, engine().max_positions)
    labels: NDArray[np.int32] = engine().clusters(rows, laps, _length(radius, "radius"))
    return labels


def measure_frames(arrays: Sequence[ArrayLike], species_names: Sequence[str], corner: list[float],
                   laps: list[float], costly: Sequence[str], cell: float | None,
                   radius: float | None) -> Columns:
    """`arrays` are the frames' starts, and the rows' ids, species, positions and velocities."""
    if not all(isinstance(name, str) for name in costly):
        raise TypeError('costly measures are given by their names, such as "clusters"')
    columns, values = engine().measure_frames(
        *arrays, [name.encode() for name in species_names], corner, np.add(corner, laps).tolist(),
        [name.encode() for name in costly], None if cell is None else _length(cell, "cell"),
        None if radius is None else _length(radius, "radius"))
    return {name: column.astype(np.int64 if is_whole else float)
            for (name, is_whole), column in zip(columns, values.reshape(-1, len(columns)).T)}


def measure(position: State | ArrayLike, velocity: ArrayLike | None = None, *costly: str,
            species: ArrayLike | None = None, wrap: ArrayLike | None = None,
            cell: float | None = None, radius: float | None = None) -> Columns:
    """The usual measures and the costly ones that are named, as `boids-server measure` gives them.

    The arrays are one frame, of shape (N, 2) or (N, 3), or a stack of frames, for which each
    measure is an array. A position with a NaN is a gap. `species` has a name or a number for each
    animal. `cell` and `radius` are the parameters measure.cell and measure.radius. By default they
    are three times the usual distance between nearest animals; the result has them too.
    """
    if isinstance(velocity, str):
        costly = (velocity, *costly)
        velocity = None
    at, laps = _positions(position, wrap, engine().max_track_rows, stacks=True)
    names: list[str] = []
    kinds: ArrayLike = 0
    if isinstance(position, State):
        velocity = position.velocity if velocity is None else velocity
        names, kinds = position.species_names, position.species
    moving = (np.full(at.shape, np.nan) if velocity is None else
              _vectors(velocity, "velocity", engine().max_track_rows, stacks=True))
    if moving.shape != at.shape:
        raise ValueError(f"velocity must have the shape {at.shape}, not {moving.shape}")
    animals, axes = at.shape[-2:]
    if species is not None:
        if np.shape(species) not in [(animals,), at.shape[:-1]]:
            raise ValueError(f"species must have the shape ({animals},), not {np.shape(species)}")
        found, numbers = np.unique(species, return_inverse=True)
        names, kinds = [str(name) for name in found], numbers.reshape(np.shape(species))
    start = animals * np.arange((len(at) if at.ndim == 3 else 1) + 1)
    ids: ArrayLike = position.id if isinstance(position, State) else np.arange(animals)
    by_row = [np.broadcast_to(each, at.shape[:-1]).ravel() for each in (ids, kinds)]
    columns = measure_frames([start, *by_row, at.reshape(-1, axes), moving.reshape(-1, axes)],
                             names, [0, 0, 0], laps, costly, cell, radius)
    return columns if at.ndim == 3 else {name: values[0] for name, values in columns.items()}
