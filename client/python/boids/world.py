"""The server's engine, in this process."""
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import Any

from . import arguments
from .arguments import ParameterValue, VectorsById
from .controls import Chunker, Controls
from .engine import engine
from .errors import exception_for
from .state import Mover, State
from .v1.protocol_pb2 import ServerMessage
from .v1.requests_pb2 import Reply, Request, Status, Step

MAX_THREADS = 256


class OnDemand:
    """A field that is worked out when it is first read, alone or as one of a pair."""

    def __init__(self, read: Callable[[Any], Any], *pair: str) -> None:
        self._read, self._pair = read, pair

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, state: "LazyState", _: type) -> Any:
        if state is None:
            return self
        known = state.__dict__
        if self._pair:
            known[self._pair[0]], known[self._pair[1]] = self._read(known["_snapshot"])
        else:
            known[self._name] = self._read(known["_snapshot"])
        return known[self._name]


def on_demand(read: Callable[[Any], Any], *pair: str) -> Any:
    return [OnDemand(read, *pair) for _ in pair] if pair else OnDemand(read)


class LazyState(State):
    """It holds a copy of the engine's world, so that a step pays only for what is read."""

    def __init__(self, snapshot: Any) -> None:
        self.__dict__["_snapshot"] = snapshot

    def __reduce__(self) -> tuple[Any, ...]:
        return State, tuple(getattr(self, each.name) for each in fields(State))

    def __repr__(self) -> str:
        return super().__repr__().removeprefix("Lazy")

    tick = on_demand(lambda snapshot: snapshot.tick())
    hash = on_demand(lambda snapshot: snapshot.hash())
    epoch = on_demand(lambda snapshot: snapshot.epoch())
    size, wrapped_axes = on_demand(lambda snapshot: snapshot.layout(), "size", "wrapped_axes")
    wraps = on_demand(lambda snapshot: bool(snapshot.layout()[1].all()))
    species_names = on_demand(lambda snapshot: snapshot.species_names())
    id = on_demand(lambda snapshot: snapshot.ids())
    species = on_demand(lambda snapshot: snapshot.species())
    position, velocity = on_demand(lambda snapshot: snapshot.motion(), "position", "velocity")
    predators, leaders = on_demand(lambda snapshot: snapshot.movers(Mover), "predators", "leaders")
    creatures = on_demand(lambda snapshot: snapshot.creatures(Mover))
    measures = on_demand(lambda snapshot: snapshot.measures([]))
    variables = on_demand(lambda snapshot: snapshot.variables())


def thread_count(threads: int | None) -> int:
    return arguments.whole(threads or 0, "threads", MAX_THREADS)


class World(Controls):
    """A flock in this process, with the methods of a Session. It moves only when it is stepped.

    `threads` share each tick of a large flock; by default there is one for each core.
    """

    def __init__(self, scenario: str | os.PathLike[str] = "murmuration", *, seed: int | None = None,
                 parameters: Mapping[str, ParameterValue] | None = None,
                 threads: int | None = None) -> None:
        self._threads = thread_count(threads)
        self._engine = engine().World(self._threads)
        self.reset(scenario, seed=seed, parameters=parameters)

    def copy(self) -> "World":
        """It carries on exactly as this one would."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"_engine": self._engine.copy()}
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_engine": self._engine.save(), "_last": None, "_warnings": ()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        loaded = engine().World.load(*saved["_engine"], saved["_threads"])
        self.__dict__ = saved | {"_engine": loaded}

    def close(self) -> None:
        """A world holds nothing but memory, so this is only for code that also takes a Session."""

    def state(self) -> State:
        return self._read(*self._engine.state())

    def _repr_png_(self) -> bytes:
        return self.state()._repr_png_()

    def _ask(self, request: Request) -> Reply:
        reply: Reply = ServerMessage.FromString(self._engine.ask(request.SerializeToString())).reply
        if reply.HasField("error"):
            raise exception_for(reply.error)
        return reply

    def _whole_numbers(self) -> Collection[str]:
        return set(engine().whole_numbers())

    def _step(self, ticks: int, rest: Step | None, steering: VectorsById | None,
              pushes: VectorsById | None) -> State:
        return self._read(*self._engine.step(ticks, rest.SerializeToString() if rest else b"",
                                             steering, pushes))

    def _in_chunks(self, rows: int, counter: str, chunk: Chunker) -> Reply:
        return self.request(**chunk(0, slice(0, rows), True))

    def _read(self, snapshot: Any, status: bytes | None) -> State:
        state = self._last = LazyState(snapshot)
        if status:
            self._pass_on(Status.FromString(status).warnings)
        return state
