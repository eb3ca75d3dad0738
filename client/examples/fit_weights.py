#!/usr/bin/env python3
"""Fits the three weights of the model `linear` to tracks, from how the animals turn.

With no file it flies a noisy flock, keeps only the positions, and checks the fit against the true
weights. With a file of your own, give the radii in its units, and compare their "explained".
This needs the packages boids and boids-engine; docs/python.md says how to get them.
"""
import argparse
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import boids

Doubles = NDArray[np.float64]
Ids = NDArray[np.uint32]
TRUE_WEIGHTS = {"separation": 0.02, "alignment": 0.05, "cohesion": 0.001}
BLOCKS = 20  # Errors that are close in time may be alike, so the uncertainty goes by blocks.


def write_flight(path: Path, radii: list[float], seed: int, ticks: int) -> None:
    world = boids.World("classic", seed=seed, parameters={
        "model": "linear", "count": 300, "noise": 0.05, "min_speed": 1, "max_speed": 4,
        "world.width": 20_000, "world.height": 20_000, "spawn.radius": 250,
        **{f"{rule}.weight": weight for rule, weight in TRUE_WEIGHTS.items()},
        **{f"{rule}.radius": radius for rule, radius in zip(TRUE_WEIGHTS, radii)}})
    states = [world.step() for _ in range(ticks)]
    np.savetxt(path, np.vstack([np.column_stack([np.full(len(state.id), state.tick), state.id,
                                                 state.position]) for state in states]),
               fmt="%.9g", delimiter=",", header="time,id,x,y", comments="")


def terms_of(position: Doubles, velocity: Doubles, radii: list[float], wrap: Doubles) -> Doubles:
    """What each rule would add at a weight of 1, by animal, axis and rule. Another model needs
    only other terms here."""
    close, alike, group = (boids.neighbours(position, radius, wrap=wrap) for radius in radii)
    return np.stack([
        -close.sum(close.offset),
        alike.sum((velocity[alike.index] - velocity[alike.row]) / alike.count[alike.row, None]),
        group.sum(group.offset / group.count[group.row, None])], axis=2)


def turns(tracks: boids.Tracks, frame: int, radii: list[float]) -> tuple[Ids, Doubles]:
    """Some animals' ids, and by animal and axis the three terms and the acceleration that followed.

    Only the parts across an animal's new heading count, since limits on its speed act along that.
    """
    before, now, after = (tracks.rows(frame + step) for step in (-1, 0, 1))
    position, velocity = tracks.position[now], tracks.velocity[now]
    terms = terms_of(position, velocity, radii, tracks.wrap)
    ids, here, there = np.intersect1d(tracks.id[now], tracks.id[after], return_indices=True)
    new = tracks.velocity[after][there]
    acceleration = (new - velocity[here]) / (tracks.times[frame + 1] - tracks.times[frame])
    table = np.concatenate([terms[here], acceleration[:, :, None]], axis=2)
    with np.errstate(invalid="ignore"):
        heading = (new / np.linalg.norm(new, axis=1, keepdims=True))[:, :, None]
    table -= heading * (heading * table).sum(axis=1, keepdims=True)
    # After a gap, the velocity is that of the next step, so it shows no change.
    is_usable = np.isin(ids, tracks.id[before]) & np.isfinite(table).all(axis=(1, 2))
    return ids[is_usable], table[is_usable]


def fit(tracks: boids.Tracks, radii: list[float]) -> tuple[Doubles, Doubles, float]:
    """The weights, their standard errors, and the share of the turning that they explain.

    A tracker's jitter is in both a velocity and its change, and plain least squares would take it
    for alignment. So this is two-stage least squares: its instruments are the terms of two frames
    before, which share no position with the acceleration.
    """
    if not tracks.has_ids or len(tracks.times) < BLOCKS + 4:
        raise ValueError(f"the tracks must follow animals through at least {BLOCKS + 4} frames")
    found = [turns(tracks, frame, radii) for frame in range(1, len(tracks.times) - 1)]
    products = np.zeros((BLOCKS, 3, 4))
    for i, ((early_ids, early), (ids, table)) in enumerate(zip(found, found[2:])):
        _, then, now = np.intersect1d(early_ids, ids, return_indices=True)
        products[i * BLOCKS // (len(found) - 2)] += np.einsum(
            "nai,naj->ij", early[then, :, :3], table[now])
    # The fit to all blocks, and then to all but one, for each: a jackknife.
    sums = np.array([products.sum(axis=0), *(products.sum(axis=0) - products)])
    if (np.linalg.matrix_rank(sums[:, :, :3]) < 3).any():
        raise ValueError("these radii do not tell the rules apart: either too few animals meet "
                         "within them, or they take in the whole flock")
    weights, *others = np.linalg.solve(sums[:, :, :3], sums[:, :, 3:])[:, :, 0]
    errors = np.std(others, axis=0) * (BLOCKS - 1) ** 0.5
    rows = np.concatenate([table for _, table in found])
    left_over = rows[..., 3] - rows[..., :3] @ weights
    return weights, errors, float(1 - (left_over ** 2).sum() / (rows[..., 3] ** 2).sum())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", help="tracks, in any form of docs/tracks.md")
    parser.add_argument("--radii", type=float, nargs=3, default=[15, 40, 60], metavar="R",
                        help="of separation, alignment and cohesion (default: 15 40 60)")
    parser.add_argument("--seed", type=int, default=1, help="of the flight")
    parser.add_argument("--ticks", type=int, default=400, help="of the flight (default: 400)")
    given = parser.parse_args()
    warnings.showwarning = lambda note, *_, **__: print(f"note: {note}", file=sys.stderr)
    try:
        with tempfile.TemporaryDirectory() as folder:
            flight = Path(folder, "flight.csv")
            if not given.files:
                write_flight(flight, given.radii, given.seed, given.ticks)
            tracks = boids.read_tracks(given.files or flight, velocity="backward")
        weights, errors, explained = fit(tracks, given.radii)
    except (boids.BoidsError, ValueError) as failure:
        sys.exit(f"fit_weights.py: {failure}")
    print("rule,true,fitted,standard_error")
    for (rule, true), weight, error in zip(TRUE_WEIGHTS.items(), weights, errors):
        print(f"{rule},{'' if given.files else true},{weight:.4g},{error:.2g}")
    print(f"explained: {explained:.1%} of the turning", file=sys.stderr)


if __name__ == "__main__":
    main()
