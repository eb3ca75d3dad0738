"""Finds the engine, which is a package of its own."""
import functools
import importlib
from typing import Any

from .errors import BoidsError


@functools.cache
def engine() -> Any:
    try:
        return importlib.import_module("_boids_engine")
    except ModuleNotFoundError:
        raise BoidsError("this needs the package boids-engine; docs/python.md says how to install "
                         "it") from None
