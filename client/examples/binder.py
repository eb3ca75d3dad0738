#!/usr/bin/env python3
"""Binder's cumulant of Vicsek's model against noise, for flocks of several sizes at one density.

It is 2/3 in an ordered flock and 1/3 in a disordered one, and a larger flock loses its order at a
lower noise. One sweep makes all the runs. This prints the table as CSV, and draws its plot.
It needs NumPy and matplotlib, and boids-server on the PATH or in BOIDS_SERVER.
"""
import argparse
import csv
import os
import subprocess
import sys
from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

DENSITY = 4  # Boids in a square whose side is the radius of alignment.
COLOURS = {100: "#0072b2", 400: "#d55e00", 1600: "#009e73"}  # For each size of flock.
NOISES = [1, 2, 2.5, 3, 3.2, 3.4, 3.5, 3.6, 3.7, 3.8, 3.9, 4, 4.2, 4.4, 4.7, 5, 6]


def cumulants(noises: list[float], seeds: int, ticks: int) -> dict[int, list[float]]:
    """For each size of flock, the cumulant of each run, by noise and then by seed."""
    design = "count,world.width,world.height\n"
    for count in COLOURS:
        side = (count / DENSITY) ** 0.5
        design += f"{count},{side},{side}\n"
    command = [os.environ.get("BOIDS_SERVER", "boids-server"), "sweep", "--scenario", "vicsek",
               "--design", "-", "--vary", "noise=" + ",".join(map(str, noises)),
               "--seeds", str(seeds), "--ticks", str(ticks), "--burn-in", str(ticks // 5),
               "--every", "10", "--add-statistic", "binder", "--out", "-"]
    table = subprocess.run(command, input=design, check=True, stdout=subprocess.PIPE, text=True)
    found = defaultdict(list)
    for row in csv.DictReader(table.stdout.splitlines()):
        found[int(row["count"])].append(float(row["polarization_binder"]))
    return found


def plot(noises: list[float], seeds: int, ticks: int) -> Figure:
    """Draws the mean over the seeds, with its standard error, and prints both."""
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="noise (radians)", ylabel="Binder cumulant of polarization")
    for level in (1 / 3, 2 / 3):
        axes.axhline(level, color="grey", linewidth=0.8, linestyle=":")
    by_count = cumulants(noises, seeds, ticks)
    print("count,noise,binder,standard_error")
    for count, values in by_count.items():
        runs = np.reshape(values, (len(noises), seeds))
        means, errors = runs.mean(axis=1), runs.std(axis=1, ddof=1) / seeds ** 0.5
        axes.errorbar(noises, means, errors, fmt="o-", color=COLOURS[count], markersize=3,
                      label=f"{count} boids")
        for noise, mean, error in zip(noises, means, errors):
            print(f"{count},{noise:g},{mean:.3f},{error:.3f}")
    axes.legend(loc="center left")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plot", default="binder.png")
    parser.add_argument("--quick", action="store_true",
                        help="short runs at two noises, which show only the two limits")
    given = parser.parse_args()
    try:
        figure = plot([1, 6], 2, 1500) if given.quick else plot(NOISES, 4, 25_000)
        figure.savefig(given.plot)
    except (OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"binder.py: {failure}")


if __name__ == "__main__":
    main()
