"""What a script can do with a session."""
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import arguments
from .arguments import ParameterValue
from .connection import Connection
from .errors import Invalid, NotFound, Rewound
from .state import State, measures_in, state_from
from .v1 import requests_pb2, world_pb2
from .v1.requests_pb2 import Reply, Request

BOIDS_PER_CHUNK = 32768


@dataclass(frozen=True)
class Cursor:
    """Scares or lures the boids, or pilots a leader, as a member's mouse does."""

    at: ArrayLike
    mode: Literal["scare", "lure", "off"] = "scare"
    leader: int = 0

    def __post_init__(self) -> None:
        if self.mode not in ("scare", "lure", "off"):
            raise ValueError(f"a cursor's mode is 'scare', 'lure' or 'off', not {self.mode!r}")


class Session:
    """Made by connect() or launch(). One thread uses it at a time."""

    def __init__(self, connection: Connection, link: str, cleanup: ExitStack) -> None:
        self.link = link
        self._connection = connection
        self._cleanup = cleanup
        cleanup.callback(connection.close)
        self._last: State | None = None
        self._welcomes_at_last = 0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """It also stops the server, if launch() started that."""
        self._cleanup.close()

    def request(self, **fields: Any) -> Reply:
        """Any request of the protocol, as in request(add_bookmark={"name": "calm"})."""
        return self._connection.ask(Request(**fields))

    def parameters(self, prefix: str = "") -> dict[str, ParameterValue]:
        """All of them, or those whose keys start with `prefix` and a dot."""
        whole = {each.key for each in self._connection.welcome.parameters
                 if each.type == world_pb2.Parameter.TYPE_INTEGER}
        values = {}
        for each in self.request(get_settings={"key": prefix}).settings.settings:
            value = getattr(each.value, each.value.WhichOneof("kind"))
            bare = each.key.split(".", 2)[-1] if each.key.startswith("species.") else each.key
            values[each.key] = int(value) if bare in whole else value
        return values

    def get(self, key: str) -> ParameterValue:
        values = self.parameters(key)
        if key not in values:
            raise NotFound(f"{key} has no single value; ask for one of {', '.join(values)}")
        return values[key]

    def set(self, values: Mapping[str, ParameterValue], *, over_ticks: int = 0) -> None:
        """Changes all of them or none. With `over_ticks`, numbers and colours glide."""
        self.request(set={"settings": arguments.settings(values), "over_ticks": over_ticks})

    def reset(self, scenario: str | os.PathLike[str] | None = None, *, seed: int | None = None,
              parameters: Mapping[str, ParameterValue] | None = None) -> State:
        """Starts a built-in scenario, a file, or the present one anew. It waits at tick 0."""
        reset = requests_pb2.Reset(seed=None if seed is None else arguments.whole(seed, "seed"),
                                   settings=arguments.settings(parameters), paused=True)
        if isinstance(scenario, str) and not set("./") & set(scenario):
            reset.builtin = scenario
        elif scenario is not None:
            reset.file.name, reset.file.content = str(scenario), Path(scenario).read_bytes()
        self.request(reset=reset)
        return self.state()

    def pause(self) -> None:
        self.request(pause={})

    def resume(self) -> None:
        self.request(resume={})

    def spawn(self, count: int, at: ArrayLike | None = None, *, species: str = "") -> None:
        self.request(spawn={"count": count, "at": arguments.point(at), "species": species})

    def place(self, kind: str, at: ArrayLike | None = None, *, to: ArrayLike | None = None,
              radius: float | None = None, strength: float | None = None) -> int:
        """Places a predator, leader, lightbulb, circle or wall, and returns its id."""
        thing = world_pb2.Thing(kind=arguments.thing_kind(kind), at=arguments.point(at),
                                to=arguments.point(to), radius=radius, strength=strength)
        return int(self.request(place={"thing": thing}).things.things[0].id)

    def move(self, kind: str, id: int, to: ArrayLike) -> None:
        self.request(move={"kind": arguments.thing_kind(kind), "id": id, "to": arguments.point(to)})

    def remove(self, kind: str, id: int) -> None:
        self.request(remove={"kind": arguments.thing_kind(kind), "id": id})

    def set_boids(self, position: ArrayLike, velocity: ArrayLike,
                  species: Sequence[str] | Sequence[int] | None = None) -> State:
        """Replaces the boids with these, whose ids are their rows. A species is a name or index."""
        at = arguments.rows(position, "position")
        moving = arguments.rows(velocity, "velocity", len(at))
        names, kinds = np.unique([""] * len(at) if species is None else species,
                                 return_inverse=True)
        if len(kinds) != len(at):
            raise ValueError(f"there are {len(at)} boids, but {len(kinds)} species for them")
        size = min(BOIDS_PER_CHUNK, self._connection.welcome.max_message_bytes // 60)
        while True:
            welcomes = self._connection.welcomes
            try:
                for first in range(0, max(len(at), 1), size):
                    some = slice(first, first + size)
                    boids = (arguments.columns(at[some]) | arguments.columns(moving[some], "v")
                             | {"species": kinds[some].tolist()})
                    self.request(import_boids={
                        "offset": first, "boids": boids, "last": first + size >= len(at),
                        "species_names": [str(name) for name in names]})
                return self.state()
            except Invalid as refusal:
                # A new connection does not have the earlier chunks.
                if refusal.field != "offset" or welcomes == self._connection.welcomes:
                    raise

    def measures(self, *costly: str) -> dict[str, float]:
        """The usual measures, and any of "neighbours" and "correlation_length"."""
        return measures_in(self.request(get_status={"measures": costly}).status.measures)

    def state(self) -> State:
        return self._read(self.request(get_state={}))

    def step(self, ticks: int = 1, *, steer: Mapping[int, ArrayLike] | None = None,
             cursors: Iterable[Cursor] = (), pushes: ArrayLike | None = None,
             ids: ArrayLike | None = None) -> State:
        """Pauses, runs so many ticks, and returns the new state. The actions hold for each tick.

        `steer` gives predators and leaders their velocities, by id. `pushes` has a row for each of
        `ids`, which by default are the boids of the last state that this session returned.
        """
        step = requests_pb2.Step(ticks=arguments.whole(ticks, "ticks"), with_state=True,
                                 transient=True)
        for each in cursors:
            step.cursors.add(at=arguments.point(each.at), mode=f"MODE_{each.mode.upper()}",
                             leader=each.leader)
        if steer is not None:
            step.steering.CopyFrom(arguments.steering(steer))
        if pushes is not None:
            pushed = np.asarray((self._last or self.state()).id if ids is None else ids)
            name = "pushes, for the " + ("boids of the last state()," if ids is None else "ids,")
            columns = arguments.columns(arguments.rows(pushes, name, len(pushed)))
            step.pushes.CopyFrom(requests_pb2.Vectors(id=pushed.tolist(), **columns))
        before, welcomes = self._last, self._welcomes_at_last
        state = self._read(self.request(step=step))
        if before and welcomes != self._connection.welcomes and state.tick < before.tick + ticks:
            raise Rewound(f"while the connection was down, the world went back from tick "
                          f"{before.tick}; after this step it is at tick {state.tick}")
        return state

    def _read(self, reply: Reply) -> State:
        chunks = [reply.state.boids.boids]
        while (count := sum(len(chunk.id) for chunk in chunks)) < reply.state.boids.total:
            try:
                chunks.append(self.request(export_boids={"offset": count}).boid_chunk.boids)
            except Invalid:  # The server has lost its copy, as after a break.
                return self.state()
        self._last = state_from(reply.state, chunks)
        self._welcomes_at_last = self._connection.welcomes
        return self._last


def connect(link: str = "localhost", *, token: str | None = None, ca: str | None = None,
            name: str = "python", patience: float = 30) -> Session:
    """Connects to ws://HOST:PORT/SESSION#TOKEN, of which only the host is needed.

    `token` and `ca` default to BOIDS_TOKEN and BOIDS_CA. After a break, it tries for `patience`
    seconds to get back.
    """
    return Session(Connection(link, token, ca, name, patience), link, ExitStack())
