// What a server with no flags gives a stranger, and its owner.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/needs.hpp"
#include "tests/support/network/nginx.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const Words on_a_free_port{program_path("boids-server"), "--listen", "127.0.0.1:0"};

/// A server with no other flag than its port.
class Defaults : public testing::Test {
 protected:
  Finished ctl(const Words& arguments, const Environment& user) const {
    return run(Words{program_path("boidsctl"), "--url", url} + arguments, user);
  }

  Sandbox home;
  Environment owner{{"XDG_STATE_HOME", home.path("")}};
  Process server{on_a_free_port, owner};
  std::string url = server.first_line().substr(std::string_view("listening on ").size());
};

TEST_F(Defaults, AnotherUserOfTheMachineGetsNothingAndTheOwnerNeedsNoFlag) {
  ASSERT_EQ(ctl({"session", "create", "class"}, owner).code, 0);
  expect_failure(ctl({"session", "delete", "class"}, {}), 1, "needs a token");
  expect_failure(ctl({"status"}, {}), 1, "boidsctl invite");

  const Words script{python(), "-c", "import boids, sys; boids.connect(sys.argv[1]).pause()", url};
  Environment user{{"PYTHONPATH", program_path("../python")}, {"PYTHONDONTWRITEBYTECODE", "1"}};
  EXPECT_THAT(run(script, user).err, HasSubstr("needs a token"));
  user.insert(owner.begin(), owner.end());
  EXPECT_EQ(run(script, user).err, "");

  const std::string token = content_of(home.path("boids/running/" + url.substr(5) + ".token"));
  ASSERT_GT(token.size(), 28);
  EXPECT_THAT(server.out() + server.err(), Not(HasSubstr(token.substr(0, 28))));
}

TEST_F(Defaults, AProxyThatSendsNoForwardingHeaderLetsNoStrangerIn) {
  const std::string front = "127.0.0.1:" + std::to_string(free_port());
  const Sandbox files;
  const Process nginx = start_nginx(
      files, "server { listen " + front + "; location / { proxy_pass http://" + url.substr(5) +
                 "; proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; "
                 "proxy_set_header Connection upgrade; } }");
  Finished made;
  ASSERT_TRUE(eventually([&] {
    made = ctl({"--url", front, "token", "create", "--role", "admin"}, {});
    return made.err.find("Connection refused") == std::string::npos;
  }));
  expect_failure(made, 1, "needs a token");
}

TEST_F(Defaults, NoProcessShowsASecretInItsCommandLine) {
  const std::string key = ctl({"token", "create"}, owner).out.substr(0, 28);
  for (const Words& flags : std::vector<Words>{{"--url", url, "--token", key},
                                               {"--url", url, "--token=" + key},
                                               {"--url", url + "#" + key}}) {
    Process watcher(Words{program_path("boidsctl"), "--json"} + flags + Words{"watch"});
    ASSERT_THAT(watcher.first_line(), HasSubstr("murmuration"));
    EXPECT_THAT(content_of("/proc/" + std::to_string(watcher.id()) + "/cmdline"),
                AllOf(HasSubstr("watch"), Not(HasSubstr(key))));
  }
  const RedisServer redis({"--requirepass", "sesame"});
  const Server member({"--redis", "redis://:sesame@" + redis.address(), "--redis-may-lose-data"});
  EXPECT_THAT(content_of("/proc/" + std::to_string(member.process().id()) + "/cmdline"),
              Not(HasSubstr("sesame")));
}

TEST(NoTokens, AreRefusedBeyondLoopbackButAnOldConfigFileStillStarts) {
  for (const Words& wider : std::vector<Words>{{"--listen", "0.0.0.0:0"},
                                               {"--advertise", "wss://flock.example"},
                                               {"--link-url", "wss://flock.example"}})
    expect_failure(run(on_a_free_port + wider + Words{"--require-token=false"}), 1,
                   "it is refused unless");
  const Sandbox files;
  const Server server(
      {"--listen", "0.0.0.0:0", "--config", files.write("a.toml", "require_token = false")});
  expect_failure(run(server.ctl_command({"status"})), 1, "needs a token");
}

TEST(RedisSettings, ThatCanLoseEditsOrAreHiddenNeedTheFlag) {
  const RedisServer usual(Words{});
  expect_failure(run(on_a_free_port + Words{"--redis", usual.url()}), 1,
                 "Put 'appendonly yes' (it has no), 'appendfsync always' (it has everysec) into");
  EXPECT_EQ(usual.ask({"DBSIZE"}), "0\n");

  const Sandbox data;
  Server({"--data-dir", data.path("")}).stop(SIGTERM);
  expect_failure(run({program_path("boids-server"), "migrate", "--data-dir", data.path(""),
                      "--redis", usual.url()}),
                 1, "--redis-may-lose-data");

  const RedisServer silent(
      {"--appendonly", "yes", "--appendfsync", "always", "--rename-command", "CONFIG", ""});
  expect_failure(run(on_a_free_port + Words{"--redis", silent.url()}), 1,
                 "does not show its settings");
  for (const RedisServer* const redis : {&usual, &silent})
    EXPECT_EQ(
        Server({"--redis", redis->url(), "--redis-may-lose-data"}).json({"status"})["session"],
        "main");
}

}  // namespace
}  // namespace boids::test
