"""The exceptions and the warning. A server's error becomes the class for its code."""
import sys
import warnings
from types import FrameType

from .v1.requests_pb2 import Error


class BoidsError(Exception):
    """Anything that goes wrong with a server."""


class ConnectionLost(BoidsError):
    """No server answers. A command that was on its way may or may not have been applied."""


class Rewound(BoidsError):
    """The server came back from a crash with an earlier world. A step went on from there."""


class Refused(BoidsError):
    """The server said no. `field` is the parameter or argument at fault, and `row` the boid."""

    field: str = ""
    row: int | None = None


class Invalid(Refused):
    """A value is not allowed."""


class NotFound(Refused):
    """There is no such session, parameter or thing."""


class OverLimit(Refused):
    """One of the server's limits would be passed."""


class Unavailable(Refused):
    """The server is busy or stopping, or someone interrupted the step."""


class Unauthenticated(Refused):
    """The token is missing, wrong, expired or revoked."""


class Forbidden(Refused):
    """The role, a lock or an admin does not allow it."""


class NotStored(Refused):
    """The command took effect, but the server cannot store it."""


class BoidsWarning(UserWarning):
    """The server carried on, but has something to say, such as that a formula is not finite."""


def warn(text: str) -> None:
    """The warning names the line of the script, however deep in this package it arose."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, BoidsWarning, stacklevel=level)


_CLASSES: dict[object, type[Refused]] = {
    Error.CODE_INVALID: Invalid,
    Error.CODE_NOT_FOUND: NotFound,
    Error.CODE_LIMIT: OverLimit,
    Error.CODE_UNAVAILABLE: Unavailable,
    Error.CODE_UNAUTHENTICATED: Unauthenticated,
    Error.CODE_FORBIDDEN: Forbidden,
    Error.CODE_NOT_STORED: NotStored,
}


def exception_for(error: Error) -> Refused:
    refusal = _CLASSES.get(error.code, Refused)(error.message)
    refusal.field = error.field
    refusal.row = error.row if error.HasField("row") else None
    return refusal


def exception_in(message: bytes) -> Refused:
    """For the engine, which has the error in its wire form."""
    return exception_for(Error.FromString(message))
