"""Section `features`: every feature through every interface, at its usual size and at ten times.

A scenario stands for the features that it uses. Each table has a row for each case, and the worst
gaps come last. The figures are from short runs near a scenario's start: they find gaps, and do not
judge small changes. `growth` is from the usual size to ten times that. `ns a boid` and `ticks`, the
cost in bare ticks, are at the larger size.
"""
import json
import mmap
import re
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, partial

import edits
from running import (BIN, ROOT, SERVER, Failed, Server, environment, processor_seconds, run,
                     scratch, simulate, started)

# The ticks of a case at ten times its size take about this long.
SAMPLE_MS = 100
# For the offline interfaces, whose work for each boid can be many times a tick's.
MOST_BOID_TICKS = 500_000
LIVE_SECONDS = 0.25

# The keys of a scenario file whose numbers grow with the boids, each with its limit.
COUNTS = {r"(.*\.)?(predator|lightbulb|leader)\.count": 1000, r"(.*\.)?game\.bots": 200,
          r"(.*\.)?zone\..*rate|rate": 10_000,
          r"(set\.)?(species\.[^.]*\.)?(count|population\.limit)": 2_000_000}
# Those that grow with the world's side. Zones and obstacles are stretched with it.
LENGTHS = r"(set\.)?(world\.(width|height|depth)|(spawn|home)\.radius)|at|to|via|points|radius"


def tenfold(text):
    """A saved scenario with ten times the boids, predators and so on, at the same density."""
    stretch = 10 ** (1 / 2 if re.search(r"^world\.depth = 0 ", text, re.M) else 1 / 3)

    def grown(entry):
        key, value = entry.groups()
        if re.fullmatch(LENGTHS, key):
            value = re.sub(r"\d[\d.e-]*", lambda old: f"{float(old[0]) * stretch:.7g}", value)
        elif most := next((most for keys, most in COUNTS.items() if re.fullmatch(keys, key)), 0):
            value = min(round(10 * float(value.split()[0])), most)
        return f"{key} = {value}"

    return re.sub(r"^(\S+) = (.*(?:\n  \[.*)*)", grown, text, flags=re.M)


def quickest(*command):
    """A short run is made again, since starting a program takes an uneven time."""
    runs = [run(*command)]
    while len(runs) < 3 and sum(each.processor_seconds for each in runs) < 0.06:
        runs.append(run(*command))
    return min(runs, key=lambda each: each.processor_seconds)


