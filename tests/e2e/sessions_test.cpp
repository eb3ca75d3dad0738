// Many sessions on the real server, members that come back, and the config file.
#include <csignal>

#include <gmock/gmock.h>

#include "common/core/text.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

nlohmann::json listed(const Server& server, const std::string& name) {
  for (const auto& session : server.json({"session", "list"})) {
    if (session["name"] == name) return session;
  }
  return {};
}

TEST(Sessions, AreCreatedCopiedExactlyAndDeleted) {
  const Server server({"--scenario", "classic", "--limit", "sessions=3"});
  EXPECT_EQ(server
                .ctl({"session", "create", "a", "--scenario", "hunt", "--seed", "5", "--set",
                      "count=40", "--paused"})
                .out,
            server.url() + "/a\n");
  server.json({"--session", "a", "step", "50"});
  server.json({"session", "copy", "a", "b"});
  EXPECT_EQ(server.json({"--session", "a", "step", "50"})["state_hash"],
            server.json({"--session", "b", "step", "50"})["state_hash"]);
  server.json({"--session", "b", "spawn", "60"});
  EXPECT_EQ(listed(server, "b")["boids"], listed(server, "a")["boids"].get<int>() + 60);

  expect_failure(server.ctl({"session", "create", "c"}), 1, "at most 3 sessions");
  expect_failure(server.ctl({"session", "copy", "b", "a"}), 1, "already a session a");
  server.json({"session", "delete", "a"});
  expect_failure(server.ctl({"--session", "a", "status"}), 1, "no session 'a'");
  expect_failure(server.ctl({"session", "delete", "main"}), 1, "reset it instead");
  for (const char* name : {"metrics", "healthz"})
    expect_failure(server.ctl({"session", "create", name}), 1, "own pages");
  for (const char* name : {"", "A", "../a", "a'; DROP TABLE sessions", "=1+1", "a\"}"})
    expect_failure(server.ctl({"session", "create", name}), 1, "cannot name a session");
  expect_failure(server.ctl({"session", "create", "c", "--set", "noise=99"}), 1, "noise must be");
  EXPECT_EQ(server.json({"session", "list"}).size(), 2);
}

TEST(Sessions, SleepWhenLeftAloneUnlessSetToRunOnAndAnyCommandWakesThem) {
  const Sandbox data;
  const Words flags{"--scenario",      "classic",    "--limit",
                    "sleep_seconds=1", "--data-dir", data.path("")};
  Server server(flags);
  net::Loop loop;
  for (const char* name : {"wall", "watched", "idle"})
    server.json({"session", "create", name, "--scenario", "classic"});
  server.json({"--session", "wall", "session", "configure", "--run-on", "true"});
  const Guest guest(loop, server.url() + "/watched");
  server.json({"--session", "idle", "spawn", "5"});
  ASSERT_TRUE(eventually([&] { return listed(server, "idle")["asleep"] == true; }));
  EXPECT_EQ(listed(server, "wall")["asleep"], false);
  EXPECT_EQ(listed(server, "watched")["asleep"], false);

  const auto tick = listed(server, "idle")["tick"];
  EXPECT_GE(server.json({"--session", "idle", "spawn", "5"})["tick"], tick);
  EXPECT_EQ(listed(server, "idle")["boids"], 60);

  server.stop(SIGTERM);
  server.start_again(flags);
  EXPECT_TRUE(eventually([&] { return listed(server, "wall")["asleep"] == false; }));
  EXPECT_EQ(listed(server, "idle")["asleep"], true);
}

TEST(Sessions, ReturnToTheirScenarioWithoutInputAndKeepWhatTheyReplace) {
  const Server server;
  expect_failure(server.ctl({"restore"}), 1, "nothing to restore");
  server.json({"set", "count=9", "predator.count=2"});
  server.json({"session", "configure", "--return-after", "0.01"});
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["boids"] == 50; }));
  EXPECT_EQ(server.json({"status"})["predators"], 0);
  server.json({"session", "configure", "--return-after", "0"});
  server.json({"restore"});
  EXPECT_EQ(server.json({"status"})["boids"], 9);
}

TEST(Reconnection, KeepsTheMemberAndAppliesARetryOnceBeforeTheServerHasNoticed) {
  const Server server({"--scenario", "classic", "--limit", "connections=3"});
  Link link(server.port());
  net::Loop loop;
  Guest bob(loop, server.url(), "bob");
  Guest ada(loop, link.url(), "ada", true);
  const v1::Member before = ada.client.replica().you;

  link.deaf = true;
  std::optional<Result<v1::Reply>> reply;
  ada.client.send(request("place { thing { kind: KIND_PREDATOR } }"),
                  [&](const auto& answer) { reply = answer; });
  ASSERT_TRUE(run_until(loop, [&] { return bob.snapshot.predators_size() == 1; }));
  const Guest last_that_fits(loop, server.url());
  ASSERT_FALSE(reply);
  link.cut = true;

  ASSERT_TRUE(run_until(loop, [&] { return reply.has_value(); }));
  ASSERT_TRUE(*reply) << reply->error().message;
  EXPECT_EQ((*reply)->things().things(0).id(), bob.snapshot.predators(0).id());
  EXPECT_EQ(ada.client.replica().you.SerializeAsString(), before.SerializeAsString());
  ASSERT_TRUE(bob.sees_ticks());
  EXPECT_EQ(bob.snapshot.predators_size(), 1);
  EXPECT_EQ(bob.client.replica().members.size(), 3);
  EXPECT_THAT(bob.events,
              testing::Not(testing::Contains(testing::Property(&v1::Event::summary, "left"))));
}

