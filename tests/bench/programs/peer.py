"""Section `peer`: pairs a microsecond on one thread, beside the pair kernel of GROMACS."""
import csv
import re
import shutil
from statistics import mean

from running import SERVER, SETTLING_TICKS, run, scratch, simulate, world

DIFFERENCES = """\
A pair is useful if it is within the widest radius. All rows count it once from each end.
  GROMACS: the force kernel alone, on fixed water atoms in a periodic box with depth. Its pair list
    is made beforehand, and nothing moves. It works out a pair once, for both ends: Lennard-Jones
    and reaction-field Coulomb, with fused multiply-adds and an approximate inverse square root.
    Its useful pairs follow from the box's mean density. The faster of its kernels counts.
  Boids: a whole tick, with sorting, finding neighbours, three rules, steering and moving. It works
    out each pair from both ends, in exactly rounded arithmetic. Its pairs are counted by the
    measure `neighbours`, in the first and last state. In couzin, that includes those which a boid
    tests and finds to be behind it."""

# Each has a scenario with its changes, the widest radius, the ticks to settle, and those to time.
# The cube's side gives about as many neighbours as the flat world has.
OURS = {
    "bench, flat": (world("bench"), 50, SETTLING_TICKS, 100),
    "bench in a cube": (world("bench", *(f"world.{side}=2950" for side in
                                         ("width", "height", "depth"))), 50, SETTLING_TICKS, 50),
    "couzin with 30,000": (world("couzin", "count=30000"), 15, 0, 3),
}
# Each has the cutoff in nanometres, and the iterations to time.
THEIRS = {"GROMACS, sparse": (0.374, 500), "GROMACS, wide": (3, 10)}
ATOMS = 24_000


def ours(flags, radius, settling, ticks):
    """The boids, the neighbours of each, and the microseconds of a tick."""
    flags = [*flags, "--set", f"measure.radius={radius}"]
    with scratch() as folder:
        simulate(*flags, "--ticks", settling, "--out", folder / "flock.csv", threads=0)
        flags += ["--from", folder / "flock.csv", "--ticks", ticks]
        rows = run(SERVER, "simulate", *flags, "--every", ticks, "--add-measure", "neighbours",
                   "--measures", "-").out
        timed = min((simulate(*flags) for _ in range(3)), key=lambda each: each["ms_per_tick"])
    neighbours = mean(float(row["neighbours"]) for row in csv.DictReader(rows.splitlines()))
    return timed["boids"], neighbours, 1000 * timed["ms_per_tick"]


def theirs(cutoff, iterations):
    """The same. Its own -time can fail on a busy machine, so two runs give its clock's rate."""
    def benchmark(count):
        with scratch() as folder:
            finished = run("gmx", "-quiet", "nonbonded-benchmark", "-nt", 1, "-size", ATOMS // 3000,
                           "-coulomb", "reaction-field", "-cutoff", cutoff, "-iter", count,
                           folder=folder)
        # Mcycles in all, Mcycles an iteration, pairs a cycle, and useful pairs a cycle.
        kernels = [list(map(float, row.split()[-4:]))
                   for row in re.findall(r"^RF .*", finished.out, re.M)]
        return finished.seconds, sum(each[0] for each in kernels), kernels

    (short, few_cycles, _), (long, cycles, kernels) = benchmark(1), benchmark(iterations)
    _, each, _, useful = min(kernels)
    return ATOMS, 2e6 * each * useful / ATOMS, 1e6 * each * (long - short) / (cycles - few_cycles)


def measure(_):
    print(f"\n{'one thread':<28}{'bodies':>10}{'neighbours':>12}{'ms a step':>12}"
          f"{'useful pairs a microsecond':>30}")
    has_peer = shutil.which("gmx")
    for timing, cases in ((ours, OURS), (theirs, THEIRS if has_peer else {})):
        for name, case in cases.items():
            bodies, neighbours, microseconds = timing(*case)
            print(f"{name:<28}{bodies:>10}{neighbours:>12.1f}{microseconds / 1000:>12.2f}"
                  f"{bodies * neighbours / microseconds:>30.0f}")
    print(DIFFERENCES if has_peer else "GROMACS is left out, since there is no gmx on the PATH.")
