"""Finds the engine, which is a package of its own."""
import functools
import importlib
from typing import Any

from .errors import BoidsError
from .v1 import RELEASE


@functools.cache
def engine() -> Any:
    try:
        module = importlib.import_module("_boids_engine")
    except ModuleNotFoundError:
        raise BoidsError("this needs the package boids-engine, built for this version of Python; "
                         "docs/python.md says how to install it") from None
    except ImportError as failure:
        raise BoidsError(f"boids-engine cannot load ({failure}); it needs the libraries that it "
                         "was built with, so build it again on this machine") from None
    if module.version != RELEASE:
        raise BoidsError(f"boids-client is of release {RELEASE}, but boids-engine is of release "
                         f"{module.version}, in {module.__file__}; install both from one checkout")
    return module
