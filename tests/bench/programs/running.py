"""Runs the real programs, and says what they cost. Every server listens on loopback alone."""
import json
import math
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

ROOT = Path(__file__).parents[3]
BIN = Path(os.environ.get("BOIDS_BIN", ROOT / "build/release/bin"))
SERVER = BIN / "boids-server"
SETTLING_TICKS = 300


class Failed(Exception):
    """A program has ended with an error."""


@dataclass
class Finished:
    out: str
    seconds: float
    processor_seconds: float
    peak_bytes: int


def environment(folder, **more):
    """One in which a program finds nothing of the user's: no server, token, state or display."""
    kept = {key: value for key, value in os.environ.items()
            if not key.startswith("BOIDS_") and key != "DISPLAY"}
    return kept | {"XDG_STATE_HOME": str(folder), "XDG_CONFIG_HOME": str(folder),
                   "ALSOFT_DRIVERS": "null"} | more


@contextmanager
def scratch():
    with TemporaryDirectory(prefix="boids-bench-") as folder:
        yield Path(folder)


def run(*command, folder=None):
    """`folder` is its working directory."""
    with scratch() as state, TemporaryFile("w+") as errors:
        began = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=errors,
                              text=True, cwd=folder, env=environment(state)) as process:
            out = process.stdout.read()
            _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status != 0:
            errors.seek(0)
            raise Failed(f"{' '.join(process.args)}: {errors.read().strip()}")
    return Finished(out, seconds, used.ru_utime + used.ru_stime, 1024 * used.ru_maxrss)


@contextmanager
def started(*command, **options):
    """A program that runs until the block ends."""
    with subprocess.Popen(list(map(str, command)), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def processor_seconds(process, threads="*"):
    """So far, in its living threads. Its id picks the main one alone."""
    counts = Path(f"/proc/{process.pid}/task").glob(f"{threads}/schedstat")
    return sum(int(each.read_text().split()[0]) for each in counts) / 1e9


def peak_bytes(process):
    return 1024 * int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0])


def simulate(*flags, program=SERVER, threads=1):
    """Its summary."""
    return json.loads(run(program, "simulate", "--threads", threads, "--json", *flags).out)


def world(scenario, *settings):
    """The flags for a scenario with these changes."""
    return ["--scenario", scenario, *(word for each in settings for word in ("--set", each))]


def bench_of(boids):
    """`bench` with this many boids, in a world that keeps its density."""
    side = round(math.sqrt(1000 * boids))
    return world("bench", f"count={boids}", f"world.width={side}", f"world.height={side}")


class Server:
    """The real server with storage on. Its clients are always this checkout's."""

    def __init__(self, *flags, program=SERVER):
        with ExitStack() as cleanup:
            self.folder = cleanup.enter_context(scratch())
            log = cleanup.enter_context(open(self.folder / "log", "w+"))
            self.process = cleanup.enter_context(started(
                program, "--listen", "127.0.0.1:0", "--require-token=false", "--data-dir",
                self.folder / "data", *flags, env=environment(self.folder), stderr=log))
            self.url = self.process.stdout.readline().removeprefix("listening on ").strip()
            if not self.url:
                raise Failed((self.folder / "log").read_text())
            self._cleanup = cleanup.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def ctl_command(self, *words):
        return [BIN / "boidsctl", "--url", self.url, "--json", *words]

    def ctl(self, *words):
        return json.loads(run(*self.ctl_command(*words), folder=self.folder).out)
