"""A policy's agents in a session that runs on a server."""
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import arguments
from .channel import Channel
from .connection import Connection
from .errors import Invalid, warn
from .v1.agents_pb2 import Observation, Observe, Roster, Task
from .v1.protocol_pb2 import ENCODING_PLAIN, ClientMessage, Input, Snapshot, View
from .v1.requests_pb2 import Request

VACANT = 2 ** 32 - 1
# The snapshots serve only as a clock.
NARROWEST = View(budget=1)


class LiveEpisodes:
    """Has the methods of the engine's Episodes, for one world. It is a member of the session."""

    def __init__(self, through: Connection, task: Task, ticks: int, steps: int) -> None:
        self._task, self._ticks, self._steps = task, ticks, steps
        self._connection = through.another(join=True, encoding=ENCODING_PLAIN, view=NARROWEST,
                                           spectates=bool(task.species))
        try:
            self._seen = self._observe(None)
        except BaseException:
            self.close()
            raise
        task.agents = len(self._seen.roster.ids)  # The species' count may change.
        self._shape = self.shape()
        self._taken = 0
        self._has_ended = True

    def close(self) -> None:
        self._connection.close()

    def shape(self) -> tuple[int, list[str], int]:
        return self._task.agents, list(self._seen.features), self._seen.axes

    def reset(self, seeds: object = None) -> tuple[Any, ...]:
        """The world is not ours to start, so an episode begins wherever that is."""
        self._taken = 0
        return self._results(self._observe(None, Input(view=NARROWEST), wait=0))

    def step(self, actions: NDArray[np.float32]) -> tuple[Any, ...]:
        if self._has_ended:
            return self.reset()
        if np.isnan(actions).any():
            raise Invalid("an action is NaN")
        agents, _, axes = self._shape
        frames = np.frombuffer(self._seen.frames, "<f4").reshape(agents, axes, axes)
        vectors = (actions.reshape(agents, axes, 1).clip(-1, 1) * frames).sum(axis=1)
        ids = np.array(self._seen.roster.ids[:])
        held = (Input(view=NARROWEST, pushes=arguments.vectors((ids[ids != VACANT],
                                                                vectors[ids != VACANT])))
                if self._task.species else
                Input(view=NARROWEST, steering=arguments.point(vectors[0])))
        self._taken += 1
        return self._results(self._observe(self._seen.roster, held, self._ticks))

    def _observe(self, roster: Roster | None, held: Input | None = None,
                 wait: int = 0) -> Observation:
        """Sends the input, lets so many ticks pass, and looks. After a break it does so again."""
        last = self._connection.snapshot or Snapshot()

        def act(channel: Channel) -> None:
            if held:
                held.spectates = bool(self._task.species)
                channel.send(ClientMessage(input=held))
            has_warned = False
            while wait:
                now = self._connection.next(channel, "snapshot").snapshot
                if now.epoch != last.epoch or now.tick >= last.tick + wait:
                    return
                if now.paused and not has_warned:
                    has_warned = True
                    warn("the session is paused, so this step waits until an admin resumes it")

        request = Request(observe=Observe(task=self._task, roster=roster))
        seen: Observation = self._connection.ask(request, first=act).observation
        return seen

    def _results(self, seen: Observation) -> tuple[Any, ...]:
        self._seen = seen
        if self.shape() != self._shape:
            raise Invalid("the world's depth or state variables have changed, and so has the "
                          "observations' shape")
        agents = self._task.agents
        rewards = np.frombuffer(seen.rewards, "<f4").reshape(1, agents) * (self._taken > 0)
        is_cut_off = not seen.is_over and 0 < self._steps <= self._taken
        self._has_ended = seen.is_over or is_cut_off
        return (np.frombuffer(seen.values, "<f4").reshape(1, agents, -1).copy(), rewards,
                np.frombuffer(seen.died, bool).reshape(1, agents).copy(),
                np.array([seen.roster.ids[:]]) != VACANT, rewards.mean(axis=1, dtype=float),
                np.array([seen.is_over]), np.array([is_cut_off]), [])
