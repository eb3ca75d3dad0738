#!/usr/bin/env python3
"""Trains a hawk with NumPy alone, until it catches three times as many birds as a random one.

The policy is one matrix, from what the hawk sees to where it steers. The cross-entropy method finds
it: each of many worlds tries another matrix, and the next ones are drawn from round the best.
With --play LINK, the hawk then joins that session's game, against whoever is there.
It needs the packages boids and boids-engine; docs/learning.md says more.
"""
import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import boids

Array = NDArray[Any]
SENSES: dict[str, Any] = {"nearest": 2, "others": 0}
SHORT_ROUNDS = {"game.seconds": 10}
WORLDS, BEST = 64, 8
TEST_SEED = 10 ** 6  # Training never comes to these seeds.


def steer(weights: Array, seen: Array) -> Array:
    """For one hawk, or for a row of them with a matrix each."""
    return np.asarray(np.einsum("...ij,...j->...i", weights, seen))


def catches(worlds: boids.VectorEnv, policy: Callable[[Array], Array], seed: Any) -> Array:
    """Plays a round in each world."""
    seen, _ = worlds.reset(seed=seed)
    total = np.zeros(worlds.num_envs)
    while True:
        seen, reward, is_over, _, _ = worlds.step(policy(seen))
        total += reward
        if is_over.all():
            return total


def train(generations: int, seconds: float, seed: int) -> tuple[Array, bool]:
    """Gives the matrix, and whether it has beaten the random hawk threefold."""
    began = time.monotonic()
    random = np.random.default_rng(seed)
    worlds = boids.VectorEnv("hawks", WORLDS, parameters=SHORT_ROUNDS, **SENSES)
    by_chance = catches(worlds, lambda _: random.uniform(-1, 1, (WORLDS, 2)), TEST_SEED).mean()
    print(f"a random hawk catches {by_chance:.1f} birds in a round")
    mean = np.zeros((2, len(worlds.features)))
    spread = np.full_like(mean, 2)
    for generation in range(1, sys.maxsize):
        tried = random.normal(mean, spread, (WORLDS, *mean.shape))
        # All meet the same flock, so that luck plays less part.
        caught = catches(worlds, lambda seen: steer(tried, seen), [generation] * WORLDS)
        best = tried[np.argsort(caught, kind="stable")[-BEST:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.3
        score = catches(worlds, lambda seen: steer(mean, seen), TEST_SEED).mean()
        passed = time.monotonic() - began
        print(f"generation {generation}, {passed:.0f} s: {score:.1f} birds, "
              f"{score / by_chance:.1f} times as many", flush=True)
        if (score >= 3 * by_chance and generation >= generations) or passed > seconds:
            break
    return mean, score >= 3 * by_chance


def play(weights: Array, session: boids.Session) -> None:
    with boids.Env(session, **SENSES) as world:
        print("the hawk has joined; Ctrl-C takes it out", flush=True)
        while True:
            seen, _ = world.reset()
            total, is_over = 0.0, False
            while not is_over:
                seen, reward, is_over, _, _ = world.step(steer(weights, seen))
                total += reward
            print(f"it caught {total:.0f} birds in that round", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generations", type=int, default=20, help="train for at least so many")
    parser.add_argument("--seconds", type=float, default=120, help="but no longer than this")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--play", metavar="LINK", help="a session of the scenario hawks")
    given = parser.parse_args()
    try:
        # A wrong link should not cost a training.
        session = boids.connect(given.play, name="Trained hawk") if given.play else None
        weights, is_good = train(given.generations, given.seconds, given.seed)
        if not is_good:
            sys.exit("train_hawk.py: the time ran out before the hawk was good enough")
        if session:
            play(weights, session)
    except boids.BoidsError as failure:
        sys.exit(f"train_hawk.py: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
