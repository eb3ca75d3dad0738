// TLS, a real nginx, real browsers, and a WebSocket client that is not ours.
#include <gmock/gmock.h>

#include "tests/support/network/certificate.hpp"
#include "tests/support/network/nginx.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Tls : public testing::Test {
 protected:
  Tls() {
    for (const std::string name : {"our", "other"}) std::ignore = Certificate(files, name);
  }

  Finished independent_client(const std::string& url, const std::string& token = "") const {
    return run_python("tests/e2e/python/independent_client.py", {url, token, certificate});
  }

  static Finished ctl(const std::string& url, const Words& arguments) {
    return run(Words{program_path("boidsctl"), "--url", url} + arguments);
  }

  /// nginx with TLS, by the manual's `location` block, at this path.
  Process start_proxy(const std::string& port, const std::string& path,
                      const Server& server) const {
    return start_nginx(files, "server { listen 127.0.0.1:" + port +
                                  " ssl; ssl_certificate our.pem; ssl_certificate_key our.key;\n" +
                                  location_from_manual(path, server.address()) + "}");
  }

  /// `url` is where the page is, and `reached` how boidsctl gets to its server.
  static void expect_main_path(const std::string& browser, const std::string& url,
                               const Server& server, const Words& reached = {}) {
    const std::string key =
        server.json(reached + Words{"token", "create", "--role", "admin"})["token"];
    const Finished finished =
        run_node("networks", Words{"main_path_in_" + browser, url} +
                                 server.ctl_command(reached + Words{"--token", key}));
    EXPECT_EQ(finished.code, 0) << finished.err;
  }

  Sandbox files;
  std::string certificate = files.path("our.pem");
};

TEST_F(Tls, AnIndependentClientWorksWithoutIt) {
  const Server server;
  const Finished finished = independent_client(server.url());
  EXPECT_EQ(finished.out, "57\n") << finished.err;
  expect_failure(ctl("wss://" + server.address(), {"status"}), 1,
                 "if the server has no certificate, use ws://");
}

TEST_F(Tls, TheServerSpeaksItAndClientsVerifyIt) {
  const Server server({"--scenario", "classic", "--tls-cert", certificate, "--tls-key",
                       files.path("our.key"), "--require-token"});
  const std::string url = "wss://localhost:" + std::to_string(server.port());
  const Words owner{"--url", url, "--ca", certificate};
  const std::string token = server.json(owner + Words{"invite"})["token"];
  const Finished finished = independent_client(url, token);
  EXPECT_EQ(finished.out, "57\n") << finished.err;
  server.json(owner + Words{"reset", "bench", "--paused"});
  server.json(owner + Words{"export", files.path("large.csv")});
  EXPECT_EQ(server.json(owner + Words{"import", files.path("large.csv")})["boids"], 100'000);

  expect_failure(ctl(url, {"status"}), 1, "its certificate is not trusted");
  expect_failure(ctl(url, {"--ca", files.path("other.pem"), "status"}), 1,
                 "its certificate is not trusted");
  expect_failure(ctl(server.url(), {"--ca", certificate, "status"}), 1, "IP address mismatch");
  expect_failure(ctl(server.address(), {"status"}), 1, "this port speaks TLS; use wss://");
  expect_failure(ctl(url, {"--ca", files.path("our.key"), "status"}), 1,
                 "is not a PEM certificate");
}

TEST_F(Tls, AWrongKeyOrAMissingFileStopsTheStart) {
  const Words server{program_path("boids-server"), "--listen", "127.0.0.1:0", "--tls-cert",
                     certificate};
  expect_failure(run(server), 2, "go together");
  expect_failure(run(server + Words{"--tls-key", files.path("none.key")}), 1,
                 "none.key: No such file");
  expect_failure(run(server + Words{"--tls-key", files.path("other.key")}), 1,
                 "other.key is not the");
}

TEST_F(Tls, TheManualsNginxConfigurationCarriesClientsAndEndsLocalTrust) {
  const std::string port = std::to_string(free_port());
  const std::string url = "wss://localhost:" + port;
  const Server server({"--scenario", "classic", "--advertise", url});
  const Process nginx = start_proxy(port, "/", server);

  const auto invite = server.json({"invite"});
  ASSERT_TRUE(eventually([&] {
    return ctl(invite["link"], {"--ca", certificate, "status"}).code == 0;
  })) << nginx.err();
  expect_failure(independent_client(url), 1, "needs a token");
  const Finished finished = independent_client(url, invite["token"]);
  EXPECT_EQ(finished.out, "57\n") << finished.err;
}

using WebPageOverTls = Tls;

TEST_F(WebPageOverTls, WorksInChromiumWithTheServersOwnCertificate) {
  const Server server({"--scenario", "classic", "--tls-cert", certificate, "--tls-key",
                       files.path("our.key"), "--require-token"});
  const std::string host = "localhost:" + std::to_string(server.port());
  expect_main_path("chromium", "https://" + host, server,
                   {"--url", "wss://" + host, "--ca", certificate});
}

TEST_F(WebPageOverTls, WorksInFirefoxUnderAPathBehindNginx) {
  const std::string port = std::to_string(free_port());
  const std::string place = "localhost:" + port + "/flock";
  const Server server(
      {"--scenario", "classic", "--require-token", "--advertise", "wss://" + place});
  const Process nginx = start_proxy(port, "/flock/", server);
  ASSERT_TRUE(eventually([&] {
    return ctl(server.json({"invite"})["link"], {"--ca", certificate, "status"}).code == 0;
  })) << nginx.err();
  expect_main_path("firefox", "https://" + place, server);
}

}  // namespace
}  // namespace boids::test
