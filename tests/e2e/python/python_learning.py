"""The environments, in this process and on a real server. python_test.cpp runs each class."""
import copy
import unittest
import warnings

import numpy as np
from numpy.testing import assert_allclose, assert_equal

import boids

SHORT = {"game.seconds": 1}


def frames_of(velocity):
    """For each row: ahead, right and, with depth, up."""
    ahead = velocity / np.linalg.norm(velocity, axis=1, keepdims=True)
    right = np.zeros_like(ahead)
    right[:, 0], right[:, 1] = -ahead[:, 1], ahead[:, 0]
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    return np.stack([ahead, right, np.cross(ahead, right)] if ahead.shape[1] == 3 else
                    [ahead, right], axis=1)


def expected_row(state, row, top_speed, sight, nearest):
    """By brute force, for a boid that sees one other."""
    at, frame = state.position[row], frames_of(state.velocity[[row]])[0]

    def seen(positions, velocities, kin, count):
        ways = positions - at
        ways -= state.size * state.wrapped_axes * np.round(ways / state.size)
        distances = np.linalg.norm(ways, axis=1)
        order = [i for i in np.argsort(distances) if 0 < distances[i] < sight][:count]
        rows = np.zeros((count, 1 + 2 * len(at)))
        rows[:len(order)] = np.column_stack([kin[order], ways[order] @ frame.T / sight,
                                             velocities[order] @ frame.T / top_speed])
        return rows.ravel()

    hunters = state.predators.values()
    return np.concatenate([
        [np.linalg.norm(state.velocity[row]) / top_speed], frame[0],
        frame @ (state.size / 2 - at) * 2 / state.size.max(),
        [values[row] for values in state.variables.values()],
        seen(state.position, state.velocity, np.where(state.species == state.species[row], 1, -1),
             nearest),
        seen(np.array([each.position for each in hunters]),
             np.array([each.velocity for each in hunters]), -np.ones(len(hunters)), 1)])


