"""Compares two builds of boids-server, in scenarios and tasks, for `scripts/bench --against`.

The builds take many short turns on the same cores, so that a noisy machine slows them alike. Each
pair of turns gives a gain, and the result is the median of those, with its 95% confidence interval.
"""
import argparse
import math
import os
import sys
import time
from functools import partial
from statistics import median

import capacity
from running import ROOT, SETTLING_TICKS, Failed, bench_of, run, scratch, simulate, world

TURN_MS = 60
FEWEST_TICKS_A_TURN = 15  # The first few meet cold caches, which the median then leaves out.
MOST_TICKS_A_TURN = 2000
FEWEST_PAIRS = 6  # With fewer, there is no interval.
NARROW_INTERVAL = 0.01
CORES = sorted(os.sched_getaffinity(0))


def use_cores(count):
    """A virtual machine's cores can differ in speed for seconds at a time."""
    os.sched_setaffinity(0, CORES[-count:])


def settled(other, folder, flags):
    """The flags that start from the other build's flock, and about how long a tick takes there."""
    flock = folder / "flock.csv"
    summary = simulate(*flags, "--ticks", SETTLING_TICKS, "--out", flock, program=other, threads=0)
    return [*flags, "--from", flock], summary["ms_per_tick"]


# A task prepares its input with the other build, and returns a turn. That takes a build, and gives
# figures of which less is better, by their units, and any state hash.

def ticks(flags, other, folder, threads=1):
    start, tick_ms = settled(other, folder, flags)
    count = min(max(round(TURN_MS / tick_ms), FEWEST_TICKS_A_TURN), MOST_TICKS_A_TURN)

    def turn(program):
        summary = simulate(*start, "--ticks", count, program=program, threads=threads)
        return {"ms a tick": summary["ms_per_tick"]}, summary["state_hash"]

    return turn


def seconds_of(*command):
    return lambda program: ({"s": run(program, *command).seconds}, None)


def added_by(more, less, flags, count, other, folder):
    """How much longer `simulate` takes with the flags `more` than with `less`."""
    plain = ["simulate", *settled(other, folder, flags)[0], "--threads", 1, "--ticks", count]
    return lambda program: ({"s": run(program, *plain, *more).seconds
                             - run(program, *plain, *less).seconds}, None)


def sweep(*_):
    return seconds_of("sweep", *world("vicsek"), "--vary", "noise=0:6:8", "--ticks", 1000,
                      "--threads", 1, "--out", "-")


def reading(other, folder):
    flags = [*bench_of(1_000_000), "--ticks"]
    simulate(*flags, 1, "--out", folder / "flock.csv", program=other)
    return seconds_of("simulate", *flags, 0, "--threads", 1, "--from", folder / "flock.csv")


def measuring(other, folder):
    simulate(*bench_of(1000), "--ticks", 2999, "--trajectories", folder / "tracks.csv",
             program=other)

    def turn(program):
        finished = run(program, "measure", folder / "tracks.csv", "--out", folder / "measures.csv")
        return {"s": finished.seconds, "MB at peak": finished.peak_bytes / 1e6}, None

    return turn


MEASURES = ["--measures", "/dev/null"]
# Each has its cores, and its function.
TASKS = {
    "100k": (1, partial(ticks, bench_of(100_000))),
    "100k-2-threads": (2, partial(ticks, bench_of(100_000), threads=2)),
    "1m": (1, partial(ticks, bench_of(1_000_000))),
    "1m-2-threads": (2, partial(ticks, bench_of(1_000_000), threads=2)),
    "sweep": (1, sweep),
    "correlation": (1, partial(
        added_by, [*MEASURES, "--add-measure", "correlation_length"], MEASURES,
        world("murmuration", "count=1000"), 50)),
    "trajectories": (1, partial(added_by, ["--trajectories", "/dev/null"], [],
                                world("murmuration"), 300)),
    "read-1m": (1, reading),
    "measure-3m": (1, measuring),
}


def interval_of_median(values):
    """By the sign test, which assumes nothing about how the values are distributed."""
    rank = max(math.floor(len(values) / 2 - 0.98 * math.sqrt(len(values))), 1)
    ordered = sorted(values)
    return ordered[rank - 1], ordered[-rank]


def take_turns(turn, other, own, seconds):
    """Pairs of results, (other's, own), until the gain is well known or the time is up."""
    pairs = []
    deadline = time.monotonic() + seconds
    while True:
        # Each build goes first equally often, in case that is an advantage.
        first, second, third, fourth = map(turn, (other, own, own, other))
        pairs += [(first, second), (fourth, third)]
        low, high = interval_of_median(gains_of(pairs, next(iter(first[0]))))
        is_narrow = high - low < NARROW_INTERVAL * low
        if len(pairs) >= FEWEST_PAIRS and (is_narrow or time.monotonic() > deadline):
            return pairs


def gains_of(pairs, unit):
    return [other[unit] / own[unit] for (other, _), (own, _) in pairs]


def compare(name, other, own, seconds):
    cores, prepare = TASKS.get(name) or (1, partial(ticks, world(name)))
    with scratch() as folder:
        use_cores(len(CORES))
        turn = prepare(other, folder)
        use_cores(cores)
        pairs = take_turns(turn, other, own, seconds)
    (figures, others_hash), (_, own_hash) = pairs[0]
    flight = "" if own_hash is None else "same" if own_hash == others_hash else "differs"
    for unit in figures:
        others, owns = (median(each[unit] for each, _ in turns) for turns in zip(*pairs))
        gains = gains_of(pairs, unit)
        low, high = interval_of_median(gains)
        print(f"{name:<20}{unit:<12}{others:>10.4g}{owns:>10.4g}{median(gains):>8.3f}"
              f"{low:>8.3f} to {high:<6.3f}{len(pairs):>6}  {flight}".rstrip())


def compare_live(other, own):
    use_cores(len(CORES))
    others, owns = capacity.largest_flocks({", other": other, ", own": own})
    print(f"{'live':<20}{'boids':<12}{others:>10}{owns:>10}{owns / (others or math.nan):>8.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the boids-server to compare with")
    parser.add_argument("own", help="the boids-server of this checkout")
    parser.add_argument("cases", nargs="*", help="scenarios' names or files, or of the tasks "
                        f"{', '.join(TASKS)} and live (default: all that are built in)")
    parser.add_argument("--seconds", type=float, default=5,
                        help="the time for each case's turns (default: %(default)s)")
    given = parser.parse_intermixed_args()
    builtins = sorted(each.stem for each in (ROOT / "server/scenario/builtin").glob("*.toml"))

    sys.stdout.reconfigure(line_buffering=True)
    print(f"{'':<32}{'other':>10}{'own':>10}{'gain':>8}{'95% interval':>17}{'pairs':>7}"
          "  state hash")
    has_failed = False
    for name in given.cases or [*builtins, *TASKS, "live"]:
        try:
            if name == "live":
                compare_live(given.other, given.own)
            else:
                compare(name, given.other, given.own, given.seconds)
        except Failed as failure:
            if not given.cases and "no built-in scenario" in str(failure):
                continue  # It is newer than the other commit.
            print(f"{name}: {failure}", file=sys.stderr)
            has_failed = True
    sys.exit(1 if has_failed else 0)


if __name__ == "__main__":
    main()
