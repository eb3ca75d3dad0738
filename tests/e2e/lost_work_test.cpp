// No work is lost to a double tap, a restart or an outage, and commands keep their order.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

class Work : public testing::Test {
 protected:
  /// Sends them all at once. Returns each one's refusal, or "".
  Words ask_at_once(const Words& requests) {
    Words answers(requests.size(), "none");
    for (std::size_t i = 0; i < requests.size(); ++i) {
      admin.client.send(request(requests[i]), [&answers, i](const Result<v1::Reply>& reply) {
        answers[i] = reply ? "" : reply.error().message;
      });
    }
    EXPECT_TRUE(run_until(loop, [&] { return std::ranges::count(answers, "none") == 0; }));
    return answers;
  }

  Sandbox data;
  Words flags{"--scenario", "classic", "--data-dir", data.path("")};
  Server server{flags};
  net::Loop loop;
  Guest admin{loop, server.url()};
};

TEST_F(Work, ACommandWaitsForTheStepBeforeIt) {
  const Words script{"reset { paused: true builtin: 'classic' }",
                     "step { ticks: 2000 }",
                     "spawn { count: 5 }",
                     "step { ticks: 2000 }",
                     "restore_bookmark { name: 'none' }",
                     "set { settings { key: 'noise' value { number: 0.5 } } }",
                     "step { ticks: 50 }"};
  Words answers;
  for (const std::string& each : script) answers.push_back(admin.ask(each));
  const auto hash = server.json({"status"})["state_hash"];
  EXPECT_EQ(ask_at_once(script), answers);
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);
}

TEST_F(Work, WhatEndsAStepOvertakesItButNoOtherCommand) {
  EXPECT_THAT(
      ask_at_once({"step { ticks: 10000000 }", "spawn { count: 5 }", "reset { paused: true }"}),
      testing::ElementsAre(testing::HasSubstr("interrupted the step"), "", ""));
  EXPECT_EQ(server.json({"status"})["boids"], 55);
}

TEST_F(Work, ADoubleRestartOrBookmarkLeavesTheWorldBeforeBothToRestore) {
  server.json({"bookmark", "add", "start"});
  for (const std::string replacing : {"reset {}", "restore_bookmark { name: 'start' }"}) {
    const auto hash = server.json({"step", "100"})["state_hash"];
    ask_at_once({replacing, replacing, "restore {}"});
    EXPECT_EQ(server.json({"status"})["state_hash"], hash) << replacing;
  }
  ask_at_once(
      {"reset {}", "spawn { count: 1 }", "reset {}", "erase { at {} radius: 9999 }", "restore {}"});
  EXPECT_EQ(server.json({"status"})["boids"], 51);
}

TEST_F(Work, BookmarksOfOneSecondKeepTheirOrderThroughARestart) {
  ask_at_once(
      {"add_bookmark { name: 'z' }", "add_bookmark { name: 'a' }", "add_bookmark { name: 'm' }"});
  const auto before = server.json({"bookmark", "list"});
  server.stop(SIGTERM);
  server.start_again(flags);
  EXPECT_EQ(server.json({"bookmark", "list"}), before);
}

TEST_F(Work, ASpeciesMayHaveANameInAnyScriptThroughFilesAndARestart) {
  const Sandbox files;
  for (const char* const name : {"Möwe", "Ästhet", "海鸥"})
    server.json({"species", "add", name, "--set", "count=3"});
  expect_failure(server.ctl({"species", "add", "MÖWE"}), 1, "already a species Möwe");
  server.json({"set", "species.Möwe.count=4"});
  const auto species = server.json({"species", "list"});
  server.json({"scenario", "save", files.path("a.toml")});
  server.json({"export", files.path("a.csv")});
  server.json({"reset", files.path("a.toml")});
  server.json({"import", files.path("a.csv")});
  server.stop(SIGKILL);
  server.start_again(flags);
  EXPECT_EQ(server.json({"species", "list"}), species);
}

TEST_F(Work, AViewersEditIsNotSentAgainLongAfterItWasMade) {
  Guest viewer(loop, server.url(), "ada", true);
  server.stop(SIGKILL);  // The viewer has not noticed yet.
  bool is_answered = false;
  viewer.client.send(request("spawn { count: 1 }"),
                     [&](const Result<v1::Reply>&) { is_answered = true; });
  ASSERT_TRUE(run_until(loop, [&] { return is_answered; }));
  server.start_again(flags);
  ASSERT_TRUE(viewer.comes_in());
  ASSERT_EQ(viewer.ask("spawn { count: 2 }"), "");
  EXPECT_EQ(server.json({"status"})["boids"], 52);
}

}  // namespace
}  // namespace boids::test
