// Sweeps, and runs that say what made them, through the real programs.
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "server/scenario/builtin.hpp"
#include "tests/e2e/offline.hpp"
#include "tests/support/manual.hpp"

namespace boids::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

const Words small_sweep{"sweep",  "--scenario",    "two-species", "--set",       "predator.count=1",
                        "--vary", "noise=0:0.3:4", "--vary",      "count=20,30", "--seeds",
                        "2",      "--ticks",       "21"};

TEST(Sweep, EachRowIsWhatSimulateGivesForThatRun) {
  for (const std::string every : {"1", "4"}) {
    const Words common{"--every", every, "--add-measure", "neighbours", "--at", "5:max_speed=3"};
    const Finished swept = offline(small_sweep + common + Words{"--out", "-"});
    EXPECT_THAT(swept.out, StartsWith("noise,count,seed,kills,polarization,")) << swept.err;
    const auto rows = csv_rows(swept.out);
    ASSERT_EQ(rows.size(), 16);
    EXPECT_EQ(rows[6].at("noise") + " " + rows[6].at("count") + " " + rows[6].at("seed"),
              "0.1 30 1");
    for (const CsvRow& row : {rows[0], rows[6], rows[15]}) {
      const json alone = summary_of(
          common + Words{"--scenario", "two-species", "--set", "predator.count=1", "--set",
                         "noise=" + row.at("noise"), "--set", "count=" + row.at("count"), "--seed",
                         row.at("seed"), "--ticks", "21", "--measures", "/dev/null"});
      EXPECT_EQ(alone["state_hash"], row.at("state_hash"));
      EXPECT_EQ(alone["means"].size() + 4, row.size());
      for (const auto& [name, mean] : alone["means"].items())
        EXPECT_EQ(mean, std::stod(row.at(name))) << name;
      EXPECT_TRUE(every != "1" || alone["means"]["milling"] == alone["milling"]);
    }
  }
}

TEST(Sweep, TheTableDoesNotDependOnThreadsOrShards) {
  const std::string whole = offline(small_sweep + Words{"--out", "-", "--threads", "1"}).out;
  EXPECT_EQ(offline(small_sweep + Words{"--out", "-", "--threads", "5"}).out, whole);
  std::vector<CsvRow> shared;
  for (const std::string shard : {"1/3", "2/3", "3/3"})
    std::ranges::copy(csv_rows(offline(small_sweep + Words{"--out", "-", "--shard", shard}).out),
                      std::back_inserter(shared));
  for (CsvRow& row : shared) row.erase("check");
  EXPECT_THAT(shared, testing::UnorderedElementsAreArray(csv_rows(whole)));
}

TEST(Sweep, JoinsItsShardsOnlyIfTheyHoldEachRunOnce) {
  const Sandbox files;
  const auto do_shard = [&](const std::string& part, const std::string& of) {
    offline(small_sweep + Words{"--shard", part + "/" + of, "--out", files.path("{}.csv.gz")});
  };
  const Words join = small_sweep + Words{"--join", files.path("{}.csv.gz"), "--out", "-"};
  do_shard("1", "3");
  do_shard("2", "2");
  expect_failure(offline(join), 1, "2.csv.gz:3: an earlier part has this run too");
  do_shard("2", "3");
  expect_failure(offline(join), 1, "the parts lack 5 runs; either");
  do_shard("3", "3");
  EXPECT_EQ(offline(join).out, offline(small_sweep + Words{"--out", "-"}).out);
  expect_failure(offline(join + Words{"--out", files.path("2.csv.gz")}), 1, "would replace");
  std::filesystem::copy(files.path("1.csv.gz"), files.path("4.csv.gz"));
  expect_failure(offline(join), 1, "4.csv.gz:2: an earlier part has this run too");
  std::string edited = run({"gzip", "-dc", files.path("3.csv.gz")}).out;
  edited[edited.find(",1,") + 3] ^= 1;
  files.write("3.csv.gz", edited);
  expect_failure(offline(join), 1, "3.csv.gz:2: this row is damaged");
  files.write("3.csv.gz.partial", "");
  expect_failure(offline(join), 1, "3.csv.gz is not finished");
}

