"""Neighbour lists, clusters, measures and tracks, against brute force and the programs."""
import io
import itertools
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

import boids

DATA = Path(__file__).parents[2] / "data"
COSTLY = ["neighbours", "correlation_length", "clusters"]


def all_pairs(position, wrap):
    """Offsets and distances. Nobody is near itself."""
    offset = position - position[:, None]
    offset -= wrap * np.round(offset / np.where(wrap > 0, wrap, 1))
    return offset, np.sqrt((offset ** 2).sum(axis=2)) + np.diag([np.inf] * len(position))


def plain_clusters(is_near):
    labels = np.arange(len(is_near))
    while ((lowest := np.where(is_near, labels, labels[:, None]).min(axis=1)) < labels).any():
        labels = lowest[lowest]
    _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[groups]


def layouts(random, size, axes):
    """Each has a radius that suits it. Those with ties have numbers that do not round."""
    even = random.random((size, axes))
    yield "even", even, 0.06 * (axes - 1)
    yield "everyone", even[:70], 0.8
    yield "clumps", even[random.integers(0, 6, size)] + random.normal(0, 0.01, even.shape), 0.02
    yield "lattice", random.integers(0, 16, even.shape) / 16, 0.125
    yield "piles", random.integers(0, 2, even.shape) / 4, 0.25
    yield "finer than floats", np.vstack([0.75 + even * 2e-7, even[:3]]), 2e-8
    yield "several laps", random.integers(-2 ** 21, 2 ** 21, even.shape) / 2 ** 20, 0.3


class Lists(unittest.TestCase):
    def compare(self, position, radius, wrap, counts):
        offset, distance = all_pairs(position, wrap)
        order = np.argsort(distance, axis=1, kind="stable")
        ranked = np.take_along_axis(distance, order, axis=1)
        near = boids.neighbours(position, radius, wrap=wrap)
        assert_array_equal(near.count, (ranked < radius).sum(axis=1))
        assert_array_equal(near.index, order[ranked < radius])
        assert_array_equal(near.distance, ranked[ranked < radius])
        # Half a lap is as short one way as the other.
        is_clear = abs(near.offset) != wrap / 2
        assert_array_equal(near.offset[is_clear], offset[near.row, near.index][is_clear])
        assert_allclose(near.sum(near.distance), np.where(ranked < radius, ranked, 0).sum(axis=1))
        for count, limit in zip(counts, [np.inf, radius]):
            nearest = boids.neighbours(position, limit, count=count, wrap=wrap)
            assert_array_equal(nearest.index, np.where(ranked < limit, order, -1)[:, :count])
            assert_array_equal(nearest.distance,
                               np.where(ranked < limit, ranked, np.inf)[:, :count])
            assert_allclose(np.linalg.norm(nearest.offset, axis=2),
                            np.where(ranked < limit, ranked, np.nan)[:, :count])
        assert_array_equal(boids.clusters(position, radius, wrap=wrap),
                           plain_clusters(distance < radius))

    def test_are_those_of_all_pairs_to_the_last_bit(self):
        random = np.random.default_rng(1)
        for wrap in [(0, 0), (1, 1), (0, 0, 0), (1, 0, 1)]:
            for name, position, radius in layouts(random, 300, len(wrap)):
                unit = 2.0 ** random.integers(-100, 100)
                with self.subTest(name, wrap=wrap):
                    self.compare(np.asfortranarray(position * unit), radius * unit,
                                 np.array(wrap) * unit, random.choice([1, 7, 31, 32], 2))

    def test_a_state_brings_its_wrapped_edges(self):
        with boids.launch("classic", seed=1, parameters={
                "count": 1000, "measure.radius": 40, "spawn.radius": 2000}) as session:
            state = session.step(2)
            measures = session.measures("neighbours", "clusters")
        self.assertEqual(boids.neighbours(state, 40).count.mean(), measures["neighbours"])
        self.assertEqual(boids.clusters(state, 40).max() + 1, measures["clusters"])
        self.assertGreater(boids.clusters(state.position, 40).max() + 1, measures["clusters"])
        found = boids.measure(state, "neighbours", "clusters", radius=40, cell=30)
        for name in measures.keys() - {"kills"}:
            self.assertAlmostEqual(found[name], measures[name], 4, name)

    def test_a_crowd_is_answered_or_refused_without_all_its_pairs(self):
        pile = np.zeros((200_000, 2))
        assert_array_equal(boids.neighbours(pile, count=2).index[[0, 1, -1]],
                           [[1, 2], [0, 2], [0, 1]])
        self.assertFalse(boids.clusters(pile, 1e-320).any())
        self.assertRaisesRegex(boids.OverLimit, "pairs", boids.neighbours, pile, 1)

    def test_odd_values_give_an_answer_or_an_error(self):
        values = [0, 5e-324, 1e-150, 1, 1e100]
        for x, y, wrap, radius in itertools.product(values, values, values, [0, 1e-9, np.inf]):
            position = [[x, 0], [0, y], [x, -y], [x, -y]]
            nearest = boids.neighbours(position, radius, count=5, wrap=wrap)
            near = boids.neighbours(position, radius, wrap=wrap)
            assert_array_equal(near.index, nearest.index[nearest.index >= 0])
            labels = boids.clusters(position, radius, wrap=wrap)
            assert_array_equal(labels[near.row], labels[near.index])
            self.assertEqual(labels[2] == labels[3], radius > 0)
        none = np.empty((0, 3))
        self.assertEqual(boids.neighbours(none, 1).sum(none).shape, (0, 3))
        self.assertEqual(boids.neighbours(none, count=2).offset.shape, (0, 2, 3))
        self.assertEqual(boids.clusters(none, 1).shape, (0,))
        for call, bad in itertools.product([boids.neighbours, boids.clusters], [np.nan, 1e300]):
            self.assertRaisesRegex(boids.Invalid, "row 1", call, [[0, 0], [1, bad]], 1)
            self.assertRaisesRegex(ValueError, "wrap", call, [[0, 0]], 1, wrap=bad)
            self.assertRaisesRegex(ValueError, "radius", call, [[0, 0]], -bad)
            self.assertRaisesRegex(ValueError, "shape", call, [0, 0], 1)
        self.assertRaises(boids.OverLimit, boids.neighbours, none, count=33)


