// A cluster in good health: placing, finding, tokens, and moving a data directory in.
#include "tests/support/cluster.hpp"

#include <csignal>
#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/network/nginx.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

Finished server_command(const Words& arguments, const Environment& environment = {}) {
  return run(Words{program_path("boids-server")} + arguments, environment);
}

TEST(Cluster, SessionsSpreadByLoadAndEachIsReachableThroughEveryServer) {
  Trio trio;
  trio.servers[0].json(
      {"session", "create", "large", "--scenario", "bench", "--set", "count=20000", "--paused"});
  for (int i = 1; i <= 4; ++i) {
    trio.servers[0].json({"session", "create", "s" + std::to_string(i), "--scenario", "classic",
                          "--set", "count=" + std::to_string(i), "--paused"});
  }
  trio.servers[0].json({"status"});
  std::multiset<std::size_t> shares;
  for (const auto& server : trio.servers[1].json({"cluster"})) {
    shares.insert(server["sessions"].size());
    EXPECT_EQ(server["sessions"].size() == 1, server["boids"] == 20000) << server;
  }
  EXPECT_THAT(shares, testing::ElementsAre(1, 2, 3));
  for (const Server& through : trio.servers) {
    EXPECT_EQ(through.json({"session", "list"}).size(), 6);
    for (int i = 1; i <= 4; ++i)
      EXPECT_EQ(through.json({"--session", "s" + std::to_string(i), "status"})["boids"], i);
    expect_failure(through.ctl({"--session", "none", "status"}), 1, "there is no session 'none'");
    expect_failure(through.ctl({"session", "create", "s1"}), 1, "there is already a session s1");
  }

  const Server& elsewhere = trio.any_but(&trio.owner_of("s2"));
  elsewhere.json({"session", "copy", "s2", "twin"});
  EXPECT_EQ(elsewhere.json({"--session", "twin", "status"})["state_hash"],
            elsewhere.json({"--session", "s2", "status"})["state_hash"]);
  net::Loop loop;
  Guest ada(loop, elsewhere.url() + "/s2", "ada");
  EXPECT_TRUE(eventually([&] { return Trio::listed(elsewhere, "s2")["members"] == 1; }));
  elsewhere.json({"session", "delete", "s2"});
  ASSERT_TRUE(ada.is_sent_away());
  EXPECT_THAT(ada.client.trouble(), HasSubstr("there is no session 's2'"));
  expect_failure(elsewhere.ctl({"session", "delete", "s2"}), 1, "there is no session 's2'");
}

TEST(Cluster, ASleepingSessionHasNoOwnerAndWakesAsItWas) {
  Trio trio({"--limit", "sleep_seconds=1"});
  trio.servers[0].json({"pause"});
  const auto before = trio.servers[1].json({"status"});
  ASSERT_TRUE(eventually([&] { return Trio::listed(trio.servers[2], "main")["asleep"] == true; }));
  EXPECT_EQ(trio.redis.ask({"HLEN", "boids:owners"}), "0\n");
  EXPECT_EQ(trio.servers[2].json({"status"})["state_hash"], before["state_hash"]);
}

TEST(Cluster, TokensHoldOnEveryServerAndLinksNameTheLoadBalancer) {
  Trio trio({"--require-token", "--link-url", "wss://flock.example"});
  const Server& owner = trio.owner_of("main");
  const Server& other = trio.any_but(&owner);
  const auto invite = other.json({"invite"});  // With that server's admin token, at the owner.
  const std::string token = invite["token"];
  EXPECT_EQ(invite["link"], "wss://flock.example:443/main#" + token);
  EXPECT_EQ(invite["web_link"], "https://flock.example/#" + token);
  net::Loop loop;
  Guest ada(loop, other.url() + "#" + token, "ada");
  ASSERT_TRUE(ada.comes_in());
  EXPECT_THAT(ada.ask("get_cluster {}"), HasSubstr("your invite is only for the session main"));
  other.json({"token", "revoke", invite["id"], "--with-members"});
  EXPECT_TRUE(ada.is_sent_away());
  for (const Server& server : trio.servers)
    expect_failure(server.ctl({"--token", token, "status"}), 1, "the token is wrong");
  for (const std::string& origin :
       {"http://" + other.address(), std::string("https://flock.example")})
    EXPECT_THAT(owner.http("/", {"Origin: " + origin}), testing::StartsWith("200"));
  EXPECT_THAT(owner.http("/", {"Origin: http://127.0.0.1:1"}), testing::StartsWith("403"));
}