TEST(Sweep, JoinsNoPartOfAnotherSweepWhateverDiffers) {
  const Sandbox files;
  const Words sweep{"sweep",
                    "--scenario",
                    files.write("a.toml", "noise = 1"),
                    "--ticks",
                    "4",
                    "--design",
                    files.write("design.csv", "max_speed\n1\n2"),
                    "--from",
                    files.write("boids.csv", "x,y,vx,vy\n1,2,1,0"),
                    "--out",
                    "-"};
  files.write("1.csv", offline(sweep + Words{"--shard", "1/2"}).out);
  files.write("2.csv", offline(sweep + Words{"--shard", "2/2"}).out);
  const Words join = sweep + Words{"--join", files.path("{}.csv")};
  const std::string same_design = files.write("excel.csv", "max_speed;\r\n1,0;\r\n2,0;\r\n");
  EXPECT_EQ(csv_rows(offline(join + Words{"--design", same_design}).out).size(), 2);
  for (const Words& other :
       {Words{"--set", "noise=2"}, Words{"--ticks", "5"}, Words{"--every", "2"},
        Words{"--at", "2:noise=0"}, Words{"--seeds", "2:2"}, Words{"--burn-in", "1"},
        Words{"--add-statistic", "sd"}})
    expect_failure(offline(join + other), 1, "1.csv is of another sweep");
  for (const auto& [name, other] : {std::pair("a.toml", "noise = 2"),
                                    {"design.csv", "max_speed\n1\n3"},
                                    {"boids.csv", "x,y,vx,vy\n1,3,1,0"}}) {
    const std::string before = content_of(files.path(name));
    files.write(name, other);
    expect_failure(offline(join), 1, "1.csv is of another sweep");
    files.write(name, before);
  }
}

TEST(Sweep, ItsStatisticsAndStopsAreThoseThatNumPyFinds) {
  EXPECT_THAT(run_python("tests/e2e/python/numpy_sweeps.py", {}).err, testing::EndsWith("\nOK\n"));
}

TEST(Sweep, ADesignReadsAsPeopleSaveItOrSaysWhyNot) {
  const Sandbox files;
  const auto sweep = [&](const std::string& design, const Words& more = {}) {
    return offline(Words{"sweep", "--scenario", "vicsek", "--ticks", "1", "--out", "-", "--design",
                         files.write("a.csv", design)} +
                   more);
  };
  const std::string clean = sweep("count,noise,seed\n5,0.5,7\n6,1,3\n").out;
  EXPECT_THAT(clean, testing::ContainsRegex("^count,noise,seed,kills.*\n5,0.5,7,.*\n6,1,3,"));
  EXPECT_EQ(sweep("\xef\xbb\xbf"
                  "count;noise;seed\r\n5;0,5;7\r\n;;\r\n6;1;3")
                .out,
            clean);
  EXPECT_EQ(sweep("\"\",\"count\",\"noise\",seed\n\"1\",5.0,0.5,7.0\n\"2\",6,1.0,3\n").out, clean);
  expect_failure(sweep("count,noise\n5,1\n6,99"), 1, "a.csv:3: noise must be");
  expect_failure(sweep("count,noise\n5,1\n6,0,5"), 1, "a.csv:3: this row has 3 values");
  expect_failure(sweep("count\n5\n5.0"), 1, "a.csv:3: line 2 has the same values");
  expect_failure(sweep("count;noise\n1.000;1"), 1, "could be a fraction or thousands");
  expect_failure(sweep("count\n"), 1, "has no rows");
  expect_failure(sweep("count\n5", {"--vary", "count=1,2"}), 1, "--vary cannot name it too");
  expect_failure(sweep("count\n5", {"--from", "-"}), 1, "cannot vary count");
  expect_failure(sweep("count\n5", {"--out", files.path("a.csv")}), 1, "would replace");
}

TEST(Sweep, TheManualsSlurmRecipeGivesEachRunOnceWhenTasksAreSentAgain) {
  const Sandbox files;
  for (const Page::Block& block : Page(source_path("docs/sweeps.md")).blocks) {
    if (block.text.find("#SBATCH") != std::string::npos) files.write("task", block.text);
    if (block.text.find("--join") != std::string::npos) files.write("join", block.text);
  }
  const Finished finished = run({"bash", "-ec", R"(cd "$1"
      boids-server() { "$0" "$@" --ticks 1 --seeds 2; }
      sbatch() { for id; do SLURM_ARRAY_TASK_ID=$id SLURM_ARRAY_TASK_COUNT=$# . ./task; done; }
      sbatch 1 2 3 4 5 6 7 8; sbatch 1 2; . ./join
      boids-server sweep --scenario vicsek --vary noise=0:6:13 --out - | cmp - order.csv)",
                                 program_path("boids-server"), files.path("")});
  EXPECT_EQ(finished.code, 0) << finished.err;
}

