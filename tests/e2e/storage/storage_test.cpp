// What the real server keeps in real SQLite, through stops, crashes and bad disks.
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

#include <gmock/gmock.h>

#include "server/store/database.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Storage : public testing::Test {
 protected:
  Finished another_server() const {
    return run(Words{program_path("boids-server"), "--listen", "127.0.0.1:0"} + flags);
  }
  void restart(int signal_number, const Words& more = {}) {
    server.stop(signal_number);
    server.start_again(flags + more);
  }

  Sandbox data;
  std::string database = data.path("boids.db");
  Words flags{"--data-dir", data.path("")};
  Server server{flags + Words{"--scenario", "classic"}};
  net::Loop loop;
};

TEST_F(Storage, TwentyCrashesAmidEditsLoseAndDoubleNone) {
  Guest ada(loop, server.url(), "ada", true);
  std::mt19937 random(1);
  int sent = 0;
  int acknowledged = 0;
  int walls = 0;
  const auto send_edit = [&] {
    // A pause or resume takes a checkpoint, and the rest go through the journal.
    const auto dice = random() % 40;
    std::string text = "spawn { count: 1 }";
    if (dice < 2) text = dice == 0 ? "pause {}" : "resume {}";
    if (dice == 2) text = "place { thing { kind: KIND_WALL at { x: 1 } to { x: 9 } } }";
    walls += dice == 2 ? 1 : 0;
    sent += dice > 2 ? 1 : 0;
    ada.client.send(request(text), [&, dice](const Result<v1::Reply>& reply) {
      if (reply) {
        acknowledged += dice > 2 ? 1 : 0;
        return;
      }
      // On a slow machine a pause overtakes the edits ahead of it, which must then leave no trace.
      EXPECT_THAT(reply.error().message, HasSubstr("kept a pause or reset waiting"));
      walls -= dice == 2 ? 1 : 0;
      sent -= dice > 2 ? 1 : 0;
    });
  };
  int repeated = 0;
  for (int round = 0; round < 20; ++round) {
    const int enough = acknowledged + 1 + static_cast<int>(random() % 30);
    for (int i = 0; i < 60; ++i) {
      send_edit();
      loop.run_until(Clock::now() + std::chrono::microseconds(random() % 300));
      if (acknowledged >= enough && i > 10) break;
    }
    for (int i = 0; i < 10; ++i) send_edit();
    loop.run_until(Clock::now() + std::chrono::microseconds(random() % 3000));
    restart(SIGKILL);
    const int stored = server.json({"status"})["boids"].get<int>() - 50;
    ASSERT_TRUE(run_until(loop, [&] { return !ada.client.connected(); }));
    EXPECT_GE(stored, acknowledged) << "before any retry";
    repeated += sent - acknowledged;
    ASSERT_TRUE(ada.comes_in());
    ASSERT_EQ(ada.ask("configure { run_on: false }"), "");
    ASSERT_EQ(acknowledged, sent);
    ASSERT_EQ(server.json({"status"})["boids"], 50 + sent) << "round " << round;
    ASSERT_EQ(server.json({"wall", "list"}).size(), walls);
  }
  EXPECT_GT(repeated, 0) << "no crash came amid edits";
}

TEST_F(Storage, AfterACrashTheFlightRewindsTenSecondsAtMostAndAfterSigtermNotAtAll) {
  Guest ada(loop, server.url());
  const auto checkpoint = [&] {
    return store::Database(database).value("SELECT digest FROM checkpoints");
  };
  const std::string first = checkpoint();
  // The worst moment for a crash is just before the next checkpoint.
  while (checkpoint() == first) {
    ASSERT_TRUE(ada.sees_ticks(6));
    ASSERT_LT(ada.snapshot.tick(), 600);
  }
  server.stop(SIGKILL);
  const auto stored_tick = [&] {
    server.start_again(flags);
    EXPECT_TRUE(server.logs("resumed classic at tick "));
    const std::string log = server.log();
    return std::stoull(log.substr(log.find("at tick ") + 8));
  };
  const std::uint64_t resumed = stored_tick();
  EXPECT_GT(resumed, 0);
  EXPECT_GE(resumed + 600, ada.snapshot.tick());

  Guest bob(loop, server.url());
  ASSERT_TRUE(bob.sees_ticks(6));
  server.stop(SIGTERM);
  ASSERT_TRUE(bob.is_sent_away());
  EXPECT_THAT(bob.client.trouble(), HasSubstr("the server is shutting down"));
  EXPECT_GE(stored_tick(), bob.snapshot.tick());

  // Through both, it is the very run that was never stopped.
  const auto status = server.json({"step", "0"});
  const Finished offline =
      simulate({"--scenario", "classic", "--json", "--ticks", status["tick"].dump()});
  EXPECT_EQ(status["state_hash"], nlohmann::json::parse(offline.out)["state_hash"]);
}

