"""The package boids against real servers. python_test.cpp runs each class."""
import gzip
import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from contextlib import suppress
from pathlib import Path
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import boids

SERVER = os.environ["BOIDS_SERVER"]
NO_RULES = {"separation.weight": 0, "alignment.weight": 0, "cohesion.weight": 0, "max_speed": 10}


def wait_until(condition):
    end = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


class Stepping(unittest.TestCase):
    def setUp(self):
        self.session = self.enterContext(boids.launch("classic", seed=3))

    def test_state_variables_go_both_ways_in_a_flock_of_several_chunks(self):
        self.session.reset(parameters={"count": 40_000, "formula.start": "a = id; b = 7",
                                       "formula.update": "a = a + 1", **NO_RULES})
        state = self.session.step()
        assert_array_equal(state.variables["a"], np.arange(40_000) + 1)
        self.assertEqual(state.measures["mean_a"], 20_000.5)
        self.session.change_boids(state.id[1:], variables={"b": -state.variables["a"][1:]})
        self.session.add_boids([[1, 1]], [[0, 0]], variables={"a": 3})
        after = self.session.state()
        assert_array_equal(after.variables["b"][[0, 1, 39_999, 40_000]], [7, -2, -40_000, 7])
        assert_array_equal(after.variables["a"][-2:], [40_000, 3])
        again = self.session.set_boids(after.position, after.velocity, variables=after.variables)
        self.assertEqual(again.hash, after.hash)
        with self.assertRaisesRegex(boids.NotFound, "unknown state variable 'c'"):
            self.session.change_boids([0], variables={"c": 1})
        with self.assertRaisesRegex(ValueError, "a must be finite"):
            self.session.change_boids([0], variables={"a": np.nan})

    def test_steps_give_the_run_that_simulate_gives(self):
        self.session.set({"noise": np.float32(0.25), "count": 50, "collision.enabled": True})
        self.session.reset()
        for _ in range(1200):  # More than the limits on a second's requests would let through.
            state = self.session.step()
        alone = json.loads(subprocess.check_output(
            [SERVER, *"simulate --scenario classic --seed 3 --set noise=0.25 --set count=50 --set "
             "collision.enabled=true --ticks 1200 --json".split()]))
        self.assertEqual((state.tick, state.hash), (1200, alone["state_hash"]))
        self.assertEqual(self.session.parameters(), alone["parameters"])
        self.assertEqual(repr(self.session.get("species.boid.count")), "50")
        headings = state.velocity / np.linalg.norm(state.velocity, axis=1, keepdims=True)
        assert_allclose(state.measures["polarization"], np.linalg.norm(headings.mean(0)), 1e-4)
        self.assertEqual(set(self.session.measures("neighbours")) - set(state.measures),
                         {"neighbours"})

    def test_each_kind_of_action_acts(self):
        self.session.set(NO_RULES)
        self.session.set_boids([[100, 100], [550, 400]], [[1, 0], [1, 0]])
        hawk = self.session.place("predator", (400, 20))
        leader = self.session.place("leader", (20, 500))
        self.session.set({"leader.pull": 0})
        state = self.session.step(2, steer={hawk: (5, 0), leader: np.array([0, -4])},
                                  pushes=[[0, 1], [0, 0]])
        assert_allclose(state.predators[hawk].position, [410, 20])
        assert_allclose(state.leaders[leader].velocity, [0, -4])
        assert_allclose(state.velocity, [[1, 2], [1, 0]])
        state = self.session.step(cursors=[boids.Cursor(state.position[1] + (0, 10))],
                                  pushes=[[0, -2]], ids=[0])
        assert_allclose(state.velocity, [[1, 0], [1, -self.session.get("flee.strength")]], 1e-5)

    def test_a_large_world_with_depth_and_species_goes_both_ways(self):
        self.session.set({"world.depth": 100})
        self.session.request(add_species={"name": "swift"})
        at, moving = np.random.default_rng(1).uniform(0, 99, (2, 40_000, 3)).astype(np.float32)
        species = ["swift", "boid"] * 20_000
        state = self.session.set_boids(at, moving, species)
        assert_array_equal(state.position, at)
        assert_array_equal(state.velocity, moving)
        frame = state.to_dataframe()
        self.assertEqual(list(frame), ["x", "y", "vx", "vy", "id", "species", "z", "vz"])
        self.assertEqual(list(frame.species), species)
        self.assertEqual(self.session.reset(parameters={"count": 0}).position.shape, (0, 3))

    def test_edits_by_id_leave_the_other_boids_and_the_counts_alone(self):
        rules = NO_RULES | {"formula.velocity": "vec(trait, 0)", "lifetime.ticks": 20,
                            "lifetime.spread": 0}
        count = len(self.session.reset(parameters=rules).id)
        before = self.session.step(10)
        same = self.session.set_boids(before.position[::-1], before.velocity[::-1],
                                      ids=before.id[::-1])
        self.assertEqual((same.hash, same.epoch), (before.hash, before.epoch))
        state = self.session.set_boids([[5, 5], *before.position[1:]], before.velocity,
                                       ids=[-1, *before.id[1:]])
        assert_array_equal(state.id, [*before.id[1:], count])
        self.session.remove_boids(count - 1)
        assert_array_equal(self.session.add_boids([[7, 8]] * 2, [[0, 0]] * 2, "boid"),
                           [count + 1, count + 2])
        self.session.change_boids([2, 1], position=[[20, 20], [10, 10]])
        self.session.change_boids([3], velocity=[[0, 9]])
        state = self.session.state()
        assert_array_equal(state.position[:3], [[10, 10], [20, 20], before.position[3]])
        assert_array_equal(state.velocity[:3], [*before.velocity[1:3], [0, 9]])
        assert_array_equal(self.session.step(9).velocity[:-3], before.velocity[1:-1])
        assert_array_equal(self.session.step().id, [count, count + 1, count + 2])
        self.session.set_boids([[1, 1]], [[0, 0]])
        self.assertEqual(len(self.session.reset().id), count)

    def test_a_loop_of_edits_by_id_is_never_told_to_wait(self):
        with mock.patch("time.sleep", side_effect=AssertionError):
            for x in range(4000):
                self.session.change_boids([0], [[x / 10, 9]])
        assert_allclose(self.session.state().position[0], [399.9, 9])

    def test_a_large_edit_by_id_goes_in_chunks(self):
        self.session.request(add_species={"name": "swift"})
        before = self.session.reset(parameters={"count": 80_000, "world.depth": 100})
        at = np.random.default_rng(1).uniform(0, 99, (80_000, 3)).astype(np.float32)
        ids = np.where(np.arange(80_000) < 40_000, before.id.astype(int), -1)
        state = self.session.set_boids(at, before.velocity, before.species[::-1], ids=ids)
        assert_array_equal(state.position, at)
        assert_array_equal(state.species, before.species[::-1])
        self.session.remove_boids(state.id[1:])
        assert_array_equal(self.session.state().id, [0])

    def test_the_servers_warnings_come_once_for_each_cause(self):
        def warnings_of(call, *arguments):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                call(*arguments)
            self.assertLessEqual({(each.category, each.filename) for each in caught},
                                 {(boids.BoidsWarning, __file__)})
            return [str(each.message) for each in caught]

        self.session.set({"formula.push": "velocity / knob.a", "knob.a": 0})
        for _ in range(2):
            [text] = warnings_of(self.session.step, 3)
            self.assertIn("formula.push gave a result that is not a finite number", text)
            self.assertEqual(warnings_of(self.session.step), [])
            self.assertEqual(warnings_of(self.session.reset), [])
        self.session.resume()
        wait_until(lambda: warnings_of(self.session.measures))
        self.session.set({"formula.push": "velocity"})
        with boids.connect(self.session.link) as later:
            self.assertEqual(warnings_of(later.step), [])
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
            print("[cohesoin]", file=file, flush=True)
            self.assertIn("cohesoin", *warnings_of(self.session.reset, file.name))

    def test_a_scenario_may_be_gzip_and_its_cues_do_not_outlast_a_reset(self):
        with tempfile.NamedTemporaryFile(suffix=".toml.gz", buffering=0) as file:
            file.write(gzip.compress(b"count = 9\ncue = [{tick = 5, set.noise = 2}]"))
            self.assertEqual(len(self.session.reset(file.name).id), 9)
            file.truncate(20)
            self.assertRaisesRegex(ValueError, "damaged", self.session.reset, file.name)
        first = self.session.step(10).hash
        self.session.reset()
        self.assertEqual(self.session.step(10).hash, first)

    def test_a_cursor_that_pilots_scares_nobody(self):
        self.session.set(NO_RULES | {"leader.pull": 0})
        self.session.set_boids([[100, 100]], [[1, 0]])
        pilot = boids.Cursor((100, 110), leader=self.session.place("leader", (500, 500)))
        assert_allclose(self.session.step(cursors=[pilot]).velocity, [[1, 0]])

    def test_errors_are_exceptions_and_change_nothing(self):
        before = self.session.state().hash
        with self.assertRaisesRegex(boids.Invalid, "from 0 to") as raised:
            self.session.set({"count": 5, "noise": 99})
        self.assertEqual(raised.exception.field, "noise")
        for failure, cause, call in [
                (boids.NotFound, "did you mean", lambda: self.session.get("nois")),
                (boids.NotFound, "no single value", lambda: self.session.get("alignment")),
                (boids.NotFound, "no measure", lambda: self.session.measures("joy")),
                (boids.NotFound, "leader 77", lambda: self.session.step(steer={77: (1, 0)})),
                (boids.Invalid, "finite", lambda: self.session.step(pushes=[[np.nan, 0]], ids=[1])),
                (boids.Invalid, "twice", lambda: self.session.step(pushes=np.eye(2), ids=[1, 1])),
                (boids.NotFound, "id 999", lambda: self.session.remove_boids([1, 999])),
                (boids.Invalid, "twice", lambda: self.session.change_boids([1, 1], np.eye(2))),
                (boids.Invalid, "outside", lambda: self.session.change_boids(1, [[np.nan, 0]])),
                (boids.Invalid, "flat", lambda: self.session.change_boids(1, None, [[0, 0, 1]])),
                (boids.NotFound, "owl", lambda: self.session.change_boids(1, species="owl")),
                (boids.Invalid, "as long as", lambda: self.session.request(
                    edit_boids={"changed": {"id": [1, 2], "x": [1]}})),
                (boids.Invalid, "start the edit again", lambda: self.session.request(
                    edit_boids={"chunk": 1, "removed": [1]})),
                (ValueError, "ids", lambda: self.session.remove_boids([True, False])),
                (ValueError, "shape", lambda: self.session.step(pushes=[[1, 0]])),
                (TypeError, "dict", lambda: self.session.step(steer=(1, 1))),
                (ValueError, "a velocity is", lambda: self.session.step(steer={1: 2})),
                (ValueError, "ticks", lambda: self.session.step(-1)),
                (ValueError, "'lure'", lambda: boids.Cursor((1, 1), "attract")),
                (boids.Unauthenticated, "token", lambda: boids.connect(
                    self.session.link.partition("#")[0])),
                (boids.NotFound, "nope", lambda: boids.launch("nope"))]:
            self.assertRaisesRegex(failure, cause, call)
        self.assertEqual(self.session.state().hash, before)

    def test_a_server_of_too_early_a_release_is_refused(self):
        with mock.patch("boids.connection.OLDEST_SERVER", (999, 0)):
            self.assertRaisesRegex(boids.Forbidden, "upgraded", boids.connect, self.session.link)

    def test_a_watcher_reads_as_fast_as_it_may_but_cannot_step(self):
        token = self.session.request(create_token={"kind": "KIND_KEY", "role": "ROLE_WATCH"})
        with boids.connect(self.session.link, token=token.tokens.tokens[0].secret) as watcher:
            self.assertEqual({watcher.get("noise") for _ in range(700)}, {0})
            self.assertRaises(boids.Forbidden, watcher.step)


