"""What a notebook shows of a state and of a session."""
import html
import io
import os
import re
import subprocess
import time
import unittest
import urllib.request
from dataclasses import replace
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image

import boids
from boids.notebook import picture
from boids.v1.world_pb2 import ROLE_WATCH


def with_boids(state, position, velocity, species):
    return replace(state, id=np.arange(len(species), dtype=np.uint32),
                   position=np.float32(position), velocity=np.float32(velocity),
                   species=np.uint8(species), species_names=["a", "b"])


class Pictures(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with boids.launch("classic", parameters={"count": 0, "world.width": 640,
                                                 "world.height": 320}) as session:
            cls.empty = session.state()
            session.set({"world.depth": 100})
            session.place("predator", (100, 200, 10))
            session.place("leader", (500, 50, 90))
            cls.deep = session.state()

    def test_each_boid_has_its_place_its_heading_and_its_species(self):
        state = with_boids(self.empty, [[100, 200], [500, 50], [-900, 9]],
                           [[1, 0], [0, -2], [0, 0]], [0, 1, 0])
        image = picture(state)
        assert_array_equal(image[[200, 50], [100, 500]], [[0x56, 0xb4, 0xe9], [0xe6, 0x9f, 0]])
        is_drawn = (image != picture(self.empty)).any(axis=2)
        self.assertEqual(is_drawn.shape, (320, 640))
        # An arrow has its tip ahead, and a notch behind.
        assert_array_equal(is_drawn[200, [94, 106]], [False, True])
        assert_array_equal(is_drawn[[56, 43], 500], [False, True])
        self.assertLess(is_drawn.sum(), 200)
        assert_array_equal(Image.open(io.BytesIO(state._repr_png_())), image)

    def test_predators_and_leaders_show_in_a_world_with_depth_and_no_boids(self):
        assert_array_equal(picture(self.deep)[[200, 50], [100, 500]], [[255, 64, 72], [255] * 3])

    def test_a_million_boids_make_a_small_file_in_which_a_rare_species_shows(self):
        random = np.random.default_rng(1)
        position = random.uniform(0, 300, (1_000_000, 2))
        position[-1] = 500, 50
        state = with_boids(self.empty, position, random.normal(size=position.shape),
                           np.arange(len(position)) == len(position) - 1)
        file = state._repr_png_()
        self.assertLess(len(file), 400_000)
        self.assertEqual(Image.open(io.BytesIO(file)).getpixel((500, 50)), (0xe6, 0x9f, 0))

    def test_a_world_shows_as_its_state(self):
        world = boids.World("hunt", seed=1)
        self.assertEqual(world._repr_png_(), world.state()._repr_png_())


def address_in(shown, attribute):
    return html.unescape(re.search(f'{attribute}="([^"]*)"', shown)[1])


def framers(address, **headers):
    with urllib.request.urlopen(urllib.request.Request(
            address, headers={"Accept": "text/html", **headers})) as answer:
        return answer.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]


class LivePages(unittest.TestCase):
    def test_the_frame_has_only_a_key_that_watches_for_an_hour(self):
        with boids.launch("classic") as session:
            shown = session._repr_html_()
            self.assertNotIn(session.link.partition("#")[2], shown + repr(session))
            self.assertEqual(session._repr_html_(), shown)
            [key] = session.request(list_tokens={}).tokens.tokens
            self.assertEqual((key.kind, key.role, key.session), (key.KIND_KEY, ROLE_WATCH, "main"))
            self.assertAlmostEqual(key.expires, time.time() + 3600, delta=600)

            frame = address_in(shown, "src")
            self.assertIn("http://localhost:*", framers(frame))
            self.assertEqual(framers(frame.replace("?embed", "?embedded")), "'none'")
            self.assertEqual(framers(frame, Host="flock.example"), "'none'")

            with boids.connect(frame) as watcher:
                self.assertEqual(watcher.state().hash, session.state().hash)
                offered = watcher._repr_html_()
            self.assertNotIn(frame.partition("#")[2], offered)
            self.assertIn("Only an admin", offered)
        self.assertIn("has been closed", session._repr_html_())

    def test_a_server_that_others_reach_gives_a_link_and_the_reason(self):
        with (TemporaryDirectory() as folder, mock.patch.dict(os.environ, XDG_STATE_HOME=folder),
              subprocess.Popen([os.environ["BOIDS_SERVER"], "--listen", "127.0.0.1:0", "--scenario",
                                "classic", "--link-url", "wss://flock.example"], text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server):
            try:
                with boids.connect(server.stdout.readline().split()[-1]) as session:
                    shown = session._repr_html_()
                self.assertNotIn("<iframe", shown)
                self.assertIn("--allow-origin", shown)
                with boids.connect(address_in(shown, "href")) as watcher:
                    self.assertRaises(boids.Forbidden, watcher.spawn, 1)
            finally:
                server.terminate()


if __name__ == "__main__":
    unittest.main()
