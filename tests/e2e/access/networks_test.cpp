// Servers under a path, on both loopback addresses, and with few cores; names with many addresses.
#include <csignal>

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sched.h>
#include <unistd.h>

#include "tests/support/clients.hpp"
#include "tests/support/network/path_proxy.hpp"
#include "tests/support/redis.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

/// The parameter says whether nginx strips the path.
class UnderAPath : public testing::TestWithParam<bool> {
 protected:
  UnderAPath() {
    proxy.start({{"/flock", server, GetParam()}});
    for (const std::string name : {"class", "flock"})
      server.json({"session", "create", name, "--scenario", "classic"});
  }

  PathProxy proxy;
  Server server{{"--scenario", "classic", "--require-token", "--advertise", proxy.url("/flock/")}};
  std::string key = server.json({"token", "create", "--role", "admin", "--all-sessions"})["token"];
};

INSTANTIATE_TEST_SUITE_P(, UnderAPath, testing::Bool(),
                         [](const auto& strips) { return strips.param ? "Stripped" : "Kept"; });

TEST_P(UnderAPath, BoidsctlReachesTheSessionThatAUserMeans) {
  const auto session_at = [&](const std::string& url, const Words& more = {}) {
    return server.json(Words{"--url", url, "--token", key, "status"} + more)["session"];
  };
  for (const auto& [path, session] : std::map<std::string, std::string>{
           {"/flock", "main"},
           {"/flock/", "main"},
           {"/flock/class", "class"},
           {"/flock/class/", "class"},
           {"/flock/flock", "flock"},
           {"/flock/flock/", "flock"},
       }) {
    EXPECT_EQ(session_at(proxy.url(path)), session) << path;
    EXPECT_EQ(session_at(proxy.url(path), {"--session", "class"}), "class") << path;
  }
  EXPECT_THAT(
      run(server.ctl_command({"--url", proxy.url("/flock/"), "--token", key, "--json", "status"}),
          {{"BOIDS_SESSION", "class"}})
          .out,
      HasSubstr("\"class\""));
  EXPECT_EQ(session_at(server.url() + "/class/"), "class");
  EXPECT_EQ(session_at(server.url() + "/flock"), "flock");
  expect_failure(server.ctl({"--url", proxy.url("/flock/none"), "--token", key, "status"}), 1,
                 "there is no session 'none'");
}

TEST_P(UnderAPath, LinksHoldItAndTheServersPagesAreBelowIt) {
  const auto invite = server.json({"invite"});
  const std::string token = invite["token"];
  EXPECT_EQ(invite["link"], proxy.url("/flock/main#" + token));
  EXPECT_EQ(invite["web_link"], proxy.url("/flock/main#" + token, "http"));
  EXPECT_EQ(server.json({"--url", invite["web_link"], "status"})["session"], "main");
  EXPECT_THAT(proxy.get("/flock/metrics"), HasSubstr("needs a token"));
  EXPECT_THAT(proxy.get("/flock/"), HasSubstr("<title>Boids</title>"));
  EXPECT_EQ(server.http("/healthz"), "200 ok\n");

  const Server balanced({"--require-token", "--link-url", "wss://example.org/~ada/flock"});
  EXPECT_THAT(balanced.json({"invite"})["link"].get<std::string>(),
              testing::StartsWith("wss://example.org:443/~ada/flock/main#"));
}

TEST_P(UnderAPath, TheWebPageJoinsAndKeepsEachServersTokenApart) {
  const Server other({"--require-token", "--advertise", proxy.url("/other")});
  proxy.start({{"/flock", server, GetParam()}, {"/other", other, GetParam()}});
  const Finished finished = run_node(
      "networks",
      Words{"lives_under_a_path",
            proxy.url("/flock ", "http") + other.json({"invite"})["web_link"].get<std::string>()} +
          server.ctl_command({"--token", key}));
  EXPECT_EQ(finished.code, 0) << finished.err;
}

TEST(WebPage, APathNeedsNoLastSlashWhereNoProxyAddsOne) {
  const Server server({"--scenario", "classic", "--advertise", "127.0.0.1/flock"});
  EXPECT_EQ(server.json({"--url", server.url() + "/flock", "status"})["session"], "main");
  const Finished finished =
      run_node("networks", {"opens_main", "http://" + server.address() + "/flock"});
  EXPECT_EQ(finished.code, 0) << finished.err;
}

/// Two servers of a cluster that differ only by their paths. The first owns `main`.
class ClusterUnderPaths : public testing::Test {
 protected:
  ClusterUnderPaths() {
    proxy.start({{"/one", one, true}, {"/two", two, false}});
    EXPECT_TRUE(one.logs(proxy.url("/two") + " is in the cluster"));
    EXPECT_EQ(one.json({"session", "list"})[0]["server"], proxy.url("/one"));
  }

  Words flags(const std::string& path) const {
    return {"--redis", redis.url(), "--scenario", "classic", "--advertise", proxy.url(path)};
  }

  void crash_one() {
    one.stop(SIGKILL);
    redis.hasten_expiry_of(proxy.url("/one"));
  }

  RedisServer redis;
  PathProxy proxy;
  Server one{flags("/one")};
  std::string key = one.json({"token", "create", "--role", "admin", "--all-sessions"})["token"];
  nlohmann::json woken = one.json({"--token", key, "status"});
  Server two{flags("/two")};
};

TEST_F(ClusterUnderPaths, AMemberIsSentToTheOwnerAndFindsTheOtherAfterACrash) {
  EXPECT_EQ(two.json({"--url", proxy.url("/two/"), "--token", key, "status"})["session"], "main");
  net::Loop loop;
  Guest guest(loop, proxy.url("/one/#" + key), "ada", true);
  ASSERT_TRUE(guest.comes_in());
  crash_one();
  ASSERT_TRUE(run_until(loop, [&] { return guest.welcomes == 2; })) << guest.client.trouble();
  EXPECT_EQ(two.json({"--token", key, "status"})["member_names"], nlohmann::json({"ada"}));
}

