"""Each row of a sweep is what NumPy makes of `simulate --measures` for that run."""
import csv
import json
import os
import subprocess
import tempfile
import unittest

import numpy as np

STATISTICS = {"": np.mean, "_sd": np.std, "_min": np.min, "_max": np.max,
              "_binder": lambda m: 1 - np.mean(m ** 4) / (3 * np.mean(m ** 2) ** 2)}
ALL = "".join(f" --add-statistic {name}" for name in "sd binder min max last".split())


def server(flags, design=None):
    return subprocess.run([os.environ["BOIDS_SERVER"], *flags.split()], input=design, text=True,
                          check=True, capture_output=True)


def rows_of(finished):
    return list(csv.DictReader(finished.stdout.splitlines()))


class Sweeps(unittest.TestCase):
    def check(self, world, design, ticks, burn_in=None, until=None, more=""):
        """Sweeps, compares each row with a run of its own, and returns the rows."""
        flags = f"sweep {world} --design - --seeds 8:9 --ticks {ticks} --out - {ALL} {more}"
        flags += "" if burn_in is None else f" --burn-in {burn_in}"
        flags += "" if until is None else " --until {}{}{}".format(*until)
        rows = rows_of(server(flags, design))
        for row in rows:
            keys = list(row)[:list(row).index("seed")]
            run = f"simulate {world} --seed {row['seed']} --measures - --json"
            run += "".join(f" --set {key}={row[key]}" for key in keys)
            last = int(row.get("stop_tick", ticks))
            alone = server(f"{run} --ticks {last}")
            self.assertEqual(json.loads(alone.stderr.splitlines()[-1])["state_hash"],
                             row["state_hash"])
            lines = rows_of(alone)
            table = {name: np.array([float(line[name] or "nan") for line in lines])
                     for name in lines[0]}
            tick = table["tick"]
            if until:
                name, sign, bound = until
                holds = table[name] > bound if sign == ">" else table[name] < bound
                met = tick[holds & (tick > (-1 if burn_in is None else burn_in))].tolist()
                self.assertEqual((met, last), ([last], last) if row["condition_met"] == "1"
                                 else ([], ticks))
            counts = (tick > (last // 2 if burn_in is None else burn_in)) | (tick == last)
            for name in list(table)[4:]:
                self.compare(row, name, table[name][counts])
        return rows

    def compare(self, row, name, values):
        known = values[~np.isnan(values)]
        with np.errstate(invalid="ignore"):
            wanted = {ending: of(known) if len(known) else np.nan
                      for ending, of in STATISTICS.items()}
        wanted["_last"] = values[-1]
        if name.startswith(("score_", "won_")):
            wanted[""] = values[-1]
        for ending, value in wanted.items():
            # simulate writes six digits.
            np.testing.assert_allclose(float(row[name + ending] or "nan"), value, err_msg=name,
                                       atol=1e-5 * max([1, *known]))

    def test_a_design_is_crossed_with_varied_values_and_seeds(self):
        rows = self.check("--scenario vicsek --every 3", "count,world.width\n20,2\n40,4", 41,
                          burn_in=6, more="--vary noise=1,4")
        self.assertEqual([" ".join(list(row.values())[:4]) for row in rows],
                         [f"{size} {noise} {seed}" for size in ("20 2", "40 4")
                          for noise in (1, 4) for seed in (8, 9)])

    def test_a_run_stops_at_the_first_measured_tick_that_meets_the_condition(self):
        for burn_in in (None, 30):
            rows = self.check("--scenario vicsek --every 2", "noise\n0.5\n6", 99, burn_in,
                              ("polarization", ">", 0.3))
            self.assertEqual([row["condition_met"] for row in rows], list("1100"))

    def test_ticks_with_no_value_are_left_out_and_meet_no_condition(self):
        rows = self.check("--scenario vicsek --at 15:count=0", "count\n0\n30", 20, 4,
                          ("mean_speed", "<", 0.01))
        self.assertEqual([(bool(row["milling_sd"]), row["milling_last"]) for row in rows],
                         [(False, "")] * 2 + [(True, "")] * 2)

    def test_seeds_that_share_a_starting_file_draw_their_own_noise(self):
        with tempfile.TemporaryDirectory() as folder:
            server(f"simulate --scenario vicsek --set count=50 --ticks 5 --out {folder}/a.csv")
            rows = self.check(f"--scenario vicsek --from {folder}/a.csv",
                              "noise,formula.start\n2,\n3,a=position.x", 0)
            self.assertEqual(len({row["polarization"] for row in rows}), 1)
            rows = self.check(f"--scenario vicsek --from {folder}/a.csv", "noise\n2", 9)
        self.assertGreater(abs(float(rows[0]["milling"]) - float(rows[1]["milling"])), 1e-3)

    def test_a_game_stops_on_a_score(self):
        rows = self.check("--scenario hawks --every 20", "game.bots\n1\n2", 2000,
                          until=("score_1", ">", 0))
        self.assertEqual([(row["condition_met"], bool(row["score_2"])) for row in rows],
                         [("1", False)] * 2 + [("1", True)] * 2)


if __name__ == "__main__":
    unittest.main()