TEST(Cluster, ClientsGetThroughALoadBalancer) {
  Trio trio;
  const Sandbox files;
  const std::string address = "127.0.0.1:" + std::to_string(free_port());
  std::string config = "upstream boids {";
  for (const Server& server : trio.servers)
    config += "server " + server.address() + " max_fails=0;";
  config += "} server { listen " + address +
            "; location / { proxy_pass http://boids; proxy_http_version 1.1;"
            "proxy_set_header Host $http_host; proxy_set_header Upgrade $http_upgrade;"
            "proxy_set_header Connection upgrade; }}";
  const Process nginx = start_nginx(files, config);
  ASSERT_TRUE(eventually([&] {
    return trio.servers[0].ctl({"--url", address, "status"}).code == 0;
  })) << nginx.err();
  for (int i = 0; i < 6; ++i) trio.servers[0].json({"--url", address, "spawn", "1"});
  EXPECT_EQ(trio.servers[0].json({"status"})["boids"], 56);
}

TEST(Cluster, NoClientGoesOnFromTlsToPlainText) {
  const Sandbox files;
  const std::string certificate = files.path("our.pem");
  ASSERT_EQ(
      run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=our", "-addext",
           "subjectAltName=IP:127.0.0.1", "-keyout", files.path("our.key"), "-out", certificate})
          .code,
      0);
  const RedisServer redis;
  Server plain({"--redis", redis.url(), "--scenario", "classic"});
  plain.json({"status"});
  const Server secure(
      {"--redis", redis.url(), "--tls-cert", certificate, "--tls-key", files.path("our.key")});
  const double accepted = plain.metric("boids_accepted_connections_total");
  expect_failure(secure.ctl({"--ca", certificate, "status"}), 1,
                 "where the token would travel unencrypted");
  EXPECT_EQ(plain.metric("boids_accepted_connections_total"), accepted + 1)
      << "only the scrape itself";

  EXPECT_EQ(plain.json({"session", "create", "safe", "--scenario", "classic"})["server"],
            secure.url());
  EXPECT_EQ(plain.json({"--ca", certificate, "--session", "safe", "status"})["boids"], 50)
      << "the other way is fine";
}

TEST(Cluster, ARedirectDoesNotUnlockTheUsersOwnServer) {
  const Server own({"--require-token"});
  const RedisServer redis;
  const Server impostor({"--redis", redis.url(), "--advertise", own.url()});
  impostor.json({"status"});
  const Server stranger({"--redis", redis.url()});
  expect_failure(own.ctl({"--url", stranger.url(), "status"}), 1, "needs a token");
}

TEST(Cluster, AFullRedisRefusesEditsButKeepsLeasesAndCanBeGivenRoom) {
  const std::string lease_is_at_risk = "sessions will freeze";
  RedisServer redis;
  const Server server({"--redis", redis.url(), "--scenario", "classic"});
  server.json({"session", "create", "large", "--scenario", "bench", "--paused"});
  server.json({"--session", "large", "token", "create"});
  redis.ask({"CONFIG", "SET", "maxmemory", "1"});
  expect_failure(server.ctl({"pause"}), 1, "OOM");
  redis.ask({"DEL", "boids:past-servers"});
  EXPECT_TRUE(eventually([&] { return redis.ask({"EXISTS", "boids:past-servers"}) == "1\n"; }))
      << "a renewal writes it again";
  server.json({"session", "delete", "large"});
  EXPECT_THAT(server.log(), testing::Not(HasSubstr(lease_is_at_risk)));
  EXPECT_EQ(redis.ask({"EXISTS", "boids:session:large", "boids:tokens"}), "0\n");
  redis.ask({"CONFIG", "SET", "maxmemory", "0"});
  EXPECT_TRUE(eventually([&] { return server.ctl({"spawn", "1"}).code == 0; }));

  redis.kill();
  EXPECT_TRUE(server.logs(lease_is_at_risk)) << "so the check above can fail";
  redis.start();
  EXPECT_TRUE(eventually([&] { return server.ctl({"spawn", "1"}).code == 0; }));
}

