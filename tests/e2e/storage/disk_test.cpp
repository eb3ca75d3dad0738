// The real server on a disk that fills up, loses its directory, or flips a bit.
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "common/core/os/files.hpp"
#include "server/store/database.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class Disk : public testing::Test {
 protected:
  Disk() { server.json({"pause"}); }

  void restart(int signal_number, const Words& more = {}) {
    if (server.is_running()) server.stop(signal_number);
    server.start_again(flags + more);
  }

  bool health_becomes(const std::string& start) const {
    return eventually([&] { return server.http("/healthz").starts_with(start); });
  }

  /// Stops the server, flips a bit of a stored value, and returns the value as it is then.
  std::string flip_a_bit(const std::string& table, const std::string& name) {
    if (server.is_running()) server.stop(SIGTERM);
    store::Database file(database);
    std::string value =
        file.run("SELECT content FROM " + table + " WHERE name = ?", {name}).at(0)[0];
    value[value.size() / 2] ^= 1;
    file.run("UPDATE " + table + " SET content = ? WHERE name = ?",
             {store::Database::Blob{value}, name});
    return value;
  }

  bool has_kept(const std::string& value) const {
    return !store::Database(database)
                .run("SELECT 1 FROM damaged WHERE content = ?", {store::Database::Blob{value}})
                .empty();
  }

  Sandbox files;
  std::string data = files.path("data");
  std::string database = data + "/boids.db";
  Words flags{"--data-dir", data, "--scenario", "classic"};
  Server server{flags};
};

TEST_F(Disk, WithItsDirectoryDeletedTheServerRefusesEditsAndLosesNothing) {
  server.json({"session", "create", "class", "--scenario", "classic", "--paused"});
  server.json({"spawn", "1"});
  fs::rename(data, files.path("deleted"));
  fs::remove_all(files.path("deleted"));
  EXPECT_TRUE(health_becomes("503 the data directory is gone"));
  expect_failure(server.ctl({"spawn", "1"}), 1, "the data directory is gone");

  fs::create_directory(data);
  ASSERT_TRUE(health_becomes("200"));
  server.json({"spawn", "1"});
  const auto before = server.json({"status"});
  restart(SIGKILL);
  EXPECT_EQ(server.json({"status"}), before);

  fs::rename(data, files.path("moved"));
  restart(SIGTERM);
  EXPECT_EQ(server.json({"status"}), before) << "it writes everything back when it stops";
  EXPECT_EQ(server.json({"--session", "class", "status"})["boids"], 50);
}

TEST_F(Disk, TheAdminTokenComesBackWithItsDirectory) {
  restart(SIGTERM, {"--require-token"});
  const std::string token = content_of(data + "/admin.token");
  fs::rename(data, files.path("moved"));
  EXPECT_TRUE(server.logs("cannot find the data directory " + data));
  fs::create_directory(data);
  EXPECT_TRUE(eventually([this] { return server.ctl({"spawn", "1"}).code == 0; }));
  EXPECT_EQ(content_of(data + "/admin.token"), token);
}

TEST_F(Disk, ADeletedDatabaseOrLogIsWrittenAgain) {
  int boids = 50;
  for (const std::string suffix : {"", "-wal"}) {
    server.json({"spawn", "1"});
    fs::remove(database + suffix);
    server.json({"spawn", "1"});
    restart(SIGKILL);
    EXPECT_EQ(server.json({"status"})["boids"], boids += 2) << suffix;
  }
}

TEST_F(Disk, AnotherDatabaseInItsPlaceIsLeftAlone) {
  fs::rename(files.write("other", "a backup"), database);
  EXPECT_TRUE(health_becomes("503 another database"));
  server.stop(SIGKILL);
  EXPECT_EQ(content_of(database), "a backup");
}

TEST_F(Disk, ADamagedSummaryRestoreCopyOrTokenIsNamedAndKeptAndTheRestIsServed) {
  server.json({"session", "create", "class", "--scenario", "classic", "--paused"});
  const std::string token = server.json({"token", "create"})["id"];
  server.json({"reset", "--paused", "--set", "count=7"});
  const std::string summary = flip_a_bit("sessions", "class");
  const std::string replaced = flip_a_bit("replaced", "main");
  flip_a_bit("tokens", token);
  restart(0);
  EXPECT_EQ(server.json({"status"})["boids"], 7);
  EXPECT_EQ(server.json({"--session", "class", "status"})["boids"], 50);
  expect_failure(server.ctl({"restore"}), 1, "the stored copy of the earlier world is damaged");
  for (const std::string& line :
       {std::string("class: its stored summary is damaged"),
        std::string("main: the stored world that 'restore'"), "token " + token + " is damaged"})
    EXPECT_TRUE(server.logs(line)) << line;

  server.json({"reset"});
  server.json({"--session", "class", "spawn", "1"});
  EXPECT_TRUE(has_kept(summary));
  EXPECT_TRUE(has_kept(replaced));
}

