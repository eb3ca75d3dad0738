#!/usr/bin/env python3
"""Reproduces a published result: prints its table as CSV, and draws its plot.

docs/published.md gives each set-up, and how it differs from the paper's. This needs matplotlib and
the package boids, and for `attack` boids-engine; docs/python.md says how to get them.
"""
import argparse
import csv
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import boids

Table = NDArray[np.float64]  # Its first index is the seed.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]


def swept(flags: str, seeds: int, *measures: str) -> list[Table]:
    """Each measure of `boids-server sweep`, by seed and value."""
    command = [os.environ.get("BOIDS_SERVER", "boids-server"), "sweep", *flags.split(),
               "--seeds", str(seeds), "--every", "10", "--out", "-"]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = list(csv.DictReader(table.splitlines()))
    return [np.array([float(row[name]) for row in rows]).reshape(-1, seeds).T for name in measures]


def for_each_seed(run: Callable[[int], Any], seeds: int) -> Table:
    """On all cores. Each run launches its own server."""
    with ProcessPoolExecutor() as pool:
        return np.array(list(pool.map(run, range(1, seeds + 1))), float)


def curve(axes: Any, series: str, xs: Sequence[float], table: Table, colour: int,
          style: str = "o-") -> None:
    """Draws the mean over the seeds, in a band that holds the middle 80% of them, and prints it."""
    low, high = np.percentile(table, [10, 90], axis=0)
    axes.plot(xs, table.mean(axis=0), style, color=COLOURS[colour], markersize=3, label=series)
    axes.fill_between(xs, low, high, color=COLOURS[colour], alpha=0.15, linewidth=0)
    for x, *values in zip(xs, table.mean(axis=0), table.std(axis=0), low, high):
        print(f'{axes.get_ylabel()},"{series}",{x:g},' + ",".join(f"{v:.3f}" for v in values))


def vicsek(figure: Figure, seeds: int, length: float) -> None:
    """Order against noise, for three sizes of flock at one density."""
    axes = figure.add_subplot(xlabel="noise (radians)", ylabel="polarization")
    for colour, count in enumerate([40, 400, 4000]):
        side = (count / 4) ** 0.5
        [order] = swept(f"--scenario vicsek --set count={count} --set world.width={side} --set "
                        f"world.height={side} --vary noise=0:6:13 --ticks {6000 * length:.0f}",
                        seeds, "polarization")
        curve(axes, f"{count} boids", np.linspace(0, 6, 13).tolist(), order, colour)


RISING = [1 + step / 4 for step in range(13)]


def couzin_cycle(length: float, seed: int) -> list[list[float]]:
    """One group, whose zone of orientation grows and then shrinks."""
    results = []
    with boids.launch("couzin", seed=seed, threads=1) as session:
        for radius in RISING + RISING[::-1]:
            session.set({"alignment.radius": radius})
            session.step(round(1000 * length))
            looks = [session.step(50).measures for _ in range(round(20 * length))]
            results.append([float(np.mean([look[name] for look in looks]))
                            for name in ("polarization", "milling")])
    return results


def couzin(figure: Figure, seeds: int, length: float) -> None:
    """The four states of a group, and how its state depends on its past."""
    figure.set_size_inches(11, 3.6)
    radii = [1, 1.5, 2, 2.5, 3, 4, 6, 8, 10]
    axes = figure.add_subplot(1, 3, 1, xlabel="alignment.radius", ylabel="from a random start")
    order = swept(f"--scenario couzin --vary alignment.radius={','.join(map(str, radii))} "
                  f"--ticks {3000 * length:.0f}", seeds, "polarization", "milling")
    cycles = for_each_seed(partial(couzin_cycle, length), seeds)
    for index, name in enumerate(["polarization", "milling"]):
        curve(axes, name, radii, order[index], index)
    for index, name in enumerate(["polarization", "milling"]):
        axes = figure.add_subplot(1, 3, 2 + index, xlabel="alignment.radius", ylabel=name)
        up, down = np.split(cycles[:, :, index], 2, axis=1)
        curve(axes, "radius rising", RISING, up, 2, ">-")
        curve(axes, "radius falling", RISING, down[:, ::-1], 3, "<-")


# The first knob.a boids would like to go along x.
FOLLOWING = """
away = -sum(if(distance < 1, unit(offset), 0));
along = heading + sum(unit(offset) + unit(other.velocity));
wanted = unit(if(count(distance < 1) > 0, away, along)) + if(id < knob.a, vec(0.5, 0), 0);
turn = atan2(cross(heading, wanted).z, dot(heading, wanted));
0.2 * rotate(heading, clamp(turn, -0.4, 0.4))"""
INFORMED = {10: [0, 1, 2, 3, 4, 5], 30: [0, 1, 2, 3, 5, 8, 15], 100: [0, 2, 3, 5, 8, 15, 25, 50],
            200: [0, 2, 3, 5, 8, 15, 25, 50, 100]}


