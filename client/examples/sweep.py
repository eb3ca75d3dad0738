#!/usr/bin/env python3
"""Sweeps a rule's weight on a live session, and plots the flock's polarization against it.

    sweep.py ws://localhost:7986/main

It needs the package boids and matplotlib; docs/python.md says how to get them. It starts the
session's boids anew for each value, so it needs an admin. Unless you run the server on this
machine, give it a key from 'boidsctl token create --role admin'. It leaves the
weight as it found it. Where nobody needs to watch, 'boids-server sweep' is far quicker.
"""
import argparse
import sys
from statistics import fmean

from matplotlib.figure import Figure

import boids


def polarization_at(session: boids.Session, key: str, value: float, ticks: int) -> float:
    """The mean of ten looks at the second half of a run."""
    session.reset(parameters={key: value})
    session.step(ticks // 2)
    return fmean(session.step(ticks // 20).measures["polarization"] for _ in range(10))


def sweep(session: boids.Session, key: str, values: list[float], ticks: int) -> list[float]:
    before = session.parameters(key)
    results = []
    print(f"{key},polarization")
    try:
        for value in values:
            results.append(polarization_at(session, key, value, ticks))
            print(f"{value:g},{results[-1]:.4f}", flush=True)
    finally:
        session.reset(parameters=before)
        session.resume()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("link", help="ws://HOST:PORT[/PATH]/SESSION, and #TOKEN if one is needed")
    parser.add_argument("--token", help="or BOIDS_TOKEN")
    parser.add_argument("--key", default="alignment.weight")
    parser.add_argument("--values", type=float, nargs="+", default=[0, 0.1, 0.2, 0.4, 0.7, 1, 2])
    parser.add_argument("--ticks", type=int, default=1000, help="for each value")
    parser.add_argument("--plot", default="sweep.png")
    given = parser.parse_args()
    try:
        with boids.connect(given.link, token=given.token, name="sweep") as session:
            results = sweep(session, given.key, given.values, given.ticks)
    except (boids.BoidsError, ValueError) as failure:
        sys.exit(f"sweep.py: {failure}")
    figure = Figure()
    axes = figure.add_subplot(xlabel=given.key, ylabel="polarization", ylim=(0, 1.02))
    axes.plot(given.values, results, marker="o")
    figure.savefig(given.plot)


if __name__ == "__main__":
    main()
