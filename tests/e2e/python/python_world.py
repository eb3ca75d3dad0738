"""boids.World, against a real server. python_test.cpp runs each class."""
import copy
import dataclasses
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_equal

import boids

DATA = Path(__file__).parents[2] / "data"
HEAVY = {"count": 60_000, "formula.push": "sum(offset / (1 + distance), within=5000)"}


def fields_of(state):
    """Its epoch is left out, since a server has had other worlds before."""
    fields = dataclasses.asdict(state)
    del fields["epoch"]
    return fields, {name: getattr(value, "dtype", type(value)) for name, value in fields.items()}, \
        {name: type(value) for name, value in state.measures.items()}


def act(flock, scenario, parameters):
    """Uses every kind of action and edit, and yields what it gets."""
    random = np.random.default_rng(5)
    state = flock.reset(scenario, seed=4, parameters=parameters)
    axes = len(state.size)
    yield fields_of(state)
    hawk, leader = flock.place("predator", state.size / 3), flock.place("leader", state.size / 2)
    flock.place("zone", name="title", does="gather", text="HI")
    flock.set({"noise": 0.3}, over_ticks=9)
    for _ in range(6):
        state = flock.step(3, steer={hawk: random.normal(size=axes)},
                           cursors=[boids.Cursor(state.size / 4, leader=leader)],
                           pushes=random.normal(size=(len(state.id), axes)) / 9)
        yield fields_of(state)
    flock.remove_boids(state.id[::7])
    flock.change_boids(state.id[1:3], velocity=-state.velocity[1:3])
    yield flock.add_boids(state.position[:5], state.velocity[:5])
    flock.request(add_bookmark={"name": scenario})
    flock.spawn(20)
    flock.move("zone", "title", text="HO")
    yield flock.series(7, "neighbours", "clusters", every=3)
    flock.request(restore_bookmark={"name": scenario})
    yield fields_of(flock.step(2))
    yield fields_of(flock.set_boids(state.position[:50], state.velocity[:50]))
    yield repr(sorted(flock.parameters().items())), flock.measures("correlation_length")


class LikeASession(unittest.TestCase):
    def test_the_same_actions_give_the_same_states_and_hashes(self):
        session, world = self.enterContext(boids.launch("classic")), boids.World("classic")
        for case in [("classic", {"hunger.enabled": True}), ("ecosystem", {}), ("hawks", {}),
                     ("starlings", {"count": 500}), ("two-species", {"world.edges_x": "walls"})]:
            with self.subTest(case[0]):
                assert_equal(list(act(world, *case)), list(act(session, *case)))

    def test_it_has_every_method_of_a_session(self):
        methods = {name: inspect.signature(getattr(boids.Session, name))
                   for name in dir(boids.Session) if not name.startswith("_")}
        self.assertEqual({name: inspect.signature(getattr(boids.World, name)) for name in methods},
                         methods)

    def test_it_plays_a_round_as_fast_as_it_is_stepped(self):
        world = boids.World("hawks", parameters={"game.seconds": 5})
        world.start_round()
        self.assertEqual((world.state().tick, world.game().phase), (0, "countdown"))
        world.step(480)
        self.assertEqual(world.game().winners, [world.game().scores[0].name])

    def test_a_warning_comes_once(self):
        world = boids.World("classic", parameters={"formula.push": "velocity / 0"})
        with self.assertWarnsRegex(boids.BoidsWarning, "finite") as caught:
            world.step(), world.step(), world.measures(), world.state()
        self.assertEqual([each.filename for each in caught.warnings], [__file__])


class Copies(unittest.TestCase):
    def test_each_carries_on_as_the_original_does_and_apart_from_it(self):
        for scenario in ["ecosystem", "sheepdogs", "show", "alarm"]:
            world = boids.World(scenario, parameters={"count": 60})
            world.set({"noise": 0.4}, over_ticks=50)
            world.request(add_bookmark={"name": "start"})
            start, before = world.state().hash, world.step(20)
            twins = [world.copy(), copy.copy(world), copy.deepcopy(world),
                     pickle.loads(pickle.dumps(world))]
            after = fields_of(world.step(60))
            for twin in twins:
                self.assertEqual(twin.state().hash, before.hash)
                self.assertEqual(twin.state().epoch, before.epoch)
                assert_equal(fields_of(twin.step(60)), after)
                twin.request(restore_bookmark={"name": "start"})
                self.assertEqual(twin.state().hash, start)
            assert_equal(fields_of(pickle.loads(pickle.dumps(before))), fields_of(before))

    def test_a_state_stays_as_it_was(self):
        world = boids.World("classic")
        unread, read = world.step(), fields_of(world.state())
        world.step(5)
        world.reset("vicsek")
        assert_equal(fields_of(unread), read)

    def test_rows_are_in_the_order_of_ids_however_far_apart_those_are(self):
        world = boids.World("two-species", parameters={"formula.start": "own = id",
                                                       "lifetime.replace": False})
        for spawned in [1, 10, 30_000]:
            world.add_boids(np.ones((spawned, 2)), np.ones((spawned, 2)))
            ids = world.state().id
            world.remove_boids(ids[5:-5])
            state = world.step()
            assert_equal(state.id, np.delete(ids, np.s_[5:-5]))
            assert_equal(state.variables["own"], state.id)

    def test_a_pickle_of_format_3_opens(self):
        world = pickle.loads((DATA / "world-format-3.pickle").read_bytes())
        self.assertEqual((world.state().tick, world.state().hash), (200, "fc05773b2a21d5aa"))
        self.assertEqual(world.step().tick, 201)
        world.request(restore_bookmark={"name": "lobby"})
        self.assertEqual(world.game().phase, "lobby")

    def test_a_damaged_pickle_is_refused(self):
        saved = boids.World("classic").__getstate__()
        checkpoint, *rest = saved["_engine"]
        with self.assertRaisesRegex(boids.BoidsError, "cannot load"):
            object.__new__(boids.World).__setstate__(saved | {"_engine": (checkpoint[:-9], *rest)})


