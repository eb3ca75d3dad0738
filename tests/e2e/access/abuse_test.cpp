// Clients that misbehave, and worlds made too heavy, on the real server.
#include <list>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

// NOLINTNEXTLINE(readability-redundant-string-init): it is empty only in some builds.
constexpr std::string_view sanitizers = BOIDS_SANITIZE;
constexpr double most_growth =
    sanitizers.empty() ? 40e6 : 1e10;  // A sanitizer keeps what is freed.

std::string hello_frame() {
  v1::ClientMessage message;
  message.mutable_hello()->set_version(1);
  message.mutable_hello()->set_join(true);
  message.mutable_hello()->set_encoding(v1::ENCODING_PLAIN);
  return Tcp::frame(message.SerializeAsString());
}

std::string request_frame(const std::string& text) {
  v1::ClientMessage message;
  *message.mutable_request() = request(text);
  return Tcp::frame(message.SerializeAsString());
}

/// A server with a viewer that must keep its connection and its snapshots, and whose memory must
/// not follow what is done to it.
struct Besieged {
  explicit Besieged(const Words& flags = {}, const Words& launcher = {})
      : server(Words{"--scenario", "classic"} + flags, launcher) {}
  ~Besieged() {
    EXPECT_TRUE(viewer.sees_ticks());
    EXPECT_EQ(viewer.welcomes, 1);
    EXPECT_LT(server.metric("process_resident_memory_bytes") - memory, most_growth);
  }

  bool has_members(std::size_t count) {
    return run_until(loop, [&] { return viewer.client.replica().members.size() == count; });
  }

  Server server;
  net::Loop loop;
  Guest viewer{loop, server.url()};
  double memory = server.metric("process_resident_memory_bytes");
};

TEST(Abuse, AClientThatStopsReadingGetsNoMoreSnapshotsAndIsClosedWhenRepliesPileUp) {
  Besieged scene({"--set", "count=40000", "--set", "max_force=0", "--set", "cohesion.weight=0",
                  "--set", "alignment.weight=0", "--set", "separation.weight=0"});
  const Tcp deaf(scene.server.port());
  deaf.upgrade();
  deaf.write(hello_frame());
  ASSERT_TRUE(scene.has_members(2));
  for (int second = 0; second < 3; ++second) {  // Over 40 MB of snapshots.
    EXPECT_TRUE(scene.viewer.sees_ticks(60));
    deaf.write(request_frame("list_sessions {}"));  // Or it would be closed for its silence.
  }
  EXPECT_LT(scene.server.metric("process_resident_memory_bytes") - scene.memory, most_growth / 2);
  for (int i = 0; i < 200; ++i) deaf.write(request_frame("export_boids {}"));
  EXPECT_TRUE(scene.has_members(1));
  EXPECT_TRUE(run_until(scene.loop, [&] {
    return scene.server.log().find("reading too slowly") != std::string::npos;
  }));
}