TEST(Reconnection, BoidsctlFinishesItsCommandAcrossABreak) {
  const Server server;
  server.json({"pause"});
  const int tick = server.json({"status"})["tick"];
  Link link(server.port());
  link.turns_until_deaf = 3;  // The upgrade, the hello and the request.
  Process step({program_path("boidsctl"), "--url", link.url(), "--json", "step", "7"});
  ASSERT_TRUE(eventually([&] { return server.json({"status"})["tick"] == tick + 7; }))
      << step.err();
  link.cut = true;
  ASSERT_TRUE(eventually([&] { return !link.cut; }));
  EXPECT_EQ(step.wait().code, 0) << step.err();
  EXPECT_EQ(server.json({"status"})["tick"], tick + 7);
}

TEST(Names, HarmNoTerminalLogFileOrOtherMember) {
  const Sandbox data;
  const Server server(
      {"--scenario", "classic", "--data-dir", data.path(""), "--log-level", "debug"});
  net::Loop loop;
  Guest bob(loop, server.url(), "bob");
  Process watch(server.ctl_command({"watch"}));
  const std::string link = server.json({"invite"})["link"];
  std::string long_name;
  for (int i = 0; i < 900; ++i) long_name += "🐦";
  std::string shown;
  for (const std::string& name :
       Words{"\x1b[2J\x1b]0;x\a", "a\r\n2030-01-01 00:00:00 error: forged",
             "\xc2\x9b"
             "31m\xe2\x80\xae"
             "evil",
             "\xff\xfe", "x" + long_name, "=HYPERLINK(\"x\")", "@SUM(1),+1;-1", "{}%s%n{0}",
             "'); DROP TABLE tokens;--"}) {
    Process member({program_path("boidsctl"), "--url", link, "--name", name, "watch"});
    ASSERT_TRUE(run_until(loop, [&] { return server.json({"members"}).size() == 3; }));
    server.json({"--name", name, "token", "create", "--label", name});
    EXPECT_EQ(server.ctl({"species", "add", name}).code, 1);
    for (const Words& verb :
         std::vector<Words>{{"members"}, {"status"}, {"token", "list"}, {"--json", "members"}})
      shown += server.ctl(verb).out;
    member.signal(SIGTERM);
    ASSERT_EQ(bob.ask("get_status {}"), "");
    ASSERT_TRUE(run_until(loop, [&] { return server.json({"members"}).size() == 2; }));
  }
  EXPECT_TRUE(bob.sees_ticks());
  EXPECT_EQ(bob.welcomes, 1);
  for (const v1::Event& event : bob.events) EXPECT_LE(event.by().name().size(), 64);

  shown += watch.out() + server.log();
  EXPECT_THAT(shown, testing::AllOf(HasSubstr("{}%s%n{0} joined"), HasSubstr("DROP TABLE"),
                                    testing::Not(HasSubstr("\n2030-01-01"))));
  std::erase(shown, '\n');
  EXPECT_TRUE(printable(shown, SIZE_MAX) == shown);
  server.json({"export", data.path("a.csv")});
  server.json({"scenario", "save", data.path("a.toml")});
  EXPECT_THAT(
      content_of(data.path("a.csv")) + content_of(data.path("a.toml")) + server.http("/metrics"),
      testing::Not(HasSubstr("HYPERLINK")));
}

TEST(ConfigFile, SetsWhatFlagsDoAndFlagsBeatIt) {
  const Sandbox files;
  files.write("mine.toml", "count = 5");
  const std::string config = files.write(
      "server.toml",
      "\xef\xbb\xbf"
      "format = 1\r\nlisten = '127.0.0.1:1'\r\ndata_dir = 'data'\r\nscenario = 'mine.toml'\r\nseed "
      "= 4\r\nrequire_token = true\r\n"
      "allow_origin = ['https://a.example', 'https://b.example']\r\n[set]\r\ncohesion.weight = "
      "2\r\n[limit]\r\nboids = 10\r\nthings = 0\r\n");
  const Server server({"--config", config, "--limit", "boids=20"});
  EXPECT_EQ(server.json({"status"})["seed"], 4);
  EXPECT_EQ(server.json({"get"})["cohesion.weight"], 2);
  EXPECT_NE(content_of(files.path("data/admin.token")), "");
  EXPECT_THAT(server.http("/", {"Origin: https://b.example"}), testing::StartsWith("200"));
  expect_failure(server.ctl({"spawn", "16"}), 1, "at most 20");
  expect_failure(server.ctl({"predator", "add"}), 1, "at most 0");

  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\ndatadir = 'x'", "bad.toml:2: unknown key 'datadir'; did you mean 'data_dir'?"},
           {"[limit]\nboids = -1", "bad.toml:2: boids must be a whole number"},
           {"listen = ['a', 'b']", "bad.toml:1: listen takes one value"},
           {"listen = localhost", "bad.toml:1: this is not valid TOML"},
           {"listen = 7986", "bad.toml:1: listen needs a host too"},
           {"[set]\nrequire_token = true", "bad.toml:2: under [set]: unknown parameter"},
           {"novelty = 1\nformat = 2", "bad.toml:2: this release reads format 1"},
           {"tls_cert = 'a.pem'", "tls_cert and tls_key go together"}}) {
    expect_failure(run({program_path("boids-server"), "--config", files.write("bad.toml", text)}),
                   1, cause);
  }
}

}  // namespace
}  // namespace boids::test