TEST_F(Disk, ADamagedMainLeavesTheOthersServedAndFreshKeepsItsBytes) {
  server.json({"session", "create", "class", "--scenario", "classic", "--paused"});
  const std::string world = flip_a_bit("checkpoints", "main");
  restart(0);
  EXPECT_EQ(server.json({"--session", "class", "status"})["boids"], 50);
  expect_failure(server.ctl({"status"}), 1, "does not match its checksum");
  EXPECT_TRUE(server.logs("--fresh"));
  restart(SIGTERM, {"--fresh"});
  EXPECT_EQ(server.json({"status"})["boids"], 50);
  EXPECT_TRUE(has_kept(world));
}

TEST_F(Disk, TheDocumentedBackupFinishesAmidEdits) {
  const std::string manual = content_of(source_path("docs/hosting.md"));
  const std::string before_statement = "sqlite3 DIR/boids.db \"";
  const std::size_t start = manual.find(before_statement) + before_statement.size();
  std::string statement = manual.substr(start, manual.find('"', start) - start);
  ASSERT_THAT(statement, StartsWith("VACUUM INTO 'copy.db'"));
  fs::create_directory(files.path("backup"));
  statement.replace(statement.find("copy.db"), 7, files.path("backup/boids.db"));

  server.json({"set", "count=150000"});
  net::Loop loop;
  sdk::Client editor(loop, {.url = *net::parse_url(server.url())}, {});
  ASSERT_TRUE(editor.wait_until_connected());
  Process backup({"sqlite3", database, statement});
  while (backup.running()) ASSERT_TRUE(editor.call(request("spawn { count: 1 }")));
  ASSERT_EQ(backup.wait().code, 0) << backup.err();
  EXPECT_GE(Server({"--data-dir", files.path("backup")}).json({"status"})["boids"], 150'000);
}

/// A server whose data directory is a real file system of 16 MB, which only it has mounted.
class FullDisk : public testing::Test {
 protected:
  void SetUp() override {
    const std::string mount = "mount -t tmpfs -o size=16m tmpfs " + files.path("");
    const Words isolated{"unshare", "--user", "--map-root-user", "--mount", "sh", "-c"};
    if (run(isolated + Words{mount}).code != 0)
      GTEST_SKIP() << "this system allows no user namespace";
    server.emplace(Words{"--data-dir", files.path(""), "--scenario", "classic"},
                   isolated + Words{mount + " && exec \"$@\"", "sh"});
    server->json({"pause"});
  }

  /// Another program takes whatever is free, and edits use up what room the database's files have.
  void fill(const std::string& session) {
    const std::string seen = "/proc/" + std::to_string(server->process().id()) + "/root";
    // The server fills its reserve bit by bit, and must not be raced for the room.
    ASSERT_TRUE(eventually([&] {
      std::error_code missing;
      return fs::file_size(seen + files.path("boids.db-reserve"), missing) == 4U << 20U;
    }));
    reserve_disk_space(seen + files.path("filler"), 16U << 20U);
    int edits = 0;
    while (server->ctl({"--session", session, "spawn", "2000"}).code == 0) ASSERT_LT(++edits, 1000);
    reserve_disk_space(seen + files.path("filler"), 16U << 20U);
    expect_failure(server->ctl({"--session", session, "spawn", "1"}), 1, "disk is full");
  }

  void expect_room() const {
    EXPECT_TRUE(eventually([this] { return server->http("/healthz") == "200 ok\n"; }));
    server->json({"spawn", "20000"});
  }

  Sandbox files;
  std::optional<Server> server;
};

TEST_F(FullDisk, AResetMakesRoomAndSaysThatTheEarlierWorldIsNotStored) {
  server->json({"set", "count=200000"});
  fill("main");
  const Finished reset = server->ctl({"reset", "classic", "--paused"});
  EXPECT_EQ(reset.code, 0) << reset.err;
  EXPECT_THAT(reset.out + reset.err, HasSubstr("no room to store the earlier world"));
  expect_room();
}

TEST_F(FullDisk, ALowerCountMakesRoom) {
  server->json({"set", "count=200000"});
  fill("main");
  server->json({"set", "count=20000"});
  expect_room();
}

TEST_F(FullDisk, DeletingASessionMakesRoom) {
  server->json(
      {"session", "create", "large", "--scenario", "classic", "--paused", "--set", "count=200000"});
  server->json({"--session", "large", "invite"});
  fill("large");
  server->json({"session", "delete", "large"});
  expect_room();
}

}  // namespace
}  // namespace boids::test