def leaders_runs(length: float, seed: int) -> list[float]:
    """For each size and number informed, the cosine of the group's last course to the goal."""
    cosines = []
    with boids.launch("vicsek", threads=1, parameters={
            "formula.velocity": FOLLOWING, "formula.radius": 6, "max_speed": 0.2, "noise": 0.035,
            "world.width": 2000, "world.height": 2000}) as session:
        for count, numbers in INFORMED.items():
            for informed in numbers:
                session.reset(seed=seed, parameters={
                    "count": count, "knob.a": informed, "spawn.radius": 0.6 * count ** 0.5})
                before = session.step(round(2450 * length)).position
                course = (session.step(50).position - before).mean(axis=0)
                cosines.append(float(course[0] / np.linalg.norm(course)))
    return cosines


def leaders(figure: Figure, seeds: int, length: float) -> None:
    """How well a group keeps a course that only a few of it know."""
    axes = figure.add_subplot(xlabel="share that is informed", ylabel="accuracy")
    cosines = for_each_seed(partial(leaders_runs, length), seeds)
    for colour, (count, numbers) in enumerate(INFORMED.items()):
        own, cosines = cosines[:, :len(numbers)], cosines[:, len(numbers):]
        curve(axes, f"{count} boids", [number / count for number in numbers], own, colour)


STRENGTHS = [0, 0.5, 1, 2, 4, 8]
RULES: dict[str, dict[str, float]] = {
    "the 7 nearest": {"alignment.nearest": 7, "alignment.radius": 20_000},
    "all within a radius that holds 7": {"alignment.nearest": 0, "alignment.radius": 19.6}}


def attack_runs(length: float, seed: int) -> list[list[float]]:
    """For each rule and strength, the number of groups after an attack, and the largest's share."""
    results = []
    with boids.launch("vicsek", threads=1, parameters={
            "count": 200, "spawn.radius": 100, "max_speed": 1, "noise": 0, "flee.enabled": False,
            "world.width": 20_000, "world.height": 20_000}) as session:
        side = np.random.default_rng(seed).uniform(-90, 90)
        hawk = session.place("predator", (10_400, 10_000 + side))
        for rule in RULES.values():
            for strength in STRENGTHS:
                start = session.reset(seed=seed, parameters=rule).position
                state = session.set_boids(start, np.tile([1, 0], (len(start), 1)))
                for _ in range(round(200 * length)):
                    away = state.offsets(state.predators[hawk].position)
                    squared = np.maximum((away ** 2).sum(axis=1, keepdims=True), 1)
                    state = session.step(round(2 / length), steer={hawk: (-1, 0)},
                                         pushes=strength * away / squared)
                sizes = np.bincount(boids.clusters(session.step(round(5000 * length)), 100))
                results.append([len(sizes), sizes.max() / len(start)])
    return results


def attack(figure: Figure, seeds: int, length: float) -> None:
    """A predator flies through a flock whose boids align by rank, or by distance."""
    figure.set_size_inches(9, 3.6)
    results = for_each_seed(partial(attack_runs, length), seeds)
    for index, name in enumerate(["groups afterwards", "share in the largest group"]):
        axes = figure.add_subplot(1, 2, 1 + index, xlabel="strength of the fright", ylabel=name)
        for colour, (rule, table) in enumerate(zip(RULES, np.split(results[:, :, index], 2, 1))):
            curve(axes, rule, STRENGTHS, table, colour)


def main() -> None:
    results = {"vicsek": (vicsek, 10), "couzin": (couzin, 20), "leaders": (leaders, 50),
               "attack": (attack, 50)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("result", choices=results)
    parser.add_argument("--plot", help="default: RESULT.png")
    parser.add_argument("--seeds", type=int, help="default: from 10 to 50, by the result")
    parser.add_argument("--quick", action="store_true",
                        help="short runs with 2 seeds, which only show that it works")
    given = parser.parse_args()
    if given.seeds is not None and given.seeds < 1:
        parser.error("--seeds must be 1 or more")
    draw, seeds = results[given.result]
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    print("measure,series,x,mean,sd,percentile_10,percentile_90", flush=True)
    try:
        draw(figure, given.seeds or (2 if given.quick else seeds), 0.05 if given.quick else 1)
        if given.quick:
            figure.suptitle("Short runs, which are too short to show the result")
        for axes in figure.axes:
            axes.grid(alpha=0.3)
            axes.legend()
        figure.savefig(given.plot or f"{given.result}.png")
    except (boids.BoidsError, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"published.py: {failure}")


if __name__ == "__main__":
    main()