class Safety(unittest.TestCase):
    def test_no_argument_ends_the_interpreter_or_spoils_the_world(self):
        odd = [None, -1, 0, 2 ** 32, 2 ** 70, 1e39, np.nan, "", "\0", "\ud800", b"x", [], [[]], {},
               (np.nan, 0), (1e30, -1e30, 0), np.zeros((0, 2)), np.full((3, 3), np.inf), object(),
               {"count": np.nan}, {1: (np.inf, 0)}, {-1: (0, 0)}, [boids.Cursor((np.nan, 0))]]
        rows = np.ones((3, 2))
        usual = {"kind": "predator", "id": 1, "ids": [0, 1, 2], "position": rows, "velocity": rows,
                 "key": "count", "values": {"noise": 0}, "count": 1, "ticks": 1, "to": (5, 5)}
        start = boids.World("classic", parameters={"count": 3, "predator.count": 1}, threads=1)
        refusals = 0
        for name in (each for each in dir(boids.World) if not each.startswith("_")):
            keys = list(inspect.signature(getattr(start, name)).parameters)
            for key, value in ((key, value) for key in keys for value in odd):
                world = start.copy()
                try:
                    with warnings.catch_warnings():
                        warnings.simplefilter("ignore")
                        getattr(world, name)(**{each: usual[each] for each in keys if each in usual}
                                             | {key: value})
                except Exception:
                    refusals += 1
                    self.assertEqual(world.state().hash, start.state().hash, (name, key, value))
                self.assertTrue(np.isfinite(world.step().position).all())
        self.assertGreater(refusals, 1000)

    def test_ctrl_c_ends_a_long_step_or_a_long_tick_at_a_whole_tick(self):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for parameters in [{}, HEAVY]:
            world = boids.World("classic", parameters=parameters)
            twin = world.copy()
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            with self.assertRaises(KeyboardInterrupt):
                world.step(1_000_000)
            self.assertEqual(world.state().hash, twin.step(world.state().tick).hash)

    def test_other_threads_run_during_a_step_but_cannot_use_that_world(self):
        world = boids.World("classic")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        refusals = []

        def meddle():
            while not refusals:
                try:
                    time.sleep(0.05), world.state()
                except RuntimeError as refusal:
                    refusals.append(str(refusal))
            signal.setitimer(signal.ITIMER_REAL, 0.001)

        threading.Thread(target=meddle, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            while True:
                world.step(1_000_000)
        self.assertIn("another thread", refusals[0])

    def test_the_interpreter_exits_cleanly_while_daemon_threads_step(self):
        spoil_freed_memory = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"
        subprocess.run([sys.executable, "-c", """if True:
            # Exit handlers run in reverse, so the threads fly on for a while after the module's.
            import ctypes
            libc = ctypes.CDLL(None)
            libc.__cxa_atexit(libc.usleep, ctypes.c_void_p(200_000), None)

            import boids, threading, time
            def run(world, ticks):
                while True:
                    world.step(ticks).measures
            for ticks in [1, 10 ** 6, 10 ** 6, 10 ** 6]:
                world = boids.World("hawks")
                threading.Thread(target=run, args=[world, ticks], daemon=True).start()
                time.sleep(0.02)  # So that they do not all look for signals at once."""],
                       env={**os.environ, "GLIBC_TUNABLES": spoil_freed_memory}, check=True)

    def test_what_needs_a_server_says_so(self):
        with self.assertRaisesRegex(boids.Forbidden, "create_token needs a server"):
            boids.World("classic").request(create_token={})


if __name__ == "__main__":
    unittest.main()