TEST_F(ClusterUnderPaths, ThePythonExampleIsSentToADeadOwnerAndComesBack) {
  const Sandbox files;
  one.stop(SIGKILL);  // Its whole lease is left, so that Python has started before it expires.
  const Finished finished = run_python(
      "client/examples/sweep.py",
      {proxy.url("/two#" + key), "--values", "2", "--ticks", "20", "--plot", files.path("a.png")});
  EXPECT_EQ(finished.code, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("\n2,"));
}

TEST_F(ClusterUnderPaths, TheWebPageFollowsItsSession) {
  const Finished finished =
      run_node("networks", Words{"follows_its_session", proxy.url("/one/#" + key + " ", "http") +
                                                            std::to_string(one.process().id())} +
                               two.ctl_command({"--token", key}));
  EXPECT_EQ(finished.code, 0) << finished.err;
  one.stop(SIGKILL);
}

bool has_ipv6_loopback() {
  return content_of("/proc/net/if_inet6").find(std::string(31, '0') + "1") != std::string::npos;
}

TEST(Localhost, IsBothLoopbackAddressesAndTheOwnerGetsInOnEach) {
  if (!has_ipv6_loopback()) GTEST_SKIP() << "this machine has no ::1";
  const Server both({"--listen", "localhost:0", "--require-token"});
  for (const std::string host : {"127.0.0.1:", "[::1]:"})
    EXPECT_EQ(both.json({"--url", host + std::to_string(both.port()), "status"})["session"],
              "main");
}

TEST(Localhost, AnAddressInNumbersStaysAloneAndATakenOneIsNamed) {
  if (!has_ipv6_loopback()) GTEST_SKIP() << "this machine has no ::1";
  Server first;
  const std::string port = std::to_string(first.port());
  Process second({program_path("boids-server"), "--listen", "[::1]:" + port});
  ASSERT_EQ(second.first_line(), "listening on ws://[::1]:" + port) << second.err();
  first.stop(SIGTERM);
  expect_failure(run({program_path("boids-server"), "--listen", "localhost:" + port}), 1,
                 "cannot listen on [::1]:" + port + ": the port is already in use");
}

/// A port on 127.0.0.2 whose queue is full, so that the kernel ignores attempts to connect.
class SilentPort {
 public:
  explicit SilentPort(std::uint16_t port) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK + 1)}};
    const auto* const generic = reinterpret_cast<const sockaddr*>(&address);
    require(bind(listener_, generic, sizeof address) == 0 && listen(listener_, 0) == 0 &&
                connect(filler_, generic, sizeof address) == 0,
            "the port is free on 127.0.0.2");
  }
  SilentPort(const SilentPort&) = delete;
  SilentPort& operator=(const SilentPort&) = delete;
  ~SilentPort() {
    close(filler_);
    close(listener_);
  }

 private:
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int filler_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

TEST(Connecting, PassesOverAddressesThatAreSilentOrRefuse) {
  const Server server({"--require-token"});
  const std::string key = server.json({"token", "create"})["token"];
  const SilentPort silent(server.port());
  const Sandbox files;
  const auto status_through = [&](const Words& addresses) {
    std::string hosts;
    for (const std::string& address : addresses) hosts += address + " flock.test\n";
    return run(server.ctl_command({"--url", "flock.test:" + std::to_string(server.port()),
                                   "--token", key, "status"}),
               {{"LD_PRELOAD", "libnss_wrapper.so"},
                {"NSS_WRAPPER_HOSTS", files.write("hosts", hosts)},
                {"NSS_WRAPPER_DISABLE_DEEPBIND", "1"},
                // The wrapper unlocks a mutex that it has not locked.
                {"TSAN_OPTIONS", "report_mutex_bugs=0"},
                {"ASAN_OPTIONS", "verify_asan_link_order=0"}});
  };
  const Finished finished = status_through({"127.0.0.2", "127.0.0.3", "127.0.0.1"});
  EXPECT_EQ(finished.code, 0) << finished.err;
  expect_failure(status_through({"127.0.0.3", "127.0.0.4"}), 1, "is boids-server running there?");
}

TEST(Connecting, GivesUpOnASilentAddress) {
  struct Waiting final : net::Receiver {
    void on_open(net::Socket /*socket*/, const net::RemoteEndpoint& /*remote*/) override {}
    void on_message(std::string_view /*message*/) override {}
    void on_close(const net::CloseReason& reason) override { ending = reason.text; }
    std::optional<std::string> ending;
  };
  const std::uint16_t port = free_port();
  const SilentPort silent(port);
  net::Loop loop;
  const auto client = std::make_shared<Waiting>();
  net::dial(loop, {.address = {"127.0.0.2", port}},
            {.handshake_time = std::chrono::milliseconds(50)}, client);
  ASSERT_TRUE(run_until(loop, [&] { return client->ending.has_value(); }));
  EXPECT_EQ(client->ending, "no answer in time");
}

TEST(Affinity, LimitsAServersCoresAndTheBuildsJobs) {
  const Words on_one_core{"taskset", "--cpu-list", std::to_string(sched_getcpu())};
  const Server server({}, on_one_core);
  EXPECT_EQ(server.json({"cluster"})[0]["cores"], 1);
  EXPECT_EQ(run(on_one_core +
                Words{"bash", "-c", R"(. "$0"; job_count)", source_path("scripts/lib/build.sh")})
                .out,
            "1\n");
}

}  // namespace
}  // namespace boids::test
