"""The package boids runs a round on a real server."""
import csv
import unittest

import boids


class Games(unittest.TestCase):
    def test_a_round_of_bots_is_won_by_the_team_whose_zone_has_the_boids(self):
        with boids.launch("classic") as session:
            self.assertRaisesRegex(boids.NotFound, "no game", session.game)
            session.set({"game.seconds": 60, "game.creature": "dog", "game.score": "in_zone",
                         "game.teams": 2, "game.bots": 4})
            session.place("zone", (300, 300), radius=900, name="pen", team=1)
            session.move("zone", "pen", team=2)
            session.place("zone", (0, 0), radius=0.01, name="speck", team=1)
            session.start_round()
            state = session.step(200)
            self.assertEqual(session.game().phase, "playing")
            self.assertEqual((state.measures["score_1"], state.measures["score_2"]),
                             (0, len(state.id)))
            session.stop_round()
            game = session.game()
            self.assertEqual((game.phase, game.round), ("results", 1))
            self.assertEqual([(each.team, each.bot) for each in game.scores],
                             [(2, True), (2, True), (1, True), (1, True)])
            self.assertEqual(game.winners, [each.name for each in game.scores[:2]])
            self.assertEqual(session.measures()["won_2"], 1)
            self.assertEqual(len(list(csv.DictReader(game.csv.splitlines()))), 4)


if __name__ == "__main__":
    unittest.main()
