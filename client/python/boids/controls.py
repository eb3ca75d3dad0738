"""What a script can do with a flock, whether that is on a server or in this process."""
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import arguments, things, uploads
from .arguments import Columns, ParameterValue, Variables, VectorsById
from .errors import NotFound, warn
from .game import Game, game_from
from .state import State, measures_in
from .v1 import requests_pb2, world_pb2
from .v1.requests_pb2 import Reply, Request

# After these, the last state is of another world.
REPLACING = {"reset", "restore", "restore_bookmark", "start_round"}
MAX_SERIES_ROWS = 1_000_000
MAX_STEP_TICKS = 2 ** 32 - 1  # That a message can hold. The engine has a lower limit.

Self = TypeVar("Self", bound="Controls")
# Makes a request from a chunk's number, its rows, and whether it is the last.
Chunker = Callable[[int, slice, bool], dict[str, Any]]


@dataclass(frozen=True)
class Cursor:
    """Scares or lures the boids, or pilots a leader, as a member's mouse does."""

    at: ArrayLike
    mode: Literal["scare", "lure", "off"] | None = None  # By default it scares, unless it pilots.
    leader: int = 0

    def __post_init__(self) -> None:
        if self.mode not in ("scare", "lure", "off", None):
            raise ValueError(f"a cursor's mode is 'scare', 'lure' or 'off', not {self.mode!r}")