TEST(Sweep, ItsSeedsCountUpFromTheScenarios) {
  const Sandbox files;
  const Words world{"--scenario", files.write("a.toml", "seed = 7\ncount = 9"), "--ticks", "3"};
  const auto rows = csv_rows(offline(Words{"sweep", "--seeds", "2", "--out", "-"} + world).out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("seed") + rows[1].at("seed"), "78");
  EXPECT_EQ(summary_of(world)["state_hash"], rows[0].at("state_hash"));
}

TEST(Sweep, NoCueOfTheScenarioOverridesAVariedValue) {
  const Sandbox files;
  const auto sweep = [&](const std::string& cue, const Words& more = {}) {
    return offline(Words{"sweep", "--scenario",
                         files.write("a.toml", "count = 9\ncue = [" + cue + "]"), "--vary",
                         "noise=0.1,0.2", "--ticks", "9", "--out", "-"} +
                   more);
  };
  EXPECT_EQ(sweep("{tick = 0, set.species.boid.noise = 1}").out, sweep("").out);
  EXPECT_EQ(sweep("{tick = 10, set.noise = 1}").out, sweep("").out);
  expect_failure(sweep("{tick = 5, set.species.boid.noise = 1}"), 1,
                 "cue at tick 5 would override");
  EXPECT_EQ(csv_rows(sweep("", {"--at", "5:noise=1"}).out).size(), 2);
}

TEST(Sweep, NoVariedKeyOverridesAnother) {
  const auto sweep = [](const std::string& first, const std::string& second) {
    return offline({"sweep", "--scenario", "two-species", "--vary", first + "=1,2", "--vary",
                    second + "=3", "--ticks", "0", "--out", "-"});
  };
  EXPECT_EQ(csv_rows(sweep("noise", "species.blue.noise").out).size(), 2);
  EXPECT_EQ(csv_rows(sweep("species.blue.count", "species.orange.count").out).size(), 2);
  expect_failure(sweep("species.blue.noise", "noise"), 1, "would override the first");
  expect_failure(sweep("count", "species.blue.count"), 1, "would override the first");
}

TEST(Sweep, AWarningNamesItsRuns) {
  EXPECT_THAT(offline({"sweep", "--scenario", "classic", "--set", "formula.push=velocity/knob.a",
                       "--vary", "knob.a=1,0", "--seeds", "2", "--ticks", "2", "--out", "-"})
                  .err,
              HasSubstr("in 2 runs, of which the first is the row 0,1: formula.push"));
}

TEST(Simulate, AFlagOverridesACueAtTickZeroAndNoCueIsLeftOut) {
  const Sandbox files;
  const Words world{
      "--scenario",
      files.write("a.toml", "cue = [{tick = 0, set.noise = 1}]\n[species.a]\n[species.b]"),
      "--ticks",
      "2",
      "--set",
      "noise=2"};
  EXPECT_EQ(summary_of(world)["parameters"]["noise"], 2);
  EXPECT_EQ(summary_of(world + Words{"--at", "0:noise=3"})["parameters"]["noise"], 3);
  expect_failure(simulate(world + Words{"--at", "2:species.a.count=2000000"}), 1,
                 "at tick 2 cannot be played");
}

TEST(Sweep, KeepsItsFinishedRunsAndCarriesOn) {
  const Sandbox files;
  const std::string out = files.path("a.csv");
  const std::string partial = out + ".partial";
  // The last run would take hours.
  const Words endless{"sweep",   "--scenario", "classic", "--vary", "count=5,6,200000",
                      "--ticks", "2000",       "--every", "100",    "--threads",
                      "1",       "--out",      out};
  Process first(Words{program_path("boids-server")} + endless);
  ASSERT_TRUE(eventually([&] { return std::ranges::count(content_of(partial), '\n') == 3; }));
  expect_failure(offline(endless), 1, "another process is writing");
  first.signal(SIGINT);
  expect_failure(first.wait(), 1, "interrupted; 2 of 3 runs done; they are kept in");
  EXPECT_FALSE(std::filesystem::exists(out));
  const std::string kept = content_of(partial);
  expect_failure(offline(endless + Words{"--set", "noise=1"}), 1,
                 "holds the runs of another sweep");
  EXPECT_EQ(content_of(partial), kept);

  // A full disk, after some rows and in the middle of one.
  std::filesystem::remove(partial);
  const Words again = small_sweep + Words{"--out", out};
  expect_failure(run(Words{"prlimit", "--fsize=1500", program_path("boids-server")} + again), 1,
                 "File too large");
  // And one wrong digit in a row that is whole.
  std::string damaged = content_of(partial);
  damaged[damaged.find('\n', damaged.find("check\n") + 6) - 50] ^= 1;
  files.write("a.csv.partial", damaged);
  const Finished resumed = offline(again);
  EXPECT_THAT(resumed.err, HasSubstr("leaving out 2 damaged lines"));
  EXPECT_THAT(resumed.err, testing::ContainsRegex("carrying on, with [1-9] of 16 runs done"));
  EXPECT_EQ(content_of(out), offline(small_sweep + Words{"--out", "-"}).out);
  EXPECT_FALSE(std::filesystem::exists(partial));
}