TEST(Cluster, LostDataIsLoggedAndTheOwnersCanStartOver) {
  Trio trio({"--require-token"});
  trio.redis.ask({"FLUSHALL"});
  EXPECT_TRUE(eventually([&] {
    return (trio.servers[0].log() + trio.servers[1].log() + trio.servers[2].log())
               .find("error: Redis has lost") != std::string::npos;
  }));
  for (const Server& server : trio.servers)
    EXPECT_TRUE(eventually([&] { return server.ctl({"status"}).code == 0; }));
}

TEST(Cluster, AServerWithATakenAddressIsRefusedAndChangesNoToken) {
  const Trio trio({"--require-token"});
  const std::string tokens = trio.redis.ask({"HGETALL", "boids:tokens"});
  ASSERT_THAT(tokens, HasSubstr("the owner of " + trio.servers[0].url()));
  const Words twin{program_path("boids-server"), "--listen", "127.0.0.1:0", "--advertise",
                   trio.servers[0].url()};
  expect_failure(run(with_lease_of(std::chrono::milliseconds(200)) + twin + trio.flags), 1,
                 "another server of the cluster advertises");
  EXPECT_EQ(trio.redis.ask({"HGETALL", "boids:tokens"}), tokens);
}

TEST(Cluster, AWrongAdvertisedAddressIsNamedAsTheCause) {
  const RedisServer redis;
  const Server server(
      {"--redis", redis.url(), "--advertise", "ws://127.0.0.1:" + std::to_string(free_port())});
  server.json({"status"});  // Wakes main there.
  const Server other({"--redis", redis.url()});
  net::Loop loop;
  EXPECT_THAT(Guest(loop, other.url()).client.trouble(),
              HasSubstr("check that server's --advertise"));
}

TEST(Cluster, TheStartNamesEachRiskAndFaultButNeverThePassword) {
  const RedisServer redis({"--requirepass", "s3cret", "--maxmemory-policy", "allkeys-lru",
                           "--appendonly", "yes", "--appendfsync", "always"});
  expect_failure(
      server_command({"--listen", "127.0.0.1:0", "--redis", "redis://:s3cret@" + redis.address()}),
      1, "Put 'maxmemory-policy noeviction' (it has allkeys-lru) into");
  redis.ask({"-a", "s3cret", "CONFIG", "SET", "maxmemory-policy", "noeviction"});
  const Server server(
      {"--redis", "redis://:s3cret@" + redis.address() + "/2", "--log-level", "debug"});
  EXPECT_EQ(redis.ask({"-a", "s3cret", "-n", "2", "HKEYS", "boids:sessions"}), "main\n");
  const Server by_environment({}, {"env", "BOIDS_REDIS=" + redis.url(),
                                   "BOIDS_REDIS_PASSWORD=s3cret", "BOIDS_REDIS_DATABASE=2"});
  EXPECT_EQ(server.json({"cluster"}).size(), 2);

  std::string said = server.log() + by_environment.log();
  const auto fails = [&](const Words& arguments, int code, const std::string& cause) {
    const Finished finished = server_command(Words{"--listen", "127.0.0.1:0"} + arguments);
    expect_failure(finished, code, cause);
    said += finished.err;
  };
  fails({"--redis", redis.url()}, 1, "it needs a password");
  fails({"--redis", "redis://:s3cret2@" + redis.address()}, 1, "it does not accept the password");
  fails({"--redis", "rediss://:s3cret@" + redis.address()}, 1, "TLS");
  fails({"--reddis=redis://:s3cret@" + redis.address()}, 2, "unexpected argument");
  fails({"--redis", "redis://:s3cret@127.0.0.1:" + std::to_string(free_port())}, 1,
        "Connection refused");
  redis.ask({"-a", "s3cret", "SET", "boids:format", "999"});
  fails({"--redis", "redis://:s3cret@" + redis.address()}, 1, "use a newer release");
  EXPECT_THAT(said, testing::Not(HasSubstr("s3cret")));
}

