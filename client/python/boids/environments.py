"""Environments for reinforcement learning. With Gymnasium installed they are Gymnasium's."""
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import arguments
from .arguments import ParameterValue
from .engine import engine
from .errors import warn
from .live import LiveEpisodes
from .session import Session
from .state import State
from .v1.agents_pb2 import Task
from .world import LazyState, World, thread_count

try:
    import gymnasium
except ModuleNotFoundError:
    gymnasium = None

if TYPE_CHECKING:
    EnvBase = object
    VectorEnvBase = object
else:
    EnvBase = gymnasium.Env if gymnasium else object
    VectorEnvBase = gymnasium.vector.VectorEnv if gymnasium else object

Source = str | os.PathLike[str] | World | Session
Info = dict[str, NDArray[Any]]

USUAL_STEPS = 1000
UINT32 = 2 ** 32 - 1
LARGEST = float(np.finfo(np.float32).max)


class Worlds:
    """What Env and VectorEnv share. Its arrays have a row for each world."""

    def __init__(self, scenario: Source, count: int, *, species: str = "",
                 agents: int | None = None, reward: str = "", nearest: int = 8, others: int = 1,
                 sight: float | None = None, force: float | None = None, ticks: int = 3,
                 steps: int | None = None, parameters: Mapping[str, ParameterValue] | None = None,
                 threads: int | None = None, render_mode: str | None = None,
                 **unknown: object) -> None:
        if unknown:
            raise TypeError(f"an environment has no option {', '.join(unknown)}; reset() takes the "
                            "seed, steps= limits an episode, and docs/learning.md has the rest")
        if not isinstance(species, str) or not isinstance(reward, str):
            raise TypeError("species and reward are names; for a reward of your own, give the name "
                            "of a state variable that a formula sets")
        for name, value in dict(agents=agents, sight=sight, force=force, ticks=ticks,
                                steps=steps).items():
            if value is not None and not value > 0:
                raise ValueError(f"{name} must be above 0, not {value!r}")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is None or 'rgb_array', not {render_mode!r}")
        task = Task(species=species, agents=arguments.whole(agents or 0, "agents", UINT32),
                    reward=reward, nearest=arguments.whole(nearest, "nearest", UINT32),
                    others=arguments.whole(others, "others", UINT32), sight=sight, force=force)
        self.count, self.render_mode = arguments.whole(count, "num_envs"), render_mode
        if not isinstance(scenario, (World, Session)):
            scenario = World(scenario, parameters=parameters, threads=1)
        elif parameters:
            raise ValueError("parameters go with a scenario's name or file; for a world or a "
                             "session, call its set()")
        ticks = arguments.whole(ticks, "ticks", UINT32)
        usual_steps = 0 if scenario.get("game.seconds") else USUAL_STEPS
        steps = arguments.whole(steps or usual_steps, "steps")
        self._session = scenario if isinstance(scenario, Session) else None
        self._episodes: Any
        if isinstance(scenario, World):
            self._episodes = engine().Episodes(
                scenario._engine.state()[0], task.SerializeToString(), self.count, ticks, steps,
                thread_count(threads))
        elif count == 1:
            self._episodes = LiveEpisodes(scenario._connection, task, ticks, steps)
        else:
            raise ValueError(f"a session has one world, so num_envs must be 1, not {count}")
        rows, self.features, axes = self._episodes.shape()
        self._is_alone = not species and rows == 1
        each = () if self._is_alone else (rows,)
        self.observation_shape, self.action_shape = (*each, len(self.features)), (*each, axes)

    def __reduce__(self) -> NoReturn:
        raise TypeError("an environment cannot be copied or pickled; make another with the same "
                        "options, and give it the same seed")

    def spaces(self, *first: int) -> tuple[Any, Any]:
        """Of observations and of actions. Without Gymnasium there are none."""
        if not gymnasium:
            return None, None
        return (gymnasium.spaces.Box(-LARGEST, LARGEST, (*first, *self.observation_shape)),
                gymnasium.spaces.Box(-1, 1, (*first, *self.action_shape)))

    def reset(self, seed: int | Sequence[int | None] | None) -> tuple[Any, ...]:
        seeds: Any = seed
        if seed is None:
            seeds = [None] * self.count
        elif np.ndim(seeds) == 0:
            seeds = range(first := arguments.whole(seed, "seed"), first + self.count)
        return self._unpack(self._episodes.reset(
            [None if each is None else arguments.whole(each, "seed") for each in seeds]))

    def step(self, actions: ArrayLike, shape: tuple[int, ...]) -> tuple[Any, ...]:
        array = np.asarray(actions, np.float32)
        if array.shape != shape:
            raise ValueError(f"the action must have the shape {shape}, not {array.shape}")
        return self._unpack(self._episodes.step(array))

    def _unpack(self, results: tuple[Any, ...]) -> tuple[Any, ...]:
        values, rewards, died, alive, mean_rewards, terminated, truncated, warnings = results
        for text in warnings:
            warn(text)
        if self._is_alone:
            return values[:, 0], mean_rewards, terminated, truncated, {}
        return (values, mean_rewards, terminated, truncated,
                {"rewards": rewards, "died": died, "alive": alive})

    def state(self, index: int) -> State:
        if self._session:
            return self._session.state()
        return LazyState(self._episodes.snapshot(arguments.whole(index, "index")))

    def picture(self, index: int) -> NDArray[np.uint8]:
        from .notebook import picture
        return picture(self.state(index))

    def close(self) -> None:
        if self._session:
            self._episodes.close()


