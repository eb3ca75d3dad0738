// A cluster on a real Redis that speaks TLS.
#include <gmock/gmock.h>

#include "server/store/redis.hpp"
#include "tests/support/cluster.hpp"
#include "tests/support/network/certificate.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::test {
namespace {

TEST(RedisOverTls, WorksWithTheRightCertificatesAndOtherwiseSaysWhatIsWrong) {
  const auto fails = [](const Words& arguments, const std::string& cause) {
    expect_failure(run(Words{program_path("boids-server"), "--listen", "127.0.0.1:0"} + arguments),
                   1, cause);
  };
  fails({"--redis", "redis://127.0.0.1:1", "--redis-ca", "a.pem"}, "must begin with rediss://");
  fails({"--redis", "rediss://127.0.0.1:1", "--redis-cert", "a.pem"}, "go together");
  if (!store::RedisTls::load({})) {
    fails({"--redis", "rediss://127.0.0.1:1"}, "needs a hiredis with TLS");
    return;
  }

  const Sandbox files;
  const Certificate ours(files, "our");
  const Certificate other(files, "other");
  const std::string port = std::to_string(free_port());
  RedisServer redis({"--tls-port", port, "--tls-cert-file", ours.file, "--tls-key-file", ours.key,
                     "--tls-ca-cert-file", other.file, "--appendonly", "yes", "--appendfsync",
                     "always"});
  const Words url{"--redis", "rediss://localhost:" + port};
  const Words trust{"--redis-ca", ours.file};
  const Words identity{"--redis-cert", other.file, "--redis-key", other.key};

  const Server server(url + trust + identity + Words{"--scenario", "classic"});
  server.json({"spawn", "7"});
  EXPECT_EQ(redis.ask({"HKEYS", "boids:sessions"}), "main\n");
  redis.kill();
  redis.start();
  EXPECT_TRUE(eventually([&] { return server.ctl({"set", "count=60"}).code == 0; }));
  EXPECT_EQ(server.json({"status"})["boids"], 60);

  fails(url + identity, "its certificate is not trusted");
  fails(Words{"--redis", "rediss://127.0.0.1:" + port} + trust + identity, "not for 127.0.0.1");
  fails(url + trust, "--redis-cert");
  fails(Words{"--redis", "rediss://" + redis.address()} + trust, "use redis://");
  fails(url + Words{"--redis-ca", ours.key}, "cannot read a PEM certificate from --redis-ca");
  fails(url + Words{"--redis-cert", other.file, "--redis-key", ours.key}, "must be the PEM key");
}

}  // namespace
}  // namespace boids::test