TEST(Sweep, RefusesAMistakeBeforeAnyRun) {
  const Words sweep{"sweep", "--ticks", "100000000", "--out", "-"};
  expect_failure(offline(sweep + Words{"--vary", "noise=1,99"}), 1, "noise");
  expect_failure(offline(sweep + Words{"--vary", "nois=1,2"}), 1, "did you mean 'noise'");
  expect_failure(offline(sweep + Words{"--vary", "noise=0:1:0.1"}), 2, "COUNT is how many values");
  expect_failure(offline(sweep + Words{"--vary", "noise=1,1.0"}), 2, "twice");
  expect_failure(offline(sweep + Words{"--vary", "noise=0:1:2000", "--seeds", "1000"}), 1,
                 "at most");
  expect_failure(offline(sweep + Words{"--shard", "0/4"}), 2, "counts from 1");
  expect_failure(offline(sweep + Words{"--seed", "3"}), 2, "--seeds");
  expect_failure(offline(sweep + Words{"--seeds", "3:2"}), 2, "FROM:TO");
  expect_failure(offline(sweep + Words{"--burn-in", "100000000"}), 1, "nothing to measure");
  expect_failure(offline(sweep + Words{"--until", "milling"}), 2, "in quotes");
  expect_failure(offline(sweep + Words{"--until", "miling>1"}), 1, "there is no measure 'miling'");
  expect_failure(
      offline(sweep + Words{"--add-statistic", "max", "--set", "formula.start=a=0;a_max=0"}), 1,
      "a second column mean_a_max");
  EXPECT_THAT(offline({"sweep", "--ticks", "0", "--set", "count=2", "--out", "-", "--vary",
                       "formula.push=vec(1, 0),-velocity"})
                  .out,
              testing::AllOf(HasSubstr("\n\"vec(1, 0)\",1,"), HasSubstr("\n'-velocity,1,")));
}

TEST(Simulate, SaysWhatMadeTheRunAndSavesAScenarioThatRepeatsIt) {
  const Sandbox files;
  const std::string saved = files.path("saved.toml");
  const std::string lamps =
      files.write("lamps.toml", "place = [{kind = 'lightbulb'}, {kind = 'leader'}]");
  Words names{lamps};
  for (const scenario::Builtin& each : scenario::builtins()) names.emplace_back(each.name);
  for (const std::string& name : names) {
    const json first =
        summary_of({"--scenario", name, "--set", "count=40", "--set", "lightbulb.count=4", "--seed",
                    "7", "--at", "3:noise=0.5", "--ticks", "6", "--save-scenario", saved});
    const json second = summary_of({"--scenario", saved, "--ticks", "6"});
    for (const char* const key : {"state_hash", "parameters", "seed"})
      EXPECT_EQ(second[key], first[key]) << name;
    EXPECT_EQ(first["seed"], 7);
    EXPECT_EQ(first["parameters"]["lightbulb.count"].dump(), "4");
  }
  const json summary = summary_of({"--scenario", "vicsek", "--ticks", "0"});
  EXPECT_EQ(summary["scenario"], "vicsek");
  EXPECT_EQ(summary["parameters"]["max_speed"], 0.03);
  EXPECT_THAT(offline({"--version"}).out, HasSubstr(summary["version"].get<std::string>()));
}