class Relay:
    """Passes connections on to a port, and can lose the next answer."""

    def __init__(self, port):
        self.port, self.loses_next = port, False
        self.listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while client := self.listener.accept()[0]:
                server = socket.create_connection(("127.0.0.1", self.port))
                for ends in [(client, server, False), (server, client, True)]:
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, target, is_answer):
        with suppress(OSError), source:
            while (data := source.recv(65536)) and not (is_answer and self.loses_next):
                target.sendall(data)
            self.loses_next = self.loses_next and not data
            target.shutdown(socket.SHUT_RDWR)


class Zones(unittest.TestCase):
    def setUp(self):
        self.session = self.enterContext(boids.launch("classic", parameters=NO_RULES))
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def only(self, kind):
        (thing,) = self.session.request(list_things={"kind": f"KIND_{kind}"}).things.things
        return thing

    def picture(self, name, lights):
        from matplotlib.image import imsave
        imsave(self.folder / name, lights, cmap="gray")
        return self.folder / name

    def test_each_shape_counts_the_boids_in_it(self):
        self.session.set_boids([[50, 50], [150, 150], [105, 150], [95, 120]],
                               [[0, 0], [0, 0], [0, 0], [10, 0]])
        self.session.place("zone", (50, 50), radius=5, name="disc")
        self.session.place("zone", name="frame", points=[
            [(100, 100), (200, 100), (200, 200), (100, 200)], [(130, 130), (190, 130), (130, 190)]])
        self.session.place("zone", name="corner", points=np.array([(0, 0), (310, 0), (0, 310)]))
        self.session.place("zone", name="word", text="I", box=(100, 100, 100, 100))
        picture = self.picture("a.png", [[0, 1], [1, 1]])
        self.session.place("zone", name="logo", picture=picture, box=(0, 0, 200, 200))
        measures = self.session.step().measures
        self.assertEqual([measures["in_" + name] for name in "disc frame corner word logo".split()],
                         [1, 2, 4, 1, 1])
        self.assertEqual(measures["entered_frame"], 1)

    def test_things_are_edited_and_a_zone_goes_by_its_name(self):
        wall = self.session.place("wall", (100, 100), to=(200, 100), via=[(150, 120)])
        self.session.move("wall", wall, end=(300, 100), radius=3)
        self.assertEqual((self.only("WALL").via.xy, self.only("WALL").radius), ([200, 140], 3))
        self.session.place("zone", (50, 50), name="title", does="emit", rate=7, strength=2)
        self.assertEqual(self.session.parameters("zone"),
                         {"zone.title.strength": 2, "zone.title.rate": 7})
        self.session.move("zone", "title", text="L", does="gather")
        self.session.move("zone", "title", box=(10, 20, 30, 40))
        zone = self.only("ZONE")
        self.assertEqual((zone.at.x, zone.at.y, len(zone.zone.outline[0].xy)), (25, 40, 12))
        self.session.remove("zone", "title")
        with self.assertRaisesRegex(boids.NotFound, "no zone named 'title'"):
            self.session.remove("zone", "title")

    def test_a_scenario_file_brings_its_pictures(self):
        self.picture("a.jpg", np.kron([[0, 1], [1, 1]], np.ones((16, 16))))
        for encoding in ["utf-8-sig", "utf-16"]:
            (self.folder / "a.toml").write_text(
                "[[place]]\nkind = 'zone'\nname = 'logo'\npicture = 'a.jpg'\n"
                "box = [0, 0, 400, 400]\n", encoding)
            self.session.reset(self.folder / "a.toml")
            self.assertEqual((self.only("ZONE").at.x, self.only("ZONE").at.y), (100, 100))
        (self.folder / "a.jpg").write_text("a private file")
        with self.assertRaisesRegex(ValueError, "a.jpg is not a PNG or JPEG"):
            self.session.reset(self.folder / "a.toml")

    def test_bad_zones_raise_and_the_session_goes_on(self):
        for kind, cause, given in [
                (ValueError, "there are count, block", {"text": "A", "does": "dance"}),
                (ValueError, "shape", {"points": [1, 2, 3]}),
                (ValueError, "not both", {"text": "A", "picture": b""}),
                (ValueError, "only for a text", {"at": (1, 1), "box": (0, 0, 9, 9)}),
                (boids.Invalid, "U.0E01", {"text": "\u0e01"}),
                (boids.Invalid, "GIF", {"picture": b"GIF89a"}),
                (boids.OverLimit, "save that smaller", {"picture": bytes(3_000_000)})]:
            with self.assertRaisesRegex(kind, cause):
                self.session.place("zone", **given)
        self.assertEqual(self.session.step().tick, 1)

    def test_offsets_cross_only_the_edges_that_wrap(self):
        self.session.set({"world.edges": "bounce", "world.edges_x": "wrap"})
        state = self.session.set_boids([[590, 590]], [[0, 0]])
        self.assertIs(state.wraps, False)
        assert_array_equal(state.offsets((10, 10)), [[-20, 580]])


