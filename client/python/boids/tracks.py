"""Animals' tracks as arrays, by the reader of `boids-server measure`. It needs the engine."""
import csv
import io
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .analysis import Columns, Doubles, laps_of, measure_frames, part_of
from .engine import engine
from .errors import warn

if TYPE_CHECKING:
    import pandas

Path = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Tracks:
    """In the file's own units. The arrays from `time` on have a row for each animal in each frame,
    by time and then by id."""

    times: Doubles = field(repr=False)  # Of the frames. A frame may have no rows.
    start: NDArray[np.int64] = field(repr=False)  # Each frame's first row, then the number of rows.
    wrap: Doubles  # For each axis the length after which it wraps round, or 0.
    corner: Doubles  # Where that length starts.
    species_names: list[str]
    has_ids: bool  # Otherwise each frame's rows are numbered, and no animal can be followed.
    time: Doubles = field(repr=False)
    id: NDArray[np.uint32] = field(repr=False)
    species: NDArray[np.uint8] = field(repr=False)  # Indexes species_names.
    position: Doubles = field(repr=False)
    velocity: Doubles = field(repr=False)  # NaN where it is not known.

    def rows(self, frame: int) -> slice:
        """Those of the frame at times[frame]."""
        return part_of(self.start, frame, "frame")

    def measures(self, *costly: str, cell: float | None = None,
                 radius: float | None = None) -> Columns:
        """The columns of `boids-server measure`, with a value for each frame. The arguments are
        those of boids.measure()."""
        corner = [*self.corner.tolist(), 0.0][:3]
        if not (np.abs(corner) <= 1e100).all():
            raise ValueError(f"corner must be finite, not {self.corner!r}")
        return {"time": self.times.copy()} | measure_frames(
            [self.start, self.id, self.species, self.position, self.velocity], self.species_names,
            corner, laps_of(self.wrap, self.position.shape[-1]), costly, cell, radius)

    def to_dataframe(self) -> "pandas.DataFrame":
        """With the columns time, id, x, y, vx, vy and species, and with depth z and vz."""
        import pandas
        columns: dict[str, Any] = {"time": self.time, "id": self.id}
        for prefix, vectors in [("", self.position), ("v", self.velocity)]:
            columns |= {prefix + axis: values for axis, values in zip("xyz", vectors.T)}
        return pandas.DataFrame(
            columns | {"species": pandas.Categorical(self.species_names)[self.species]})


def _choices(columns: Mapping[str, str | int | None] | str | None) -> str:
    """As the flag --columns has them."""
    if isinstance(columns, str):
        return columns
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(
        f"{name}={'' if each is None else each}" for name, each in dict(columns or {}).items())
    return text.getvalue()


def read_tracks(paths: Path | Iterable[Path], *,
                columns: Mapping[str, str | int | None] | str | None = None,
                part: str | None = None, missing: float | str | None = None,
                velocity: Literal["backward", "central"] | None = None,
                wrap: ArrayLike | None = None) -> Tracks:
    """Reads one file, or several that are one animal each. docs/tracks.md has the forms, and the
    flags that `columns`, `part`, `missing` and `velocity` stand for. What the reader took, left out
    or guessed comes as a BoidsWarning.

    `wrap` is as for boids.neighbours(), and starts at 0. Without it, wrapped edges are guessed.
    """
    if getattr(paths, "ndim", 1) > 1:
        raise TypeError("read_tracks() takes the names of files; for arrays, call boids.measure()")
    files = [os.fsencode(path) for path in
             ([paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths)]
    if any(b"\0" in file for file in files):
        raise ValueError("a path cannot hold a null character")
    if velocity not in (None, *engine().differences):
        raise ValueError(f'velocity must be "backward" or "central", not {velocity!r}')
    laps = None if wrap is None else laps_of(wrap, 2 if np.shape(wrap) == (2,) else 3)
    found = engine().read_tracks(
        files, _choices(columns).encode(), b"" if part is None else str(part).encode(),
        b"" if missing is None else str(missing).encode(),
        velocity and engine().differences.index(velocity), laps)
    for note in found.pop("notes"):
        warn(note)
    axes = found["position"].shape[1]
    corner, far_corner = (np.array(found.pop(name)[:axes]) for name in ("corner", "far_corner"))
    names = [name or "boid" for name in found.pop("species_names") or [""]]
    start = np.append(np.searchsorted(found["time"], found["times"]), len(found["time"]))
    return Tracks(start=start, wrap=far_corner - corner, corner=corner, species_names=names,
                  **found)