class Environments(unittest.TestCase):
    def test_boids_see_what_brute_force_finds_and_their_actions_are_pushes(self):
        random = np.random.default_rng(1)
        for scenario, depth, nearest in [("two-species", 0, 8), ("classic", 300, 17),
                                         ("margins", 0, 32), ("classic", 0, 0)]:
            world = boids.World(scenario, seed=7, parameters={
                "count": 70, "world.depth": depth, "predator.count": 3, "predator.kill_range": 0,
                "max_speed": 4, "formula.start": "fed = id", "formula.update": "fed = fed + 1"})
            world.step(5)
            species = world.state().species_names[-1]
            env = boids.Env(world, species=species, nearest=nearest, sight=170, force=0.25,
                            reward="fed", ticks=2)
            env.reset(seed=7), world.reset()
            for _ in range(4):
                before = env.state()
                own = np.flatnonzero(before.species == len(before.species_names) - 1)
                action = random.uniform(-2, 2, (len(own), len(before.size)))
                seen, reward, *_, info = env.step(action)
                frames = frames_of(before.velocity[own])
                pushes = np.einsum("ap,apx->ax", action.clip(-1, 1), frames)
                state = env.state()
                assert_allclose(world.step(2, pushes=pushes / 4, ids=before.id[own]).position,
                                state.position, atol=0.02)
                assert_allclose(seen, [expected_row(state, row, 4, 170, nearest) for row in own],
                                atol=1e-4)
                assert_equal(info["rewards"], state.variables["fed"][own])
                self.assertAlmostEqual(reward, info["rewards"].mean(), 3)
            self.assertEqual(len(env.features), seen.shape[1])

    def test_a_creatures_rewards_add_up_to_its_teams_score(self):
        world = boids.World("sheepdogs", parameters={"game.seconds": 4})
        world.move("zone", "west", (900, 600), radius=400)
        env = boids.Env(world, agents=2)
        seen, _ = env.reset(seed=1)
        self.assertEqual((seen.shape, env.state().tick), ((2, 50), 180))
        total = 0
        for step in range(1, 81):
            _, _, is_over, is_cut_off, info = env.step([[1, 0], [1, 0.2]])
            total += info["rewards"]
            self.assertEqual((is_over, is_cut_off), (step == 80, False))
        assert_equal(total, [env.state().measures[f"score_{team}"] for team in (1, 2)])
        self.assertGreater(total.max(), 0)

    def test_the_dead_are_told_and_the_newborn_take_their_places(self):
        for replaces in [False, True]:
            env = boids.Env("classic", species="boid", ticks=1, steps=30, parameters={
                "count": 10, "formula.death": "tick == id + 3 and id < 10",
                "formula.start": "me = id", "lifetime.replace": replaces})
            seen, info = env.reset()
            me = env.features.index("me")
            assert_equal(seen[:, me], range(10))
            deaths, is_over, is_cut_off = [], False, False
            while not (is_over or is_cut_off):
                seen, _, is_over, is_cut_off, info = env.step(np.zeros((10, 2)))
                deaths += np.flatnonzero(info["died"]).tolist()
                assert_equal(np.sort(seen[info["alive"], me]), env.state().id)
                assert_equal(info["rewards"], info["alive"] & ~info["died"])
                self.assertFalse(seen[~info["alive"]].any())
            self.assertEqual(deaths, list(range(10)))
            self.assertEqual((is_over, is_cut_off), (not replaces, replaces))

    def test_a_vector_is_its_single_environments_on_any_number_of_threads(self):
        actions = np.random.default_rng(2).uniform(-1, 1, (25, 3, 2))
        for threads in [1, 2, 5]:
            vector = boids.VectorEnv("hawks", 3, parameters=SHORT, threads=threads)
            singles = [boids.Env("hawks", parameters=SHORT, threads=1) for _ in range(3)]
            assert_equal(vector.reset(seed=5)[0],
                         [each.reset(seed=5 + i)[0] for i, each in enumerate(singles)])
            for step, action in enumerate(actions):
                expected = [(each.reset()[0], 0, False, False) if step == 20 else
                            each.step(action[i])[:4] for i, each in enumerate(singles)]
                for got, wanted in zip(vector.step(action), zip(*expected)):
                    assert_equal(got, wanted)
            self.assertEqual(vector.state(2).hash, singles[2].state().hash)

    def test_environments_with_seeds_in_a_row_never_replay_each_others_episodes(self):
        starts = set()
        for seed in range(4):
            env = boids.Env("classic", species="boid")
            starts |= {env.reset(seed=first)[0].tobytes() for first in [seed, None, None, None]}
        self.assertEqual(len(starts), 16)

    def test_the_usual_force_turns_a_flock_of_any_model(self):
        for scenario in ["classic", "mill", "couzin", "vicsek"]:
            env = boids.Env(scenario, species=boids.World(scenario).state().species_names[0])
            seen, _ = env.reset(seed=1)
            for _ in range(200):
                heading = seen[:, 1:3]
                turn = np.zeros((len(seen), len(env.state().size)))
                turn[:, :2] = heading * (1, -1)  # Along x.
                seen = env.step(turn)[0]
            self.assertGreater(seen[:, 1].mean(), 0.5, scenario)

    def test_bad_input_is_refused_by_name_and_changes_nothing(self):
        for options, text in [({"scenario": "classic"}, "no creatures"),
                              ({"nearest": 33}, "nearest"),
                              ({"species": "bird"}, "birds"), ({"reward": "fat"}, "swift"),
                              ({"species": "birds", "reward": "score"}, "only a game's creatures"),
                              ({"num_envs": 10 ** 6}, "limit"), ({"num_envs": 0}, "at least 1"),
                              ({"sight": np.inf}, "sight"), ({"agents": 501}, "500 players"),
                              ({"species": "birds", "agents": 10 ** 6, "num_envs": 9}, "limit")]:
            with self.assertRaisesRegex(boids.Refused, text):
                boids.VectorEnv(**options)
        self.assertRaisesRegex(TypeError, "no option seed", boids.Env, seed=1)
        self.assertRaisesRegex(TypeError, "are names", boids.Env, reward=len)
        for link in ["ws://host/#secret", "host:7986/main#secret", "host#secret"]:
            self.assertRaisesRegex(ValueError, r"^[^#]*connect\(\)$", boids.Env, link)
        env = boids.Env("hawks")
        self.assertRaisesRegex(TypeError, "same seed", copy.deepcopy, env)
        self.assertRaisesRegex(boids.Invalid, "reset", env.step, (0, 0))
        env.reset()
        self.assertRaisesRegex(boids.Invalid, "NaN", env.step, (np.nan, 0))
        self.assertRaisesRegex(ValueError, r"shape \(2,\)", env.step, (0, 0, 0))
        self.assertEqual(env.state().tick, 180)