class Controls(ABC):
    """The methods of Session and of World. One thread uses it at a time."""

    _last: State | None = None
    _warnings: Sequence[requests_pb2.Warning] = ()  # Those of the last status.

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def _ask(self, request: Request) -> Reply:
        """Raises the error that the reply has."""

    @abstractmethod
    def _step(self, ticks: int, rest: requests_pb2.Step | None, steering: VectorsById | None,
              pushes: VectorsById | None) -> State:
        """`rest` has the cursors."""

    @abstractmethod
    def _in_chunks(self, rows: int, counter: str, chunk: Chunker) -> Reply:
        """`counter` is the field by which the server knows a chunk's place."""

    @abstractmethod
    def _whole_numbers(self) -> Collection[str]:
        """The keys of the parameters that are."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def request(self, **fields: Any) -> Reply:
        """Any request of the protocol, as in request(add_bookmark={"name": "calm"})."""
        reply = self._ask(Request(**fields))
        if REPLACING & fields.keys():
            self._last, self._warnings = None, ()
        if reply.advice:
            warn(reply.advice)
        if (kind := reply.WhichOneof("result")) in ("status", "state"):
            self._pass_on((reply.state.status if kind == "state" else reply.status).warnings)
        return reply

    def _pass_on(self, standing: Iterable[requests_pb2.Warning]) -> None:
        known, self._warnings = self._warnings, list(standing)
        for each in self._warnings:
            if each not in known:
                warn(each.text)

    def parameters(self, prefix: str = "") -> dict[str, ParameterValue]:
        """All of them, or those whose keys start with `prefix` and a dot."""
        whole = self._whole_numbers()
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

    def set(self, values: Mapping[str, ParameterValue], *, over_ticks: int = 0,
            ease: bool = False) -> None:
        """Changes all of them or none.

        With `over_ticks`, numbers and colours glide, and with `ease` they start and end gently.
        """
        self.request(set={"settings": arguments.settings(values), "over_ticks": over_ticks,
                          "ease": ease})

    def reset(self, scenario: str | os.PathLike[str] | None = None, *, seed: int | None = None,
              parameters: Mapping[str, ParameterValue] | None = None) -> State:
        """Starts a built-in scenario, a file, or the present one anew. It waits at tick 0."""
        reset = requests_pb2.Reset(seed=None if seed is None else arguments.whole(seed, "seed"),
                                   settings=arguments.settings(parameters), paused=True)
        if (isinstance(scenario, str) and ("://" in scenario or "#" in scenario)
                and not os.path.exists(scenario)):  # A link's token must stay out of errors.
            raise ValueError("no scenario or file has that name; for a link, call boids.connect()")
        if isinstance(scenario, str) and not set("./") & set(scenario):
            reset.builtin = scenario
        elif scenario is not None:
            reset.file.CopyFrom(uploads.scenario_file(scenario))
        self.request(reset=reset)
        return self.state()

    def pause(self) -> None:
        self.request(pause={})

    def resume(self) -> None:
        self.request(resume={})

    def start_round(self) -> None:
        """Starts the world anew with the same players, counts down to a round, and resumes."""
        self.request(start_round={})

    def stop_round(self) -> None:
        """Ends a round that is being played, with its results. Otherwise it goes to the lobby."""
        self.request(stop_round={})

    def game(self) -> Game:
        report = self.request(get_game={}).game
        if not report.game.phase:
            raise NotFound("this world has no game; reset to one such as 'hawks', or set "
                           "game.seconds")
        return game_from(report)

    def spawn(self, count: int, at: ArrayLike | None = None, *, species: str = "") -> None:
        self.request(spawn={"count": count, "at": arguments.point(at), "species": species})

    def place(self, kind: str, at: ArrayLike | None = None, *, to: ArrayLike | None = None,
              via: ArrayLike | None = None, radius: float | None = None,
              strength: float | None = None, name: str | None = None, does: str | None = None,
              points: ArrayLike | Sequence[ArrayLike] | None = None, text: str | None = None,
              picture: things.Picture | None = None, box: ArrayLike | None = None,
              rate: float | None = None, species: str | None = None,
              team: int | None = None) -> int:
        """Places a predator, leader, lightbulb, circle, wall or zone, and returns its id.

        The arguments are the keys of a scenario's [[place]]. Those from `name` on are a zone's.
        """
        drawing = things.drawing_of(text, picture, box)
        if box is not None and drawing is None:
            raise ValueError("box is only for a text or a picture")
        zone = world_pb2.Zone(name=name, does=things.does_of(does), species=species, team=team,
                              outline=things.outline_of(points))
        thing = world_pb2.Thing(kind=things.kind_of(kind), at=arguments.point(at),
                                to=arguments.point(to), via=things.path_of(via, "via"),
                                radius=radius, strength=strength, rate=rate,
                                zone=zone if kind == "zone" or zone.ListFields() else None)
        return int(self.request(place={"thing": thing, "drawing": drawing}).things.things[0].id)

    def move(self, kind: str, id: int | str, to: ArrayLike | None = None, *,
             end: ArrayLike | None = None, radius: float | None = None,
             strength: float | None = None, does: str | None = None, text: str | None = None,
             picture: things.Picture | None = None, box: ArrayLike | None = None,
             species: str | None = None, team: int | None = None) -> None:
        """Changes the parts that are given. A zone's name serves as its id."""
        drawing = things.drawing_of(text, picture, box)
        self.request(move=requests_pb2.Move(
            kind=things.kind_of(kind), id=self._id_of(kind, id), to=arguments.point(to),
            end=arguments.point(end), radius=radius, strength=strength, does=things.does_of(does),
            species=species, team=team, drawing=drawing,
            box=things.box_of(box) if drawing is None else None))

    def remove(self, kind: str, id: int | str) -> None:
        self.request(remove={"kind": things.kind_of(kind), "id": self._id_of(kind, id)})

    def _id_of(self, kind: str, id: int | str) -> int:
        if not isinstance(id, str):
            return id
        for each in self.request(list_things={"kind": things.kind_of(kind)}).things.things:
            if id and each.zone.name == id:
                return int(each.id)
        raise NotFound(f"there is no {kind} named {id!r}")

    def change_boids(self, ids: ArrayLike, position: ArrayLike | None = None,
                     velocity: ArrayLike | None = None, species: ArrayLike | None = None, *,
                     variables: Variables = None) -> None:
        """Gives these boids the values that are given, and leaves all else alone."""
        chosen = arguments.ids(ids)
        columns, names = arguments.boid_columns(len(chosen), position, velocity, species, variables)
        self._edit_boids(names, changed=columns | {"id": chosen})

    def add_boids(self, position: ArrayLike, velocity: ArrayLike, species: ArrayLike | None = None,
                  *, variables: Variables = None) -> NDArray[np.uint32]:
        """Returns their ids. A species is a name or an index, for each or for all."""
        columns, names = arguments.boid_columns(None, position, velocity, species, variables)
        first = self._edit_boids(names, added=columns).first_added_id
        return np.arange(first, first + len(columns["x"]), dtype=np.uint32)

    def remove_boids(self, ids: ArrayLike) -> None:
        self._edit_boids([], removed=arguments.ids(ids))

    def set_boids(self, position: ArrayLike, velocity: ArrayLike, species: ArrayLike | None = None,
                  *, ids: ArrayLike | None = None, variables: Variables = None) -> State:
        """Makes these the only boids. The counts that a reset starts from stay as they are.

        With `ids`, each row is the living boid of that id, or a new one for -1. Without, they are
        a new flock, whose ids are its rows.
        """
        chosen = None if ids is None else arguments.ids(ids, lowest=-1)
        columns, names = arguments.boid_columns(None if chosen is None else len(chosen), position,
                                                velocity, species, variables)
        if chosen is None:
            self._in_chunks(len(columns["x"]), "offset", lambda _, some, last: {"import_boids": {
                "offset": some.start, "last": last, "boids": arguments.chunk_of(columns, some),
                "species_names": names, "keep_counts": True}})
        else:
            old = {key: each[chosen >= 0] for key, each in (columns | {"id": chosen}).items()}
            new = {key: each[chosen < 0] for key, each in columns.items()}
            self._edit_boids(names, changed=old, added=new, remove_others=True)
        return self.state()

    def _edit_boids(self, names: list[str], changed: Columns = {}, added: Columns = {},
                    removed: ArrayLike = (), remove_others: bool = False) -> Reply:
        gone = np.asarray(removed)
        rows = max(len(each) for each in [gone, *changed.values(), *added.values()])
        return self._in_chunks(rows, "chunk", lambda number, some, last: {"edit_boids": {
            "chunk": number, "more": not last, "changed": arguments.chunk_of(changed, some),
            "added": arguments.chunk_of(added, some), "removed": gone[some].tolist(),
            "species_names": names, "remove_others": remove_others}})

    def measures(self, *costly: str) -> dict[str, float]:
        """The usual measures, and the costly ones that are named, such as "neighbours"."""
        return measures_in(self.request(get_status={"measures": costly}).status.measures)

    def series(self, ticks: int, *costly: str, every: int = 1) -> dict[str, NDArray[Any]]:
        """Runs so many ticks, and gives the measures of every so many and of the last, with their
        "tick". A measure is NaN where the world lacks it."""
        if arguments.whole(every, "every") == 0:
            raise ValueError("every must be at least 1")
        if arguments.whole(ticks, "ticks") > MAX_SERIES_ROWS * every:
            raise ValueError(f"a series has at most {MAX_SERIES_ROWS:,} rows; raise every")
        if costly:
            self.measures(*costly)  # So that a wrong name is refused before any tick.
        rows = []
        for left in range(ticks, 0, -every):
            state = self.step(min(left, every))
            measures = self.measures(*costly) if costly else state.measures
            rows.append({"tick": state.tick} | measures)
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}

    def step(self, ticks: int = 1, *, steer: Mapping[int, ArrayLike] | None = None,
             cursors: Iterable[Cursor] = (), pushes: ArrayLike | None = None,
             ids: ArrayLike | None = None) -> State:
        """Pauses, runs so many ticks, and returns the new state. The actions hold for each tick.

        `steer` gives predators and leaders their velocities, by id. `pushes` has a row for each of
        `ids`, which by default are the boids of the last state that this has returned.
        """
        if type(ticks) is not int or not 0 <= ticks <= MAX_STEP_TICKS:
            ticks = arguments.whole(ticks, "ticks", MAX_STEP_TICKS)
        rest = pushed = None
        for each in cursors:
            rest = rest or requests_pb2.Step()
            mode = each.mode or ("off" if each.leader else "scare")
            rest.cursors.add(at=arguments.point(each.at), mode=f"MODE_{mode.upper()}",
                             leader=each.leader)
        if pushes is not None:
            chosen: Any = (self._last or self.state()).id if ids is None else arguments.ids(ids)
            name = "pushes, for the " + ("boids of the last state()," if ids is None else "ids,")
            pushed = chosen, arguments.rows(pushes, name, len(chosen))
        return self._step(ticks, rest, None if steer is None else arguments.steering(steer), pushed)
