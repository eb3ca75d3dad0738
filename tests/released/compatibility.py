"""The first release's programs together with today's. scripts/test-released builds and runs it."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

RELEASED = Path(os.environ["RELEASED_BIN"])
TODAY = Path(os.environ["TODAYS_BIN"])


class ProgramTest(unittest.TestCase):
    """Each test has its own folder, state directory and virtual display."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("BOIDS_")}
        self.environment.update(XDG_STATE_HOME=str(self.folder / "state"), ALSOFT_DRIVERS="null")
        xvfb = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        self.environment["DISPLAY"] = ":" + xvfb.stdout.readline().strip()

    def start(self, *command):
        process = self.enterContext(subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(process.terminate)
        return process

    def serve(self, build, *flags):
        self.server = self.start(build / "boids-server", "--listen", "127.0.0.1:0", *flags)
        self.url = self.server.stdout.readline().split()[-1]

    def run_program(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, text=True,
                              capture_output=True, timeout=120, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def ctl(self, build, line):
        done = self.run_program(build / "boidsctl", "--url", self.url, "--json", *line.split())
        return json.loads(done.stdout)

    def assert_same_files(self, first, second):
        same = (self.folder / first).read_bytes() == (self.folder / second).read_bytes()
        self.assertTrue(same, f"{first} and {second} differ")

    def screenshot(self, build, source, *flags):
        done = self.run_program(build / "boids-viewer", source, "--hide-ui", "--window", "640x480",
                                "--screenshot", "shot.png", "--after", "1.5", *flags)
        self.assertNotIn("connect", done.stderr.replace("connected to", ""))
        return (self.folder / "shot.png").read_bytes()

    def assert_viewer_shows_boids(self, build, source):
        """The world must be paused, so that only the boids can make the two pictures differ."""
        without = self.screenshot(build, source, "--prefer", "boids=false")
        self.assertTrue(self.screenshot(build, source) != without, "the viewer shows no boids")

    def edit(self, build):
        for line in ["spawn 30 --at 300,200", "erase --at 100,100 --radius 60", "predator add",
                     "leader add", "lightbulb add --strength -1", "circle add --at 400,400",
                     "wall add --at 50,500 --to 250,500", "species add swift --set count=20",
                     "set species.swift.noise=0.3 lifetime.ticks=900"]:
            self.ctl(build, line)


class ClientsAndServers(ProgramTest):
    def check_scenario(self, name, clients, server):
        offline = self.run_program(server / "boids-server", "simulate", "--scenario", name,
                                   "--seed", "7", "--ticks", "30", "--out", "offline.csv", "--json")
        self.ctl(clients, f"reset {name} --seed 7 --paused")
        status = self.ctl(clients, "step 30")
        self.assertEqual(status["state_hash"], json.loads(offline.stdout)["state_hash"])
        self.ctl(clients, "export live.csv")
        # The released boidsctl knows no depth, and exports the view from above.
        expected = (self.folder / "offline.csv").read_text().splitlines()
        if clients == RELEASED:
            expected = [",".join(line.split(",")[:6]) for line in expected]
        same = (self.folder / "live.csv").read_text().splitlines() == expected
        self.assertTrue(same, "the export differs from the offline run")
        self.assert_viewer_shows_boids(clients, self.url)

        # A recording holds only the snapshots that the client could decode.
        self.ctl(clients, "resume")
        self.ctl(clients, "record flock.boids --seconds 1 --overwrite")
        recording = self.ctl(clients, "recording info flock.boids")
        self.assertGreater(recording["last_tick"], recording["first_tick"])
        self.assertGreater(recording["fewest_boids"], 0)
        self.assertEqual(recording["damaged_parts"], 0)
        self.assertEqual(self.ctl(TODAY, "recording info flock.boids"), recording)

    def check_edits(self, clients):
        self.ctl(clients, "reset classic --paused")
        self.edit(clients)
        for line in ["status", "get", "species list", "wall list", "session list", "members"]:
            released, today = self.ctl(RELEASED, line), self.ctl(TODAY, line)
            self.assertEqual(only_keys_of(released, today), released, line)
        self.ctl(clients, "scenario save mine.toml")
        self.ctl(clients, "export before.csv")
        self.ctl(clients, "reset mine.toml --paused")
        self.ctl(clients, "import before.csv")
        self.ctl(clients, "export after.csv")
        self.assert_same_files("before.csv", "after.csv")

    def check(self, clients, server):
        self.serve(server)
        scenarios = [each["name"] for each in self.ctl(clients, "scenario list")]
        self.assertIn("starlings" if server == TODAY else "murmuration", scenarios)
        for name in scenarios:
            with self.subTest(name):
                self.check_scenario(name, clients, server)
        self.check_edits(clients)

    def test_released_clients_work_with_todays_server(self):
        self.check(clients=RELEASED, server=TODAY)

    def test_todays_clients_work_with_the_released_server(self):
        self.check(clients=TODAY, server=RELEASED)


class StoredFiles(ProgramTest):
    def test_todays_server_opens_a_data_directory_after_a_crash(self):
        flags = ["--data-dir", "data", "--require-token"]
        self.serve(RELEASED, *flags)
        self.ctl(RELEASED, "session create class --scenario hunt --paused")
        key = self.ctl(RELEASED, "--session class token create")["token"]
        self.ctl(RELEASED, "reset two-species --paused")
        replaced = self.ctl(RELEASED, "step 9")
        self.ctl(RELEASED, "reset classic --paused")
        self.edit(RELEASED)
        self.ctl(RELEASED, "lock rules")
        reads = ["status", "get", "wall list", f"--token {key} --session class status"]
        before = [self.ctl(RELEASED, line) for line in reads]
        self.server.send_signal(signal.SIGKILL)
        self.server.wait()

        self.serve(TODAY, *flags)
        for line, released in zip(reads, before):
            self.assertEqual(only_keys_of(released, self.ctl(TODAY, line)), released, line)
        self.ctl(TODAY, "restore")
        self.assertEqual(self.ctl(TODAY, "status")["state_hash"], replaced["state_hash"])

    def test_todays_programs_read_a_recording(self):
        self.serve(RELEASED, "--scenario", "classic")
        recorder = self.start(RELEASED / "boidsctl", "--url", self.url,
                              "record", "flying.boids", "--seconds", "3")
        self.edit(RELEASED)
        self.assertEqual(recorder.wait(), 0)
        released = self.ctl(RELEASED, "recording csv flying.boids released.csv")
        today = self.ctl(TODAY, "recording csv flying.boids today.csv")
        self.assertGreater(released["rows"], 1000)
        self.assertEqual(only_keys_of(released, today), released)
        self.assert_same_files("released.csv", "today.csv")

        self.ctl(RELEASED, "pause")
        self.ctl(RELEASED, "record paused.boids --seconds 0.5")
        self.assert_viewer_shows_boids(TODAY, "paused.boids")


class MixedCluster(ProgramTest):
    """A rolling upgrade that has got halfway."""

    def setUp(self):
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = str(free.getsockname()[1])
        redis = self.start("redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")
        while "Ready to accept" not in redis.stdout.readline():
            self.assertIsNone(redis.poll())

    def join(self, build):
        self.serve(build, "--redis", f"redis://127.0.0.1:{self.port}")
        return self.server, self.url

    def redis(self, *command):
        return self.run_program("redis-cli", "-p", self.port, "--no-raw", *command).stdout

    def attempt(self, url, line):
        return subprocess.run([RELEASED / "boidsctl", "--url", url, "--json", *line.split()],
                              env=self.environment, text=True, capture_output=True, check=False)

    def eventually(self, url, line):
        deadline = time.monotonic() + 30
        while (done := self.attempt(url, line)).returncode != 0:
            self.assertLess(time.monotonic(), deadline, done.stderr)
            time.sleep(0.2)
        return json.loads(done.stdout)

    def make_large_session(self):
        """An erase in a large world is journaled in format 2, if every server reads that."""
        self.ctl(TODAY, "session create large --scenario bench --set count=12000 --paused")
        self.ctl(TODAY, "--session large erase --at 1000,1000 --radius 800")
        status = self.ctl(TODAY, "--session large status")
        self.assertLess(status["boids"], 12000)
        return status["state_hash"]

    def test_sessions_that_use_nothing_new_move_both_ways(self):
        old, old_url = self.join(RELEASED)
        new, _ = self.join(TODAY)
        old.send_signal(signal.SIGTERM)
        old.wait()
        self.ctl(TODAY, "reset two-species --paused")
        replaced = self.ctl(TODAY, "step 9")["state_hash"]
        new_url = self.url
        old, old_url = self.join(RELEASED)
        time.sleep(1)  # Today's server notices the older one at its next renewal.
        self.url = new_url
        self.ctl(TODAY, "reset classic --paused")
        untouched = self.ctl(TODAY, "get")
        self.edit(TODAY)
        large = self.make_large_session()
        reads = ["status", "get", "species list", "wall list"]
        before = [self.ctl(RELEASED, line) for line in reads]
        new.kill()

        self.eventually(old_url, "status")
        after = [self.eventually(old_url, line) for line in reads]
        # The released server lacks the newer parameters, which this session has left alone.
        for key in before[1].keys() - after[1].keys():
            after[1][key] = untouched[key.split(".", 2)[2] if key.startswith("species.") else key]
        self.assertEqual(after, before)
        self.assertEqual(self.eventually(old_url, "--session large status")["state_hash"], large)
        self.eventually(old_url, "restore")
        self.assertEqual(self.eventually(old_url, "status")["state_hash"], replaced)

        _, new_url = self.join(TODAY)
        old.kill()
        self.assertEqual(self.eventually(new_url, "status")["state_hash"], replaced)

    def test_a_large_session_loads_on_the_released_server_after_a_rollback(self):
        new, _ = self.join(TODAY)
        self.ctl(TODAY, "reset bench --set count=300000 --paused")
        before = self.ctl(TODAY, "status")["state_hash"]
        self.assertIn("1", self.redis("HEXISTS", "boids:session:main", "parts"))
        new.terminate()
        new.wait()
        _, old_url = self.join(RELEASED)
        self.assertEqual(self.eventually(old_url, "status")["state_hash"], before)

    def test_a_session_in_a_newer_format_is_kept_from_the_released_server(self):
        new, _ = self.join(TODAY)
        large = self.make_large_session()
        new.kill()  # Before the next checkpoint, which would be in format 1 again.
        self.assertIn("2", self.redis("HGET", "boids:session:large", "format"))

        def stored():
            return (self.redis("HGET", "boids:session:large", "checkpoint"),
                    self.redis("LRANGE", "boids:journal:large", "0", "-1"))

        before = stored()
        _, old_url = self.join(RELEASED)
        self.eventually(old_url, "status")
        for line in ["status", "spawn 5", "reset"]:
            self.assertNotEqual(self.attempt(old_url, "--session large " + line).returncode, 0)
        self.assertEqual(stored(), before)

        self.join(TODAY)
        self.assertEqual(self.eventually(old_url, "--session large status")["state_hash"], large)


def only_keys_of(released, today):
    """Today's JSON without the keys that were added after the release."""
    if isinstance(released, dict):
        return {key: only_keys_of(released[key], today[key]) for key in today if key in released}
    if isinstance(released, list) and len(released) == len(today):
        return [only_keys_of(*pair) for pair in zip(released, today)]
    return today


if __name__ == "__main__":
    unittest.main()
