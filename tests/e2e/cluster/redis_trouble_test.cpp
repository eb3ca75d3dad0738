// A real server on a Redis that is distant, demoted or full.
#include <list>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(RedisTrouble, ACrowdThatJoinsAtOnceIsServedOverASlowLink) {
  const RedisServer redis;
  Link link(redis.port());
  const Server server({"--redis", "redis://" + link.address(), "--scenario", "classic"});
  net::Loop loop;
  Guest ada(loop, server.url());
  link.delay = std::chrono::milliseconds(2);
  std::list<sdk::Client> crowd;
  for (int i = 0; i < 200; ++i) {
    // Those who ask for one session share an answer, so most ask for names of their own.
    const auto url = net::parse_url(server.url() + (i % 4 == 0 ? "" : "/s" + std::to_string(i)));
    crowd.emplace_back(loop, sdk::Client::Options{.url = *url}, sdk::Client::Callbacks{});
  }
  ASSERT_TRUE(run_until(loop, [&] {
    return std::ranges::all_of(crowd,
                               [](const auto& each) { return each.connected() || each.gave_up(); });
  }));
  EXPECT_EQ(std::ranges::count_if(crowd, &sdk::Client::connected), 50);
  EXPECT_EQ(ada.ask("spawn { count: 1 }"), "");
  EXPECT_THAT(server.log(), testing::Not(HasSubstr("froze the world")));
}

TEST(RedisTrouble, AfterAFailoverBehindOneAddressTheServerFindsTheNewPrimary) {
  const Words settings{"--repl-diskless-sync-delay", "0"};
  const RedisServer first(settings);
  const RedisServer second(settings);
  Link address(first.port());
  const Server server({"--redis", "redis://" + address.address(), "--redis-may-lose-data",
                       "--scenario", "classic"});
  // A checkpoint would open a second connection, which goes to the new primary by itself.
  server.json({"pause"});
  second.ask({"REPLICAOF", "127.0.0.1", std::to_string(first.port())});
  ASSERT_TRUE(
      eventually([&] { return second.ask({"HEXISTS", "boids:sessions", "main"}) == "1\n"; }));

  second.ask({"REPLICAOF", "NO", "ONE"});
  address.server_port = second.port();
  first.ask({"REPLICAOF", "127.0.0.1", std::to_string(second.port())});
  ASSERT_TRUE(eventually([&] {
    return second.ask({"CLIENT", "LIST", "TYPE", "normal"}).find("cmd=eval") != std::string::npos;
  }));
  EXPECT_TRUE(eventually([&] { return server.ctl({"set", "count=7"}).code == 0; }));
}

TEST(RedisTrouble, TooManyClientsIsNotTakenForAWrongPassword) {
  const RedisServer redis({"--requirepass", "secret", "--maxclients", "1"});
  const Tcp only_client(redis.port());
  expect_failure(run({program_path("boids-server"), "--listen", "127.0.0.1:0", "--redis",
                      "redis://:secret@" + redis.address()}),
                 1, "max number of clients reached");
}

TEST(RedisTrouble, WhenItIsFullAResetOrALowerCountMakesRoom) {
  const RedisServer redis;
  const Server server({"--redis", redis.url(), "--scenario", "classic"});
  for (const Words& way_out : {Words{"set", "count=50"}, Words{"reset", "classic"}}) {
    redis.ask({"CONFIG", "SET", "maxmemory", "0"});
    server.json({"reset", "classic", "--paused", "--set", "count=400000"});
    redis.ask({"CONFIG", "SET", "maxmemory", "6mb"});
    EXPECT_EQ(server.ctl({"spawn", "1"}).code, 1);
    server.json(way_out);
    const std::string memory = redis.ask({"INFO", "memory"});
    EXPECT_LT(std::stoull(memory.substr(memory.find("used_memory:") + 12)), 6'000'000) << memory;
    server.json({"spawn", "1"});
  }
}

}  // namespace
}  // namespace boids::test