def chase(seen, features):
    return 99 * seen[..., [features.index("boid1_ahead"), features.index("boid1_right")]]


class Live(unittest.TestCase):
    def setUp(self):
        self.host = self.enterContext(boids.launch("hawks", parameters={"game.seconds": 5}))
        self.host.request(configure={"speed": 4})
        self.host.resume()
        warnings.filterwarnings("ignore", "only this machine")

    def guest(self, role):
        made = self.host.request(create_token={"kind": "KIND_INVITE", "role": role})
        invite = made.tokens.tokens[0]
        link = self.host.link.partition("#")[0]
        return self.enterContext(boids.connect(link, token=invite.secret, name="Robo"))

    def test_a_guests_policy_plays_a_round_and_its_rewards_are_its_score(self):
        env = self.enterContext(boids.Env(self.guest("ROLE_PLAY")))
        self.assertEqual(env.features, boids.Env("hawks").features)
        seen, _ = env.reset()
        self.host.start_round()
        total, is_over = 0, False
        while not is_over:
            seen, reward, is_over, _, _ = env.step(chase(seen, env.features))
            total += reward
        game = self.host.game()
        people = [(each.name, each.score) for each in game.scores if not each.bot]
        self.assertEqual((game.phase, people), ("results", [("Robo", total)]))
        self.assertGreater(total, 0)

    def test_it_sees_on_a_server_what_it_sees_in_this_process(self):
        rules = {"count": 200, "predator.count": 2}
        self.host.reset("two-species", seed=3, parameters=rules)
        species = self.host.state().species_names[1]
        local = boids.Env("two-species", species=species, parameters=rules)
        with boids.Env(self.host, species=species) as live:
            assert_equal(live.reset(), local.reset(seed=3))

    def test_an_admins_policy_steers_a_species_while_the_world_runs(self):
        self.host.reset("classic")
        self.host.resume()
        with boids.Env(self.host, species="boid", force=2, steps=15) as env:
            seen, _ = env.reset()
            is_cut_off = False
            while not is_cut_off:
                seen, _, _, is_cut_off, _ = env.step(seen[:, 1:3] * (1, -1))  # Along x.
            self.assertGreater(seen[:, 1].mean(), 0.9)

    def test_others_are_refused(self):
        self.assertRaisesRegex(boids.Forbidden, "admins", boids.Env, self.guest("ROLE_PLAY"),
                               species="birds")
        self.assertRaisesRegex(boids.Forbidden, "watching", boids.Env, self.guest("ROLE_WATCH"))


class Gymnasium(unittest.TestCase):
    def test_check_env_passes_with_no_warning(self):
        import gymnasium
        from gymnasium.utils.env_checker import check_env
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error")
        for options in [{}, {"scenario": "sheepdogs", "agents": 3},
                        {"scenario": "couzin", "species": "boid", "parameters": {"count": 30}}]:
            check_env(gymnasium.make("boids.environments:Boids-v0", **options).unwrapped)

    def test_the_vector_takes_gymnasiums_wrappers(self):
        import gymnasium
        vector = gymnasium.make_vec("boids.environments:Boids-v0", 4, parameters=SHORT)
        self.assertIsInstance(vector, boids.VectorEnv)
        vector = gymnasium.wrappers.vector.RecordEpisodeStatistics(vector)
        self.assertIn(vector.reset(seed=1)[0], vector.observation_space)
        for _ in range(20):
            info = vector.step(vector.action_space.sample())[-1]
        assert_equal(info["episode"]["l"], [20] * 4)


if __name__ == "__main__":
    unittest.main()