TEST(Simulate, ARunContinuesExactly) {
  const Sandbox files;
  const std::string half = files.path("half.csv");
  const Words world{"--scenario", "vicsek", "--at", "10:noise=3", "--at", "35:noise=2"};
  const json whole = summary_of(world + Words{"--ticks", "50"});
  summary_of(world + Words{"--ticks", "30", "--out", half});
  const Words rest = world + Words{"--ticks", "20", "--start-tick", "30"};
  EXPECT_EQ(summary_of(rest + Words{"--from", half})["state_hash"], whole["state_hash"]);
  EXPECT_EQ(summary_of(rest)["state_hash"], whole["state_hash"]);
  EXPECT_THAT(simulate(rest + Words{"--measures", "-", "--every", "20"}).out,
              testing::ContainsRegex("\n30,1,400,[^\n]*\n40,1,400,[^\n]*\n50,1,400,[^\n]*\n$"));

  EXPECT_EQ(simulate(rest + Words{"--from", half}).err, "");

  EXPECT_THAT(simulate(rest + Words{"--from", half, "--set", "predator.count=1"}).err,
              HasSubstr("holds no predators"));
}

TEST(Simulate, RunsThatArePlainlyChainedDrawNewNoise) {
  const Sandbox files;
  const std::string state = files.path("state.csv");
  const Words world{"--scenario", "vicsek",    "--set", "alignment.radius=0",
                    "--set",      "noise=0.2", "--set", "count=3000",
                    "--out",      state};
  summary_of(world + Words{"--ticks", "0"});
  const auto first = csv_rows(content_of(state));
  for (int run = 0; run < 10; ++run)
    EXPECT_EQ(simulate(world + Words{"--ticks", "20", "--from", state}).err, "");
  double correlation = 0;
  for (std::size_t i = 0; const auto& row : csv_rows(content_of(state))) {
    for (const char* const axis : {"vx", "vy"})
      correlation += std::stod(row.at(axis)) * std::stod(first[i].at(axis)) / (0.03 * 0.03 * 3000);
    ++i;
  }
  EXPECT_NEAR(correlation, std::pow(std::sin(0.1) / 0.1, 200), 0.02);  // Which is 0.72.
}

TEST(Simulate, WritesPredatorsAndLeadersOverTime) {
  const Sandbox files;
  const std::string scenario = files.write(
      "a.toml",
      "world.depth = 100\nhunger.enabled = true\nhunger.rate = 1\n"
      "place = [{kind = 'predator', at = [10, 20, 30]}, {kind = 'leader', at = [50, 60]}]");
  const Words command{"--scenario", scenario, "--ticks", "4", "--every", "2", "--things"};
  const std::string text = simulate(command + Words{"-"}).out;
  EXPECT_THAT(text,
              StartsWith("tick,seed,kind,id,x,y,vx,vy,hunger,target,z,vz\n0,1,predator,1,10,20,"));
  const auto rows = csv_rows(text);
  ASSERT_EQ(rows.size(), 6);
  EXPECT_EQ(rows[0].at("z") + rows[1].at("kind") + rows[4].at("hunger"), "30leader4");
  EXPECT_NE(rows[5].at("x"), rows[1].at("x"));
}

TEST(Simulate, WritesGzipThatItReadsBackAndRefusesOtherFormats) {
  const Sandbox files;
  const std::string boids = files.path("a.csv.gz");
  const std::string scenario = files.path("a.toml.gz");
  const Words start{"--scenario", "classic", "--ticks", "0"};
  const json first = summary_of(start + Words{"--out", boids, "--save-scenario", scenario});
  EXPECT_EQ(run({"gzip", "-dc", boids}).out, simulate(start + Words{"--out", "-"}).out);
  EXPECT_EQ(summary_of({"--scenario", scenario, "--seed", "9", "--from", boids, "--start-tick", "0",
                        "--ticks", "0"})["state_hash"],
            first["state_hash"]);
  for (const char* const flag :
       {"--out", "--measures", "--trajectories", "--things", "--save-scenario"})
    expect_failure(simulate(start + Words{flag, files.path("a.ply")}), 1, "not .ply");
}

TEST(Simulate, TheLastTickIsWrittenAndCountsInTheMeansWhateverEveryIs) {
  const Sandbox files;
  const std::string path = files.path("a.csv");
  const Words flight{"--scenario", "classic", "--ticks", "25", "--measures", path, "--every"};
  const double mean = summary_of(flight + Words{"10"})["means"]["milling"];
  const auto rows = csv_rows(content_of(path));
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[3].at("tick"), "25");
  const double last = std::stod(rows[3].at("milling"));
  EXPECT_NEAR(mean, (std::stod(rows[2].at("milling")) + last) / 2, 1e-6);
  EXPECT_NEAR(summary_of(flight + Words{"100"})["means"]["milling"].get<double>(), last, 1e-6);
}

}  // namespace
}  // namespace boids::test