@dataclass(frozen=True)
class Flight:
    """A scenario at one size. Both sizes fly the same number of ticks."""
    file: str
    ticks: int

    @cache
    def offline(self, verb, *flags, ticks=None):
        """The processor time that each later tick adds, on one thread, and the output."""
        ticks = ticks or self.ticks
        few, all = (quickest(SERVER, verb, "--scenario", self.file, "--threads", 1, "--ticks",
                             count, *flags) for count in (ticks // 4, ticks))
        seconds = max(all.processor_seconds - few.processor_seconds, 1e-6)
        return 1000 * seconds / (ticks - ticks // 4), all.out

    def tick_ms(self):
        return self.offline("simulate", "--json")[0]

    def boids(self):
        return max(json.loads(self.offline("simulate", "--json")[1])["boids"], 1)


def flights_of(scenario, folder):
    usual, large = (folder / f"{size}-{str(scenario).replace('/', '-')}.toml" for size in (1, 10))
    simulate("--scenario", scenario, "--ticks", 0, "--save-scenario", usual)
    large.write_text(tenfold(usual.read_text()))
    tick_ms = simulate("--scenario", large, "--ticks", 3)["ms_per_tick"]
    ticks = min(max(round(SAMPLE_MS / tick_ms), 8), 400)
    return Flight(str(usual), ticks), Flight(str(large), ticks)


def offline(*command):
    def ms_of(flight):
        ticks = max(min(flight.ticks, MOST_BOID_TICKS // flight.boids()), 1)
        return flight.offline(*command, ticks=ticks)[0]

    return partial(nullcontext, ms_of)


def wait_for(result):
    give_up = time.monotonic() + 30
    while not (found := result()):
        if time.monotonic() > give_up:
            raise Failed("a server or its viewer has done nothing for 30 seconds")
        time.sleep(0.02)
    return found


@contextmanager
def live(watcher):
    """`watcher` starts a client, and gives a function for the seconds used and the work done."""
    with Server("--scenario", "classic", "--threads", 1) as server, ExitStack() as cleanup:
        member = cleanup.enter_context(closing(edits.Member(server)))
        totals = watcher(server, member, cleanup)
        wait_for(lambda: len(member.request(get_status={}).status.members) > 1)

        def ms_of(flight):
            member.load(flight.file)
            # Those that begin empty have boids by now, and the clients have the new world.
            member.request(step={"ticks": flight.ticks // 2})
            member.request(resume={})
            totals(0.15, 2)
            used, done = totals(LIVE_SECONDS, 3)
            return 1000 * used / done

        yield ms_of


def meter(read):
    """From a function for two totals, one for their growth over at least this time and work."""
    def growth(seconds, work):
        used_before, done_before = read()
        time.sleep(seconds)
        used, done = wait_for(lambda: (now := read())[1] >= done_before + work and now)
        return used - used_before, done - done_before

    return growth


def server_ticks(server, member, cleanup):
    cleanup.enter_context(started(*server.ctl_command("load", "--viewers", 1, "--seconds", 3600)))
    return meter(lambda: (processor_seconds(server.process), member.request(resume={}).tick))


def viewer_frames(server, _, cleanup):
    """Frames are counted from outside, as changes to the screen."""
    screen = cleanup.enter_context(started(
        "Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-nocursor", "-screen", 0, "1280x720x24",
        "-fbdir", server.folder, stderr=subprocess.DEVNULL))
    display = ":" + screen.stdout.readline().strip()
    viewer = cleanup.enter_context(started(BIN / "boids-viewer", server.url,
                                           env=environment(server.folder, DISPLAY=display),
                                           stderr=subprocess.DEVNULL))
    with open(server.folder / "Xvfb_screen0", "rb") as file:
        pixels = cleanup.enter_context(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))

    def growth(seconds, work):
        def next_frame():
            shown, give_up = pixels[::97], time.monotonic() + 2
            while pixels[::97] == shown and time.monotonic() < give_up:
                time.sleep(0.002)
            time.sleep(0.006)  # Until it is whole.
            return processor_seconds(viewer, viewer.pid)

        before, frames, end = next_frame(), 0, time.monotonic() + seconds
        while frames < work or time.monotonic() < end:
            used, frames = next_frame() - before, frames + 1
        return used, frames

    return growth


def page_snapshots(server, _, cleanup):
    browser = cleanup.enter_context(started(
        "node", BIN / "../tests/web/bench/meter.cjs", server.url.replace("ws:", "http:")))

    def read():
        print(file=browser.stdin, flush=True)
        return json.loads(browser.stdout.readline())

    return meter(read)


# Each way's unit, and a context that gives its function from a flight to milliseconds. The viewer
# and the page draw in software, and like any slow client may be sent only a sample of the boids.
WAYS = {
    "tick": ("a tick of simulate", partial(nullcontext, Flight.tick_ms)),
    "measures": ("a tick of simulate --measures", offline("simulate", "--measures", "/dev/null")),
    "trajectories": ("a tick of simulate --trajectories",
                     offline("simulate", "--trajectories", "/dev/null")),
    "sweep": ("a tick of sweep", offline("sweep", "--out", "-")),
    "server": ("a live server's threads for a tick, with a viewer", partial(live, server_ticks)),
    "viewer": ("the viewer's main thread for a frame", partial(live, viewer_frames)),
    "page": ("the page's script for a snapshot", partial(live, page_snapshots)),
}
# The library's models draw nothing that the built-in scenarios do not.
DRAWING = {"viewer", "page"}


@dataclass
class Figure:
    """Each pair is at the usual size, and at ten times that."""
    name: str
    ms: list
    boids: list
    tick_ms: list

    def ns_a_boid(self):
        return 1e6 * self.ms[1] / self.boids[1]

    def row(self):
        return (f"{self.name:<42}{self.boids[0]:>9}{self.ms[0]:>10.3f}{self.boids[1]:>9}"
                f"{self.ms[1]:>10.3f}{self.ns_a_boid():>11.0f}{self.growth():>8.1f}"
                f"{self.ticks():>8.1f}")

    def growth(self):
        return self.ms[1] / max(self.ms[0], 1e-3)

    def ticks(self):
        return self.ms[1] / self.tick_ms[1]


def print_heading(title):
    print(f"\n{title}\n{'':<42}{'boids':>9}{'ms':>10}{'tenfold':>9}{'ms':>10}{'ns a boid':>11}"
          f"{'growth':>8}{'ticks':>8}")


def cases(flights):
    """For each interface: its name and unit, its context, and the flights of each of its cases."""
    builtins = [line.split()[0] for line in run(SERVER, "scenarios").out.splitlines()]
    library = {f"library/{each.stem}": each
               for each in sorted((ROOT / "server/scenario/library").glob("*.toml"))}
    for way, (unit, context) in WAYS.items():
        scenarios = dict(zip(builtins, builtins)) | ({} if way in DRAWING else library)
        yield way, unit, context, {name: (partial(flights, scenario), {})
                                   for name, scenario in scenarios.items()}
    for way, (unit, context, table) in edits.WAYS.items():
        yield way, unit, context, {name: (partial(flights, "bench"), {"case": case})
                                   for name, case in table.items()}


def print_worst(title, figures, badness, count):
    # A figure of under a millisecond is no gap, and is mostly noise.
    if felt := [each for each in figures if each.ms[1] >= 1]:
        print_heading(title)
        for each in sorted(felt, key=badness, reverse=True)[:count]:
            print(each.row())


def print_gaps(figures, bench):
    for way in [*WAYS, *edits.WAYS]:
        among = [each for each in figures if each.name.startswith(way + " ")]
        if way == "tick":
            print_worst(f"The dearest ticks for each boid, where bench takes {bench:.0f} ns", among,
                        Figure.ns_a_boid, 12)
        elif way in DRAWING:  # These take their time even for a world that ticks in none.
            print_worst(f"The longest for: {way}", among, lambda each: each.ms[1], 4)
        else:
            print_worst(f"The most bare ticks for: {way}", among, Figure.ticks, 4)
    print_worst("The steepest growth, where 10 is in proportion", figures, Figure.growth, 12)


def measure(only):
    figures = []
    with scratch() as folder:
        flights = cache(lambda scenario: flights_of(scenario, folder))
        for way, unit, context, table in cases(flights):
            wanted = {f"{way} {name}": case for name, case in table.items()
                      if re.search(only, f"{way} {name}")}
            if not wanted:
                continue
            print_heading(f"Milliseconds of {unit}")
            with context() as ms_of:
                for name, (sizes, arguments) in wanted.items():
                    figures.append(Figure(name, [ms_of(each, **arguments) for each in sizes()],
                                          [each.boids() for each in sizes()],
                                          [each.tick_ms() for each in sizes()]))
                    print(figures[-1].row())
        bench = flights("bench")[1]
        print_gaps(figures, 1e6 * bench.tick_ms() / bench.boids())