TEST_F(Storage, WhileItIsStalledTicksGoOnAndNoEditIsAcknowledged) {
  Guest ada(loop, server.url());
  int acknowledged = 0;
  store::Database intruder(database);
  intruder.transaction([&] {
    ada.client.send(request("spawn { count: 1 }"),
                    [&](const Result<v1::Reply>& reply) { acknowledged += reply ? 1 : 100; });
    EXPECT_TRUE(ada.sees_ticks(90));
    EXPECT_EQ(ada.ask("get_status {}"), "");
    EXPECT_EQ(acknowledged, 0);
  });
  EXPECT_TRUE(run_until(loop, [&] { return acknowledged != 0; }));
  EXPECT_EQ(acknowledged, 1);
  restart(SIGKILL);
  EXPECT_EQ(server.json({"status"})["boids"], 51);
}

TEST_F(Storage, AFullDiskRefusesEditsLosesNothingAndRecovers) {
  server.json({"pause"});
  const auto limit_files_to = [&](const std::string& bytes) {
    ASSERT_EQ(
        run({"prlimit", "--pid", std::to_string(server.process().id()), "--fsize=" + bytes + ":"})
            .code,
        0);
  };
  limit_files_to("900000");
  expect_failure(server.ctl({"spawn", "100000"}), 1,
                 "a crash would lose it until the server can store it");
  expect_failure(server.ctl({"spawn", "1"}), 1,
                 "nothing was changed, because the server cannot store edits");
  EXPECT_EQ(server.http("/healthz"), "503 cannot store 1 session\n");
  EXPECT_TRUE(server.logs("edits are refused"));

  limit_files_to("unlimited");
  EXPECT_TRUE(eventually([&] { return server.http("/healthz") == "200 ok\n"; }));
  server.json({"spawn", "1"});
  limit_files_to("900000");
  EXPECT_EQ(server.ctl({"spawn", "100000"}).code, 1);
  restart(SIGKILL);
  EXPECT_EQ(server.json({"status"})["boids"], 100'051);
}

TEST_F(Storage, TheSameFlagsOrNoneResumeAndOthersKeepTheOldWorldForRestore) {
  server.json({"spawn", "7"});
  const auto before = server.json({"step", "5"});
  for (const Words& more : {Words{}, Words{"--scenario", "classic"}}) {
    restart(SIGTERM, more);
    EXPECT_TRUE(server.logs("to start afresh"));
    EXPECT_EQ(server.json({"status"}), before);
  }
  for (const Words& more : {Words{"--scenario", "classic", "--seed", "2"},
                            Words{"--scenario", "classic", "--seed", "2", "--fresh"}}) {
    restart(SIGTERM, more);
    EXPECT_TRUE(server.logs("boidsctl restore"));
    EXPECT_EQ(server.json({"status"})["boids"], 50);
    restart(SIGKILL);
    server.json({"restore"});
    EXPECT_EQ(server.json({"status"}), before);
  }
}

TEST_F(Storage, ASecondServerOnTheDirectoryIsRefused) {
  expect_failure(another_server(), 1, "another boids-server is using it");
  EXPECT_EQ(server.json({"status"})["boids"], 50);
}

TEST_F(Storage, ADamagedNewerOrForeignDatabaseIsRefusedAndLeftAsItIs) {
  server.stop(SIGTERM);
  const std::string good = content_of(database);
  const auto expect_refusal = [&](const std::string& cause) {
    const std::string before = content_of(database);
    expect_failure(another_server(), 1, cause);
    EXPECT_TRUE(content_of(database) == before) << cause;
    data.write("boids.db", good);
  };
  const auto alter = [&](const std::string& sql) {
    store::Database altered(database);
    altered.tidy_on_close(true);
    altered.run(sql);
  };
  data.write("boids.db", "a shopping list" + std::string(9000, ' '));
  expect_refusal("the database is damaged");
  data.write("boids.db", good.substr(0, good.size() / 2));
  expect_refusal("the database is damaged");
  std::string flipped = good;
  flipped[flipped.find("world.width") + 3] ^= 1;
  data.write("boids.db", flipped);
  expect_refusal("does not match its checksum");
  alter("PRAGMA user_version = 999");
  expect_refusal("written by a newer release");
  alter("PRAGMA application_id = 7");
  expect_refusal("is not a Boids database");
}

TEST(StoredFormats, WithPortZeroAndNoDirectoryNothingIsStored) {
  const Sandbox home;
  Process server({program_path("boids-server"), "--listen", "127.0.0.1:0"},
                 {{"XDG_STATE_HOME", home.path("")}});
  EXPECT_THAT(server.first_line(), HasSubstr("listening"));
  server.signal(SIGTERM);
  server.wait();
  for (const auto& left : std::filesystem::recursive_directory_iterator(home.path("")))
    EXPECT_TRUE(left.is_directory()) << left;
}

}  // namespace
}  // namespace boids::test