TEST(Cluster, ADataDirectoryMovesInWholeOrNotAtAll) {
  const Sandbox data;
  Server alone({"--data-dir", data.path(""), "--scenario", "hunt"});
  alone.json({"pause"});
  alone.json({"session", "create", "class", "--scenario", "classic", "--paused"});
  alone.json({"--session", "class", "spawn", "7"});
  const std::string key = alone.json({"--session", "class", "token", "create"})["token"];
  const auto main_before = alone.json({"status"});
  EXPECT_EQ(alone.json({"cluster"})[0]["sessions"].size(), 2);

  const RedisServer redis;
  const Server member({"--redis", redis.url(), "--require-token"});
  alone.json({"session", "create", "club", "--paused"});
  for (const char* name : {"class", "club"})
    member.json({"session", "create", name, "--paused", "--seed", "9"});
  const Words migrate{"migrate", "--data-dir", data.path(""), "--redis", redis.url()};
  expect_failure(server_command(migrate), 1, "stop it first");
  alone.stop(SIGKILL);
  expect_failure(server_command(migrate), 1,
                 "nothing was copied; give --rename class=NEW --rename club=NEW");
  member.json({"session", "delete", "club"});
  EXPECT_EQ(member.json({"status"})["scenario"], "murmuration");

  const Finished moved = server_command(migrate + Words{"--rename", "class=year-9"});
  ASSERT_EQ(moved.code, 0) << moved.err;
  EXPECT_THAT(server_command(migrate + Words{"--rename", "class=year-9"}).out,
              HasSubstr("year-9: is there already\nclub: is there already\nmain: is there "
                        "already\nCopied 0 tokens"));
  EXPECT_EQ(member.json({"status"})["state_hash"], main_before["state_hash"]);
  EXPECT_EQ(member.json({"--token", key, "--session", "year-9", "status"})["boids"], 57);
  expect_failure(member.ctl({"--token", key, "--session", "class", "status"}), 1,
                 "is for the session year-9");
}

TEST(Cluster, OpensTheSampleOfFormat1) {
  const Sandbox files;
  std::filesystem::copy(source_path("tests/data/cluster-format-1.rdb"), files.path("dump.rdb"));
  const RedisServer redis({"--dir", files.path("")});
  const Server server({"--redis", redis.url(), "--redis-may-lose-data", "--require-token"});
  const auto sample =
      nlohmann::json::parse(content_of(source_path("tests/data/cluster-format-1.json")));
  const auto status = server.json({"--token", sample["token"], "--session", "class", "status"});
  EXPECT_EQ(status["state_hash"], sample["state_hash"]);
  EXPECT_EQ(status["boids"], 57);
  server.json({"--session", "class", "restore"});
  EXPECT_EQ(server.json({"--session", "class", "status"})["scenario"], "hunt");
}

TEST(Cluster, OpensTheSampleOfASessionInFormat2) {
  const Sandbox files;
  std::filesystem::copy(source_path("tests/data/cluster-session-format-2.rdb"),
                        files.path("dump.rdb"));
  const RedisServer redis({"--dir", files.path("")});
  const Server server({"--redis", redis.url(), "--redis-may-lose-data"});
  EXPECT_EQ(server.json({"status"})["state_hash"], "25eaf531e61f15e8");
  server.json({"restore"});
  EXPECT_EQ(server.json({"status"})["state_hash"], "27ae486c9b33af1c");
}

}  // namespace
}  // namespace boids::test