TEST(Abuse, TricklingHandshakesAreBoundedAndKeepNobodyOut) {
  Besieged scene({"--limit", "pending_connections=8"});
  std::list<Tcp> tricklers;
  for (int i = 0; i < 200; ++i)
    tricklers.emplace_back(scene.server.port()).write("GET / HTTP/1.1\r\nX: ");
  EXPECT_LE(scene.server.metric("boids_pending_connections"), 8);
  EXPECT_EQ(scene.server.json({"status"})["members"], 1);

  Tcp wordy(scene.server.port());
  wordy.write("GET / HTTP/1.1\r\nX: " + std::string(20'000, 'x'));
  EXPECT_TRUE(eventually([&] { return wordy.received().starts_with("HTTP/1.1 400"); }));
  Tcp hasty(scene.server.port());
  hasty.upgrade();
  hasty.write(Tcp::frame(std::string(5000, 'x')));
  EXPECT_TRUE(eventually([&] { return hasty.is_closed(); })) << "a hello is small";
}

TEST(Abuse, AFloodIsRefusedAndThenCutOff) {
  Besieged scene({"--limit", "commands_per_second=20"});
  const std::string ping("\x89\x80\0\0\0\0", 6);
  std::list<Tcp> flooders;
  for (const std::string& frame : {request_frame("spawn { count: 1 }"),
                                   request_frame("get_status {}"), Tcp::frame("junk"), ping}) {
    Tcp& flooder = flooders.emplace_back(scene.server.port());
    flooder.upgrade();
    flooder.write(hello_frame());
    std::string burst;
    for (int i = 0; i < 1000; ++i) burst += frame;
    const std::size_t logged = scene.server.log().size();
    // The flooder is told why too, but one that is still writing may lose that to a reset.
    EXPECT_TRUE(run_until(scene.loop, [&] {
      flooder.write(burst);
      flooder.received();
      return scene.server.log().find("for flooding", logged) != std::string::npos;
    }));
  }
  for (Tcp& flooder : flooders)
    EXPECT_TRUE(run_until(scene.loop, [&] { return flooder.is_closed(); }));
  EXPECT_GT(scene.server.metric("boids_refusals_total{code=\"limit\"}"), 1000);
  EXPECT_LT(scene.server.json({"status"})["boids"], 500);
}

TEST(Abuse, RunningOutOfFileDescriptorsPasses) {
  if (sanitizers.find("undefined") != std::string_view::npos) {
    GTEST_SKIP() << "UBSan needs two descriptors to check a type, and reports a fault without them";
  }
  Besieged scene;
  const std::string process = std::to_string(scene.server.process().id());
  ASSERT_EQ(run({"prlimit", "--pid", process, "--nofile=40:"}).code, 0);
  {
    std::list<Tcp> crowd;
    for (int i = 0; i < 60; ++i) crowd.emplace_back(scene.server.port());
    EXPECT_TRUE(eventually(
        [&] { return scene.server.log().find("Too many open files") != std::string::npos; }));
    EXPECT_TRUE(scene.viewer.sees_ticks());
    EXPECT_EQ(scene.viewer.ask("spawn { count: 1 }"), "");
  }
  EXPECT_TRUE(eventually([&] { return scene.server.ctl({"status"}).code == 0; }));
}

TEST(Abuse, WithFewFileDescriptorsTheServerSaysThatItIsFull) {
  Besieged scene({}, {"prlimit", "--nofile=48:48"});
  std::list<Guest> guests;
  while (guests.size() < 48 &&
         guests.emplace_back(scene.loop, scene.server.url()).client.connected()) {
  }
  EXPECT_THAT(guests.back().client.trouble(),
              HasSubstr("the server is full: it takes 18 connections"));
  EXPECT_EQ(scene.server.http("/healthz"), "200 ok\n");
}

TEST(Limits, RefuseClearlyAndALargeImportStillWorks) {
  const Sandbox files;
  const Server server({"--scenario", "classic", "--limit", "boids=20000", "--limit", "things=2",
                       "--limit", "message_bytes=8192", "--limit", "commands_per_second=5",
                       "--limit", "connections_per_address=2"});
  server.json({"pause"});
  for (const Words& words : std::vector<Words>{{"spawn", "19951"},
                                               {"set", "count=20001"},
                                               {"species", "add", "b", "--set", "count=20000"},
                                               {"reset", "bench"},
                                               {"session", "create", "a", "--scenario", "bench"}}) {
    expect_failure(server.ctl(words), 1, "on this server a world holds at most 20000");
  }
  server.json({"set", "leader.count=2"});
  expect_failure(server.ctl({"circle", "add", "--at", "1,1"}), 1, "3 placed things");
  expect_failure(server.ctl({"set", "predator.count=1"}), 1, "3 placed things");
  expect_failure(
      server.ctl({"reset", files.write("long.toml", "count = 1\n#" + std::string(9000, 'x'))}), 1,
      "takes at most 8192");

  std::string csv = "x,y,vx,vy\n";
  for (int i = 0; i < 20'000; ++i) csv += std::to_string(i % 600) + ",1,1,0\n";
  EXPECT_EQ(server.json({"import", files.write("a.csv", csv)})["boids"], 20'000);
  expect_failure(server.ctl({"import", files.write("a.csv", csv + "1,1,1,1\n")}), 1,
                 "at most 20000 boids");

  net::Loop loop;
  const std::string link = server.json({"invite"})["link"];
  ASSERT_TRUE(eventually([&] { return server.metric("boids_connections") == 0; }));
  Guest first(loop, link);
  const Guest second(loop, link);
  EXPECT_THAT(Guest(loop, link).client.trouble(), HasSubstr("2 connections from one address"));
  std::string refusal;
  for (int i = 0; i < 1000 && refusal.empty(); ++i) refusal = first.ask("list_sessions {}");
  EXPECT_THAT(refusal, HasSubstr("takes 5 a second"));
}

/// Each of these ticks would take many minutes, so an answer shows that it was given up.
TEST(HeavyWorld, SlowsDownAloneAndStillAnswersReadsPausesAndResets) {
  const Server server;
  net::Loop loop;
  Guest neighbour(loop, server.url());
  server.json({"session", "create", "heavy", "--scenario", "classic", "--paused", "--set",
               "count=0", "--set", "rays.count=64", "--set", "rays.length=1000"});
  Guest admin(loop, server.url() + "/heavy");
  for (int i = 0; i < 300; ++i) {
    ASSERT_EQ(admin.ask("place { thing { kind: KIND_CIRCLE radius: 0.5 at { x: " +
                        std::to_string(2 * i) + " y: 300 } } }"),
              "");
  }
  server.json({"--session", "heavy", "set", "count=200000"});
  const auto before = server.json({"--session", "heavy", "status"});

  ASSERT_EQ(admin.ask("resume {}"), "");
  EXPECT_TRUE(neighbour.sees_ticks(60));
  EXPECT_EQ(server.json({"--session", "heavy", "status"})["tick"], 0);
  EXPECT_EQ(server.http("/healthz"), "200 ok\n");
  EXPECT_TRUE(Guest(loop, server.url() + "/heavy").client.connected());
  ASSERT_EQ(admin.ask("pause {}"), "");
  EXPECT_EQ(server.json({"--session", "heavy", "status"})["state_hash"], before["state_hash"])
      << "half a tick leaves no trace";

  // An edit can be as slow: no boid finds a free place in a world that is all obstacle.
  std::string refusal;
  ASSERT_EQ(admin.ask("set { settings { key: 'max_speed' value { number: 1000 } } }"), "");
  admin.client.send(
      request("place { thing { kind: KIND_CIRCLE radius: 9000 at { x: 1 } } }"),
      [&](const Result<v1::Reply>& reply) { refusal = reply ? "done" : reply.error().message; });
  ASSERT_EQ(admin.ask("reset { builtin: 'classic' }"), "");
  EXPECT_THAT(refusal, HasSubstr("nothing was changed"));
  EXPECT_TRUE(admin.sees_ticks());
}

}  // namespace
}  // namespace boids::test
