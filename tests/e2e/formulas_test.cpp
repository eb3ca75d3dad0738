// Formulas and timelines, through the real programs.
#include <algorithm>
#include <csignal>

#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(FormulasInPrograms, AFormulaOfSeveralLinesGoesThroughFlagsFilesAndBoidsctl) {
  const Sandbox files;
  const std::string formula =
      "# " + std::string(1200, '-') + "\nwind = vec(0.1, 0);  # <b>\"ő\"</b>\nwind * (id <= 9)";
  const Server server({"--scenario", "classic", "--set", "formula.push=" + formula});
  EXPECT_EQ(server.json({"get"})["formula.push"], formula);
  EXPECT_THAT(server.ctl({"get", "formula"}).out, HasSubstr("</b>\n  wind * (id <= 9)\n"));
  expect_failure(server.ctl({"set", "noise=1", "formula.push=a = 1;\r\nvec(a, ofset)"}), 1,
                 "formula.push, line 2, column 8: unknown name 'ofset'; did you mean 'offset'?");
  server.json({"scenario", "save", files.path("saved.toml")});
  server.json({"set", "formula.push="});
  EXPECT_EQ(server.json({"get"})["formula.push"], "");
  server.json({"reset", files.path("saved.toml")});
  EXPECT_EQ(server.json({"get"})["formula.push"], formula);
  EXPECT_EQ(server.json({"get"})["noise"], 0);
}

TEST(FormulasInPrograms, SimulateSaysWhatIsWrong) {
  const Words run{"--scenario", "classic", "--ticks", "9"};
  expect_failure(simulate(run + Words{"--at", "noise=1"}), 2, "must be TICK:KEY=VALUE");
  expect_failure(simulate(run + Words{"--at", "5:nose=1"}), 1, "--at 5: unknown parameter 'nose'");
  const Finished warned =
      simulate(run + Words{"--at", "5:formula.speed=1/id", "--at", "10:noise=1"});
  EXPECT_EQ(warned.code, 0);
  EXPECT_THAT(warned.err, HasSubstr("--at 10 comes after the last tick"));
  EXPECT_THAT(warned.err, HasSubstr("formula.speed gave a result that is not a finite number"));
}

TEST(FormulasInPrograms, TrajectoriesHaveHeightsThroughoutIfACueGivesDepth) {
  const std::string rows = simulate({"--set", "count=1", "--at", "1:world.depth=50", "--at",
                                     "2:world.depth=0", "--ticks", "2", "--trajectories", "-"})
                               .out;
  EXPECT_THAT(rows, testing::StartsWith("tick,seed,x,y,vx,vy,id,species,z,vz\n"));
  EXPECT_EQ(std::ranges::count(rows, ','), 4 * 9);
}

TEST(Timelines, GiveTheSameBytesLiveAndOfflineAcrossRestarts) {
  const Sandbox files;
  const std::string start = R"toml(
    count = 80
    timeline.loop = 100
    formula.push = "0.1 * knob.a * flow(position / 200 + vec(tick / 60, 0))"
    [[cue]]
    tick = 20
    over = 60
    set = { alignment.radius = 80, colour = "#ffb000", count = 120, knob.a = -2 }
    [[cue]]
    tick = 90
    set = { count = 70, knob.a = 1, world.depth = 200, formula.speed = "1 + 1 / (1 + count())" }
    )toml";
  const Words stored{"--data-dir", files.path("data")};
  Server server(stored);
  server.json({"reset", files.write("live.toml", start), "--paused"});
  server.json({"step", "50"});
  server.json({"set", "noise=0.5", "--over", "1.5"});
  server.stop(SIGKILL);
  server.start_again(stored);
  server.json({"step", "80"});
  server.json({"set", "knob.a=3"});
  server.stop(SIGTERM);
  server.start_again(stored);
  server.json({"step", "120"});
  server.json({"export", files.path("live.csv")});

  const std::string glide = "[[cue]]\ntick = 50\nover = 90\nset.noise = 0.5\n";
  // The edits came once, so the loop must not bring their cues back before the end.
  std::string unrolled = start + glide;
  const std::size_t cues = start.find("[[cue]]");
  for (const std::string hundreds : {"1", "2"}) {
    std::string again = start.substr(cues);
    for (const std::string tick : {"tick = 20", "tick = 90"})
      again.insert(again.find(tick) + tick.size() - 2, hundreds);
    unrolled += again;
  }
  const Finished offline =
      simulate({"--scenario", files.write("offline.toml", unrolled), "--set", "timeline.loop=0",
                "--at", "130:knob.a=3", "--ticks", "250", "--out", "-"});
  ASSERT_EQ(offline.code, 0) << offline.err;
  EXPECT_GT(offline.out.size(), 3000);
  EXPECT_EQ(content_of(files.path("live.csv")), offline.out);
}

}  // namespace
}  // namespace boids::test
