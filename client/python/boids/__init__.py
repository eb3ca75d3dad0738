"""Steps, steers and measures the flock of a Boids server.

    with boids.launch("classic", seed=1) as session:
        session.set({"noise": 0.2})
        state = session.step(600)
        print(state.measures["polarization"], state.position.mean(axis=0))
"""
from typing import TYPE_CHECKING, Any

from .analysis import Nearest, Neighbours, clusters, measure, neighbours
from .controls import Cursor
from .errors import (BoidsError, BoidsWarning, ConnectionLost, Forbidden, Invalid, NotFound,
                     NotStored, OverLimit, Refused, Rewound, Unauthenticated, Unavailable)
from .game import Game, Player
from .launcher import launch
from .session import Session, connect
from .state import Mover, State
from .tracks import Tracks, read_tracks
from .world import World

if TYPE_CHECKING:
    from .environments import Env, VectorEnv

__all__ = ["BoidsError", "BoidsWarning", "ConnectionLost", "Cursor", "Env", "Forbidden", "Game",
           "Invalid", "Mover", "Nearest", "Neighbours", "NotFound", "NotStored", "OverLimit",
           "Player", "Refused", "Rewound", "Session", "State", "Tracks", "Unauthenticated",
           "Unavailable", "VectorEnv", "World", "clusters", "connect", "launch", "measure",
           "neighbours", "read_tracks"]


def __getattr__(name: str) -> Any:
    """The environments import Gymnasium, which other scripts need not wait for."""
    if name not in ("Env", "VectorEnv"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import environments
    return getattr(environments, name)