class Breaks(unittest.TestCase):
    def start(self, port=0):
        server = self.enterContext(subprocess.Popen(
            [SERVER, "--listen", f"127.0.0.1:{port}", "--scenario", "classic", "--data-dir",
             self.folder, "--log-level", "error"], stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        return server, int(server.stdout.readline().rpartition(b":")[2])

    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.server, self.port = self.start()

    def test_a_command_whose_answer_is_lost_applies_once(self):
        relay = Relay(self.port)
        with open(f"{self.folder}/admin.token") as file:
            link = f"127.0.0.1:{relay.listener.getsockname()[1]}#{file.read()}"
        with relay.listener, boids.connect(link) as one:
            before = one.reset()
            relay.loses_next = True
            one.spawn(7)
            relay.loses_next = True
            after = one.step(5)
            self.assertEqual((after.tick, len(after.id)), (5, len(before.id) + 7))
            self.assertFalse(relay.loses_next)

    def test_a_restart_loses_no_step_and_a_crash_that_does_is_an_exception(self):
        with boids.connect(f"127.0.0.1:{self.port}", patience=0.2) as session:
            session.reset()
            epoch = session.step(10).epoch
            self.server.terminate()
            self.server.wait()
            self.assertRaises(boids.ConnectionLost, session.state)
            server, _ = self.start(self.port)
            session.step()
            session.request(add_bookmark={"name": "a"})  # This waits for the disk.
            state = session.step(9)
            self.assertEqual((state.tick, state.epoch), (20, epoch))
            server.kill()
            server.wait()
            self.start(self.port)
            self.assertRaisesRegex(boids.Rewound, "back from tick 20", session.step)
            state = session.step()
            self.assertEqual((state.tick, state.epoch), (13, epoch + 1))

    def test_a_launched_server_ends_with_a_script_that_is_killed(self):
        code = "import boids; s = boids.launch('classic'); print(s.link, flush=True); input()"
        with subprocess.Popen([sys.executable, "-c", code], text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE,
                              env=os.environ | {"TMPDIR": self.folder}) as script:
            link = script.stdout.readline()
            boids.connect(link).close()
            script.send_signal(signal.SIGKILL)

        def is_gone():
            try:
                boids.connect(link, patience=0).close()
            except boids.BoidsError as failure:
                return isinstance(failure, boids.ConnectionLost)
        wait_until(is_gone)


class PrivateAuthority(unittest.TestCase):
    def test_one_made_by_plain_openssl_is_trusted_and_no_other_is(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run(["sh", "-ec", """
            key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
            for name in ours other; do
                openssl req -x509 $key -subj /CN=$name -keyout $name.key -out $name.pem
            done
            echo subjectAltName=DNS:localhost > names
            openssl req $key -subj /CN=server -keyout server.key | openssl x509 -req -CA ours.pem \\
                -CAkey ours.key -set_serial 1 -extfile names -out server.pem"""],
                       cwd=folder, check=True, capture_output=True)
        server = self.enterContext(subprocess.Popen(
            [SERVER, *"--listen 127.0.0.1:0 --scenario classic --log-level error --data-dir . "
             "--tls-cert server.pem --tls-key server.key".split()],
            cwd=folder, stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        port = int(server.stdout.readline().rpartition(b":")[2])

        def as_from_python_3_13(cafile, usual=ssl.create_default_context):
            context = usual(cafile=cafile)
            context.verify_flags |= ssl.VERIFY_X509_STRICT
            return context
        self.enterContext(mock.patch("ssl.create_default_context", as_from_python_3_13))
        with boids.connect(f"wss://localhost:{port}", ca=f"{folder}/ours.pem") as session:
            self.assertEqual(session.get("noise"), 0)
        for host, authority in [("localhost", "other"), ("127.0.0.1", "ours")]:
            with self.assertRaisesRegex(boids.ConnectionLost, "certificate verify failed"):
                boids.connect(f"wss://{host}:{port}", ca=f"{folder}/{authority}.pem")


if __name__ == "__main__":
    unittest.main()
