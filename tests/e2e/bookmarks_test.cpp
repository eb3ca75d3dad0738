#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

const std::string odd_name = "Zoë's \"1/2\"; %*";

/// Leaves another world in place, and returns the bookmarked one's hash.
std::string add_and_spoil(const Server& server) {
  server.json({"reset", "hunt", "--paused"});
  server.json({"wall", "add", "--at", "100,100", "--to", "200,200"});
  const std::string hash = server.json({"step", "30"})["state_hash"];
  server.json({"bookmark", "add", odd_name});
  server.json({"reset", "mill"});
  server.json({"reset", "classic", "--paused"});
  return hash;
}

void expect_to_restore(const Server& server, const std::string& hash) {
  server.json({"bookmark", "restore", odd_name});
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);
  EXPECT_EQ(server.json({"wall", "list"}).size(), 1);
}

TEST(Bookmarks, OutlastOtherScenariosACrashAndACopyAndGoWithTheirSession) {
  const Sandbox data;
  const Words flags{"--data-dir", data.path("")};
  Server server(flags);
  const std::string hash = add_and_spoil(server);
  server.stop(SIGKILL);
  server.start_again(flags);
  const nlohmann::json listed = server.json({"bookmark", "list"});
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(std::tuple(listed[0]["name"], listed[0]["scenario"], listed[0]["tick"]),
            std::tuple(odd_name, "hunt", 30));
  expect_to_restore(server, hash);
  server.json({"clear"});
  EXPECT_EQ(server.json({"status"})["predators"], 0);
  EXPECT_TRUE(server.json({"wall", "list"}).empty());
  expect_to_restore(server, hash);
  server.json({"restore"});
  EXPECT_EQ(server.json({"status"})["predators"], 0) << "a restored bookmark can be undone";

  server.json({"session", "copy", "main", "twin"});
  server.json({"bookmark", "remove", odd_name});
  server.stop(SIGKILL);
  server.start_again(flags);
  EXPECT_TRUE(server.json({"bookmark", "list"}).empty());
  EXPECT_EQ(server.json({"--session", "twin", "bookmark", "list"}).size(), 1);
  server.json({"session", "delete", "twin"});
  server.json({"session", "create", "twin", "--scenario", "classic"});
  EXPECT_EQ(run({"sqlite3", data.path("boids.db"), "SELECT count(*) FROM bookmarks"}).out, "0\n");
}

TEST(Bookmarks, InAClusterAnotherServerHasThem) {
  const RedisServer redis;
  const Words flags{"--redis", redis.url(), "--scenario", "classic"};
  const std::string hash = add_and_spoil(Server(flags));
  const Server other(flags);
  expect_to_restore(other, hash);
  other.json({"bookmark", "remove", odd_name});
  EXPECT_TRUE(other.json({"bookmark", "list"}).empty());
}

TEST(Bookmarks, ABadNameAFullListAndDamageAreNamedAndChangeNothing) {
  const Sandbox data;
  const Words flags{"--scenario", "classic", "--data-dir", data.path("")};
  Server server(flags);
  server.json({"pause"});
  for (int i = 0; i < 20; ++i) server.json({"bookmark", "add", "lesson " + std::to_string(i)});
  expect_failure(server.ctl({"bookmark", "add", "more"}), 1, "at most 20 bookmarks");
  expect_failure(server.ctl({"bookmark", "add", "lesson 1"}), 1, "there is already");
  expect_failure(server.ctl({"bookmark", "add", std::string(65, 'a')}), 1, "1 to 64 bytes");
  expect_failure(server.ctl({"bookmark", "restore", "leson 12"}), 1, "did you mean 'lesson 12'");
  server.json({"spawn", "3"});
  const nlohmann::json hash = server.json({"status"})["state_hash"];
  server.stop(SIGTERM);
  ASSERT_EQ(run({"sqlite3", data.path("boids.db"),
                 "UPDATE bookmarks SET content = x'00ff' WHERE name = 'main/lesson 3'"})
                .code,
            0);
  server.start_again(flags);
  EXPECT_THAT(server.ctl({"bookmark", "list"}).out, HasSubstr("damaged"));
  expect_failure(server.ctl({"bookmark", "restore", "lesson 3"}), 1, "damaged");
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);
  server.json({"bookmark", "remove", "lesson 3"});
  server.json({"bookmark", "restore", "lesson 4"});
  EXPECT_EQ(server.json({"status"})["boids"], 50);
}

TEST(Bookmarks, TheStoredSamplesOpen) {
  const Sandbox files;
  std::filesystem::create_directory(files.path("data"));
  std::filesystem::copy(source_path("tests/data/data-directory-format-2-bookmarks.db"),
                        files.path("data/boids.db"));
  std::filesystem::copy(source_path("tests/data/cluster-bookmarks.rdb"), files.path("dump.rdb"));
  const RedisServer redis({"--dir", files.path("")});
  for (const Words& flags : {Words{"--data-dir", files.path("data")},
                             Words{"--redis", redis.url(), "--redis-may-lose-data"}}) {
    const Server server(flags);
    const nlohmann::json status = server.json({"status"});
    EXPECT_EQ(std::tuple(status["lock"], status["player_boids"]), std::tuple("edits", 70));
    expect_to_restore(server, "a9327d292eea54c6");
    EXPECT_EQ(server.json({"get"})["cohesion.enabled"], false);
  }
}

}  // namespace
}  // namespace boids::test
