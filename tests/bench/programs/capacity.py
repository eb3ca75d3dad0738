"""Sections `live` and `audience`: the most boids, and the most viewers, that a server holds."""
import math
import time
from concurrent.futures import ThreadPoolExecutor

from running import (SERVER, SETTLING_TICKS, Failed, Server, bench_of, peak_bytes,
                     processor_seconds, run)

# Long enough to meet a checkpoint.
LOAD_SECONDS = 6
# Of a large audience. The others only read, as if they had processors of their own.
DECODERS = 20


def largest(trials, low, high, precision=1.04):
    """For each trial, the most that it holds, or 0. They take turns, and none may hold `high`."""
    spans = [[low, high] for _ in trials]
    while spans[0][1] > precision * spans[0][0]:
        for holds, span in zip(trials, spans):
            middle = math.sqrt(span[0] * span[1])
            span[0 if holds(rounded(middle)) else 1] = middle
    return [rounded(most) if most > low or holds(rounded(low)) else 0
            for holds, (most, _) in zip(trials, spans)]


def rounded(number):
    return int(float(f"{number:.3g}"))


def load(boids, *flags, program=SERVER):
    """The report of `boidsctl load` on `bench`, with the server's cores and memory meanwhile."""
    with Server(*bench_of(boids), program=program) as server, ThreadPoolExecutor() as pool:
        server.ctl("step", SETTLING_TICKS // 3)
        server.ctl("resume")
        report = pool.submit(server.ctl, "load", "--seconds", LOAD_SECONDS, *flags)
        used = []
        while not report.done():
            used.append((time.monotonic(), processor_seconds(server.process)))
            time.sleep(0.5)
        report = report.result()
        # The viewers' coming and going cost more, so this reads back from shortly before the end.
        (began, before), (ended, after) = used[-2 * LOAD_SECONDS], used[-4]
        return report | {"cores": (after - before) / (ended - began),
                         "peak_bytes": peak_bytes(server.process)}


def keeps_up(report):
    return report["ticks_per_second"] >= 59.4 and report["snapshots_per_second"] >= 19.5


def print_heading(title):
    print(f"\n{title:<46}{'ticks/s':>8}{'snapshots/s':>13}{'boids each':>12}{'bits':>6}"
          f"{'command p99, ms':>17}{'cores':>7}{'peak MB':>9}")


def shown(name, report):
    print(f"{name:<46}{report['ticks_per_second']:>8.1f}{report['snapshots_per_second']:>13.1f}"
          f"{report['boids_per_snapshot']:>12.0f}{report['bits_per_boid']:>6.2f}"
          f"{report['command_p99_ms']:>17.0f}{report['cores']:>7.2f}"
          f"{report['peak_bytes'] / 1e6:>9.0f}")
    return report


def largest_flocks(programs):
    """`programs` has each server under the label for its rows."""
    print_heading("4 viewers of the whole world, storage on")
    trials = [lambda boids, label=label, program=program: keeps_up(
        shown(f"{boids} boids{label}", load(boids, "--viewers", 4, program=program)))
        for label, program in programs.items()]
    return largest(trials, 170_000, 2_000_000)


def measure_live(_):
    print(f"the most boids that are live at 60 ticks a second: {largest_flocks({'': SERVER})[0]}")
    offline = run(SERVER, "simulate", *bench_of(1_000_000), "--ticks", 100)
    print(f"peak MB of simulate with 1,000,000 boids: {offline.peak_bytes / 1e6:.0f}")


def measure_audience(_):
    print_heading("many viewers")
    shown("1 viewer of 10,000 boids", load(10_000, "--viewers", 1))
    shown("100 viewers of 100,000, each panning on 5,000",
          load(100_000, "--viewers", 100, "--window", 2236))
    shown("1,000 viewers of 2,000 boids, all decoding", load(2000, "--viewers", 1000))

    def holds(viewers):
        name = f"{viewers:,} viewers of 2,000 boids, {DECODERS} decoding"
        try:
            return keeps_up(shown(name, load(2000, "--viewers", viewers, "--decoders", DECODERS)))
        except Failed as failure:  # Such as for the system's limit on open files.
            print(f"{name:<46}{failure}")
            return False

    most = largest([holds], 2500, 10_000, precision=1.1)[0]
    print(f"the most viewers of 2,000 boids that get every snapshot: {most}")