class Env(EnvBase):
    """One world, in which a policy steers a game's creatures or the boids of a species.

    `scenario` is a name, a file, a World whose scenario it takes, or a Session in which to play
    live. docs/learning.md has the options.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(self, scenario: Source = "hawks", **options: Any) -> None:
        self._worlds = Worlds(scenario, 1, **options)
        self.features: list[str] = self._worlds.features
        self.render_mode = self._worlds.render_mode
        self.observation_space, self.action_space = self._worlds.spaces()

    def __enter__(self) -> "Env":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reset(self, *, seed: int | None = None,
              options: object = None) -> tuple[NDArray[np.float32], Info]:
        values, _, _, _, info = self._worlds.reset(seed)
        if gymnasium:
            gymnasium.Env.reset(self, seed=None if seed is None else int(seed))
        return values[0], {key: each[0] for key, each in info.items()}

    def step(self, action: ArrayLike) -> tuple[NDArray[np.float32], float, bool, bool, Info]:
        values, reward, terminated, truncated, info = self._worlds.step(
            action, self._worlds.action_shape)
        return (values[0], float(reward[0]), bool(terminated[0]), bool(truncated[0]),
                {key: each[0] for key, each in info.items()})

    def state(self) -> State:
        return self._worlds.state(0)

    def render(self) -> NDArray[np.uint8] | None:
        return self._worlds.picture(0) if self.render_mode else None

    def close(self) -> None:
        self._worlds.close()


class VectorEnv(VectorEnvBase):
    """Many of Env, stepped in one call on all cores. A world whose episode has ended starts the
    next one in the following step."""

    metadata: dict[str, Any] = Env.metadata

    def __init__(self, scenario: Source = "hawks", num_envs: int = 1, **options: Any) -> None:
        self._worlds = Worlds(scenario, num_envs, **options)
        self.num_envs = self._worlds.count
        if gymnasium:
            self.metadata = self.metadata | {
                "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.features: list[str] = self._worlds.features
        self.render_mode = self._worlds.render_mode
        self.single_observation_space, self.single_action_space = self._worlds.spaces()
        self.observation_space, self.action_space = self._worlds.spaces(self.num_envs)

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reset(self, *, seed: int | Sequence[int | None] | None = None,
              options: object = None) -> tuple[NDArray[np.float32], Info]:
        """From one seed, the worlds' seeds count up."""
        if options:
            raise ValueError(f"reset takes no options, not {options!r}")
        values, _, _, _, info = self._worlds.reset(seed)
        return values, self._marked(info)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.float64],
                                                NDArray[np.bool_], NDArray[np.bool_], Info]:
        values, rewards, terminated, truncated, info = self._worlds.step(
            actions, (self.num_envs, *self._worlds.action_shape))
        return values, rewards, terminated, truncated, self._marked(info)

    def _marked(self, info: Info) -> Info:
        """Gymnasium says under _KEY which worlds have KEY."""
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def state(self, index: int = 0) -> State:
        return self._worlds.state(index)

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        return tuple(map(self._worlds.picture, range(self.num_envs))) if self.render_mode else None

    def close(self, **_: object) -> None:
        if hasattr(self, "_worlds"):  # Gymnasium also closes one that was refused.
            self._worlds.close()
        self.closed = True


if gymnasium:
    gymnasium.register("Boids-v0", f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
