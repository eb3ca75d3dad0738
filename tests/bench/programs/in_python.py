"""The engine inside Python, against `simulate` on the very same flights."""
import time
from statistics import median

import numpy as np

import boids
from running import SERVER, bench_of, run, world

TURNS = 5
FLOCKS = {"classic, 400": (world("classic", "count=400"), 30_000),
          "vicsek, 400": (world("vicsek"), 60_000),
          "bench, 100,000": (bench_of(100_000), 400),
          "bench, 1,000,000": (bench_of(1_000_000), 40)}
# The flags, the options of the environment, and its worlds, steps and ticks in a step.
TASKS = {"classic, 400 boids each": (FLOCKS["classic, 400"][0], {"species": "boid"}, 16, 900, 1),
         "vicsek, 400 boids each": (world("vicsek"), {"species": "boid"}, 16, 900, 1),
         "bench, 100,000 boids": (bench_of(100_000), {"species": "boid"}, 1, 60, 1),
         "starlings, 20,000 boids": (world("starlings"), {"species": "boid"}, 2, 100, 1),
         "hawks, one hawk each": (world("hawks"), {}, 64, 200, 3)}


def world_of(flags):
    parameters = dict(each.split("=") for each in flags[3::2])
    return boids.World(flags[1], parameters=parameters, threads=1)


def bare_seconds(flags, ticks):
    """For one tick, less the program's start."""
    command = [SERVER, "simulate", "--threads", 1, *flags, "--ticks"]
    return (run(*command, ticks + 1).seconds - run(*command, 1).seconds) / ticks


def stepped_seconds(flags, ticks):
    flock = world_of(flags)
    flock.step()
    began = time.perf_counter()
    for _ in range(ticks):
        state = flock.step()
        state.position, state.velocity
    return (time.perf_counter() - began) / ticks


def vector_seconds(flags, options, worlds, steps, ticks, threads):
    """For one step of one world; and its agents. Actions of 0 leave the boids' flight alone."""
    vector = boids.VectorEnv(world_of(flags), worlds, ticks=ticks, threads=threads, **options)
    seen, _ = vector.reset()
    actions = np.zeros((*seen.shape[:-1], len(vector.state().size)), np.float32)
    began = time.perf_counter()
    for _ in range(steps):
        seen = vector.step(actions)[0]
    return (time.perf_counter() - began) / steps / worlds, seen[0].size // seen.shape[-1]


def measure(_):
    print("\nWorld.step with the new positions and velocities, on one thread")
    for name, case in FLOCKS.items():
        turns = [(bare_seconds(*case), stepped_seconds(*case)) for _ in range(TURNS)]
        print(f"  {name:<28} {1 / median(own for _, own in turns):8,.0f} steps a second, "
              f"{median(bare / own for bare, own in turns):.2f} of the bare engine's rate")

    print("\nVectorEnv.step, with the nearest 8")
    for name, case in TASKS.items():
        flags, _, _, steps, ticks = case
        turns = []
        for _ in range(TURNS):
            (one, agents), (two, _) = vector_seconds(*case, 1), vector_seconds(*case, 2)
            bare = ticks * bare_seconds(flags, steps * ticks * (1 if agents > 1000 else 8))
            turns.append((agents / one, one / bare, one / two))
        rate, cost, gain = map(median, zip(*turns))
        print(f"  {name:<28} {rate:10,.0f} agent-steps a second, {cost:.1f} times the bare ticks; "
              f"two cores give {gain:.2f} times that")
