"""Steps, steers and measures the flock of a Boids server.

    with boids.launch("classic", seed=1) as session:
        session.set({"noise": 0.2})
        state = session.step(600)
        print(state.measures["polarization"], state.position.mean(axis=0))
"""
from .errors import (BoidsError, BoidsWarning, ConnectionLost, Forbidden, Invalid, NotFound,
                     NotStored, OverLimit, Refused, Rewound, Unauthenticated, Unavailable)
from .game import Game, Player
from .launcher import launch
from .session import Cursor, Session, connect
from .state import Mover, State

__all__ = ["BoidsError", "BoidsWarning", "ConnectionLost", "Cursor", "Forbidden", "Game",
           "Invalid", "Mover", "NotFound", "NotStored", "OverLimit", "Player", "Refused", "Rewound",
           "Session", "State", "Unauthenticated", "Unavailable", "connect", "launch"]
