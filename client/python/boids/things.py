"""The parts of placed things as the protocol states them."""
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .uploads import picture_file
from .v1.requests_pb2 import Drawing
from .v1.world_pb2 import Box, Path, Thing, Zone

Picture = str | os.PathLike[str] | bytes  # A PNG or JPEG file's path, or its content.


def chosen(name: str, what: str, values: Mapping[str, int]) -> Any:
    known = {key.partition("_")[2].lower(): value for key, value in values.items() if value}
    if name not in known:
        raise ValueError(f"{name!r} is not {what}; there are {', '.join(known)}")
    return known[name]


def kind_of(name: str) -> Any:
    return chosen(name, "a kind of thing", dict(Thing.Kind.items()))


def does_of(name: str | None) -> Any:
    return None if name is None else chosen(name, "what a zone does", dict(Zone.Does.items()))


def path_of(corners: ArrayLike | None, name: str) -> Path | None:
    if corners is None:
        return None
    array = np.asarray(corners, float)
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"{name} must have the shape (N, 2), not {array.shape}")
    return Path(xy=array.ravel().tolist())


def outline_of(points: Any) -> list[Path]:
    """From one path's corners, or from several paths, which may differ in length."""
    if points is None:
        return []
    paths: Sequence[Any] = points if len(points) and np.ndim(points[0]) == 2 else [points]
    return [path_of(each, "points") or Path() for each in paths]


def box_of(box: ArrayLike | None) -> Box | None:
    if box is None:
        return None
    parts = np.asarray(box, float)
    if parts.shape != (4,):
        raise ValueError(f"a box is (left, top, width, height), not {box!r}")
    return Box(**dict(zip(["left", "top", "width", "height"], parts.tolist())))


def drawing_of(text: str | None, picture: Picture | None, box: ArrayLike | None) -> Drawing | None:
    if picture is None:
        return None if text is None else Drawing(text=text, box=box_of(box))
    if text is not None:
        raise ValueError("give text or picture, not both")
    content = picture if isinstance(picture, bytes) else picture_file(picture)
    return Drawing(picture=content, box=box_of(box))