class Measures(unittest.TestCase):
    def test_of_tracks_are_those_of_the_program(self):
        for name in ["long.csv", "wide.txt", "3d.csv"]:
            path = DATA / f"tracks-{name}"
            with self.assertWarnsRegex(boids.BoidsWarning, "positions in"):
                tracks = boids.read_tracks(path)
            printed = subprocess.run(
                [os.environ["BOIDS_SERVER"], "measure", path, "--out", "-",
                 *(f"--add-measure={each}" for each in COSTLY)], capture_output=True).stdout
            expected = pd.read_csv(io.BytesIO(printed))
            found = pd.DataFrame(tracks.measures(*COSTLY))
            self.assertEqual(list(found), [*expected, "measure.cell", "measure.radius"])
            assert_array_equal(np.char.mod("%.6g", found[list(expected)].to_numpy()),
                               np.char.mod("%.6g", expected.to_numpy()))

    def test_of_a_stack_leave_out_gaps_and_go_by_species(self):
        position = np.array([[[0.5, 1], [9.5, 1], [5, 5]], [[0, 0], [np.nan, 0], [3, 4]]])
        velocity = np.array([[[2, 0], [2, 0], [-2, 0]], [[0, 1], [0, 9], [np.nan, 0]]])
        found = boids.measure(position, velocity, "clusters", species=["a", "a", "b"],
                              wrap=(10, 0), radius=2)
        for name, values in {"boids": [3, 2], "clusters": [2, 2], "population_a": [2, 1],
                             "polarization": [1 / 3, 1], "mean_speed": [2, 1],
                             "species_polarization_b": [1, np.nan]}.items():
            assert_allclose(found[name], values, 1e-6, err_msg=name)
        self.assertEqual(boids.measure(position[1])["nearest_distance"], 5)
        self.assertEqual(boids.measure(np.empty((0, 2)), *COSTLY)["clusters"], 0)
        self.assertRaisesRegex(boids.Invalid, "row 0", boids.measure, [[np.inf, 0]])
        self.assertRaisesRegex(boids.NotFound, "clusters", boids.measure, position, "groups")
        for flags in [True, [True, False]]:
            self.assertRaisesRegex(ValueError, "must be a length", boids.measure, position,
                                   wrap=flags)
        self.assertRaisesRegex(TypeError, r"state\(\)", boids.measure, boids.World("classic"))
        self.assertRaisesRegex(TypeError, "names of files", boids.read_tracks, pd.DataFrame())

    def test_the_reader_takes_the_flags_for_tracks(self):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore", boids.BoidsWarning)
            paths = [Path(folder, name) for name in "ab"]
            for path, xs in zip(paths, [(7, 9, 3), (5, -1, 5)]):
                path.write_text('"when, s",head_x,head_y,tail_x,tail_y\n' + "".join(
                    f"{time},1,1,{x},{min(x, 2)}\n" for time, x in enumerate(xs)))
            tracks = boids.read_tracks(paths, columns={"time": "when, s"}, part="tail", missing=-1,
                                       velocity="central", wrap=(10, 0))
            self.assertRaisesRegex(boids.Refused, "absent", boids.read_tracks, folder + "/absent")
        assert_array_equal(tracks.velocity[tracks.rows(1)], [[3, 0]])
        self.assertEqual(tracks.to_dataframe().iloc[-2].to_dict(), {
            "time": 2, "id": 0, "x": 3, "y": 2, "vx": 4, "vy": 0, "species": "boid"})


if __name__ == "__main__":
    unittest.main()
