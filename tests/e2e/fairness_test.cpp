// One client against the rest, on the real server. These check order and progress, not speed.
#include <list>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Fairness : public testing::Test {
 protected:
  std::string link(const std::string& role) const {
    return server.url() + "#" +
           server.json({"token", "create", "--role", role})["token"].get<std::string>();
  }

  /// Sends it without waiting, and counts its reply.
  void send(sdk::Client& client, const std::string& text) {
    client.send(request(text), [this](const Result<v1::Reply>& reply) {
      ++answered;
      // A refusal is answered at once, so it can overtake an earlier edit that is being stored.
      if (!reply) last_refusal = reply.error().message;
    });
  }

  void send_walls(sdk::Client& client) {
    for (int i = 0; i < 250; ++i) {
      send(client, "place { thing { kind: KIND_WALL at { x: " + std::to_string(2 * i) +
                       " } to { x: " + std::to_string(599 - 2 * i) + " y: 599 } } }");
    }
    ASSERT_TRUE(run_until(loop, [this] { return answered >= 5; }));
  }

  std::size_t walls() const { return server.json({"wall", "list"}).size(); }

  Server server{{"--scenario", "classic"}};
  net::Loop loop;
  int answered = 0;
  std::string last_refusal;
};

TEST_F(Fairness, JsonThatIsDeepOrHasNullInAListIsRefusedUnparsed) {
  Tcp client(server.port());
  client.upgrade("boids.v1.json");
  const auto answer_to = [&](const std::string& text) {
    const std::size_t before = client.received().size();
    client.write(Tcp::frame(text));
    EXPECT_TRUE(eventually(
        [&] { return client.received().ends_with("}}") && client.received().size() > before; }));
    return client.received().substr(before);
  };
  answer_to(R"({"hello":{"version":1}})");
  const std::string lists = std::string(20'000, '[') + std::string(20'000, ']');
  EXPECT_THAT(answer_to(R"({"request":{"id":5,"x":)" + lists + "}}"),
              testing::AllOf(HasSubstr(R"("id":"5")"), HasSubstr("may not hold a list")));
  EXPECT_THAT(answer_to(R"({"input":{"x":)" + lists + "}}"), HasSubstr("may not hold a list"));
  std::string objects;
  for (int i = 0; i < 5000; ++i) objects += R"({"x":[)";
  EXPECT_THAT(answer_to(R"({"input":)" + objects), HasSubstr("nested too deeply"));

  std::string settings = "{}";
  for (int i = 0; i < 5000; ++i) settings += ",{}";
  EXPECT_THAT(answer_to(R"({"request":{"id":8,"set":{"settings":[)" + settings + "]}}}"),
              HasSubstr("too many objects"));
  const std::string import = R"({"request":{"id":6,"importBoids":{"last":true,"boids":)";
  EXPECT_THAT(answer_to(import + R"({"x":[1,null,3],"y":[1,2,null],"vx":[0,0],"vy":[0,0]}}}})"),
              testing::AllOf(HasSubstr(R"("id":"6")"), HasSubstr("may not hold null")));
  EXPECT_EQ(server.json({"status"})["boids"], 50);
  EXPECT_THAT(answer_to(R"({request:{id:7,getSettings:{key:'[[null\'"'},}})"),
              HasSubstr("CODE_NOT_FOUND"))
      << "brackets in a string are text, in every form that the parser takes";
}

TEST_F(Fairness, SlowTicksFinishThoughMembersJoinDragAndAreRefused) {
  // A world whose ticks take over half a second, on whatever machine this is.
  server.json({"set", "rays.count=48", "rays.see_boids=true"});
  Duration tick{};
  for (int count = 1000; tick < 600ms; count += count / 2) {
    server.json({"reset", "--paused", "--set", "count=" + std::to_string(count)});
    const Time began = Clock::now();
    server.json({"step", "1"});
    tick = Clock::now() - began;
  }
  Guest watcher(loop, server.url());
  Guest pest(loop, server.url());
  ASSERT_EQ(pest.ask("resume {}"), "");
  const auto finishes_ticks_amid = [&](const std::function<void()>& pester) {
    const std::uint64_t first = watcher.snapshot.tick();
    Time next{};
    return run_until(loop, [&] {
      if (Clock::now() > next) {
        pester();
        next = Clock::now() + 100ms;
      }
      return watcher.snapshot.tick() >= first + 3;
    });
  };
  EXPECT_TRUE(finishes_ticks_amid([&] { EXPECT_TRUE(Guest(loop, server.url()).comes_in()); }));
  EXPECT_TRUE(finishes_ticks_amid(
      [&] { send(pest.client, "set { settings { key: 'noise' value { number: 0.1 } } }"); }));
  ASSERT_EQ(pest.ask("spawn { count: 1 }"), "");
  EXPECT_TRUE(finishes_ticks_amid(
      [&] { send(pest.client, "reset { settings { key: 'nonsense' value { number: 1 } } }"); }));
}

TEST_F(Fairness, AnEditThatMakesTheWorldVeryHeavyIsAnnouncedBeforeItsFirstTickEnds) {
  Guest viewer(loop, server.url());
  ASSERT_TRUE(viewer.sees_ticks(70));
  const auto tick = server.json({"set", "count=200000", "rays.count=64", "rays.see_boids=true",
                                 "rays.length=1000", "boid.radius=0.1"})["tick"];
  EXPECT_TRUE(run_until(loop, [&] { return viewer.client.replica().pace.overloaded(); }));
  const auto status = server.json({"status"});
  EXPECT_EQ(status["tick"], tick);
  EXPECT_LT(status["ticks_per_second"], 2);
  Guest newcomer(loop, server.url());
  EXPECT_TRUE(run_until(loop, [&] { return newcomer.snapshot.total_boids() == 200'000; }));
}

TEST_F(Fairness, OthersGoAheadOfAPlayersBacklogAndAKickDropsIt) {
  server.json({"reset", "--paused", "--set", "count=50000"});
  Guest admin(loop, server.url());
  Guest ada(loop, link("play"), "ada");
  Guest mallory(loop, link("play"), "mallory");
  send_walls(mallory.client);
  EXPECT_EQ(ada.ask("spawn { count: 1 }"), "");
  EXPECT_EQ(admin.ask("spawn { count: 1 }"), "");
  EXPECT_TRUE(Guest(loop, server.url()).comes_in());
  ASSERT_EQ(admin.ask("kick { member: " + std::to_string(mallory.client.replica().you.id()) + " }"),
            "");
  const std::size_t at_the_kick = walls();
  EXPECT_LT(at_the_kick, 200);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(ada.ask("spawn { count: 1 }"), "");
  EXPECT_EQ(walls(), at_the_kick);
}

TEST_F(Fairness, APlayerWithManyConnectionsGetsOneShareBesideAnotherAtTheSameAddress) {
  server.json({"reset", "--paused", "--set", "count=50000"});
  Guest ada(loop, link("play"), "ada");
  const std::string theirs = link("play");
  std::list<sdk::Client> windows;
  for (int i = 0; i < 60; ++i)
    windows.emplace_back(loop, sdk::Client::Options{.url = *net::parse_url(theirs), .join = true},
                         sdk::Client::Callbacks{});
  for (int i = 0; sdk::Client & window : windows) {
    ASSERT_TRUE(window.wait_until_connected());
    for (int j = 0; j < 10; ++j)
      send(window, "place { thing { kind: KIND_WALL at { x: " + std::to_string(i++) +
                       " } to { y: 599 } } }");
  }
  ada.events.clear();
  for (int i = 0; i < 10; ++i) send(ada.client, "spawn { count: 1 }");
  const auto is_spawn = [](const v1::Event& event) { return event.request() == "spawn"; };
  ASSERT_TRUE(run_until(loop, [&] { return std::ranges::count_if(ada.events, is_spawn) == 10; }));
  EXPECT_LT(ada.events.end() - std::ranges::find_if(ada.events, is_spawn), 60);
}

TEST_F(Fairness, AnAdminsReadDoesNotWaitForAWatchers) {
  server.json({"reset", "--paused", "--set", "count=500000", "--set", "world.depth=600", "--set",
               "measure.cell=0.01"});
  sdk::Client watcher(loop, {.url = *net::parse_url(link("watch"))}, {});
  sdk::Client admin(loop, {.url = *net::parse_url(server.url())}, {});
  ASSERT_TRUE(watcher.wait_until_connected() && admin.wait_until_connected());
  send(watcher, "get_status { measures: 'neighbours' measures: 'correlation_length' }");
  ASSERT_TRUE(watcher.call(request("get_time {}")));
  ASSERT_TRUE(admin.call(request("get_settings {}")));
  EXPECT_EQ(answered, 0);
}

TEST_F(Fairness, ALockOvertakesAPlayersBacklogAndDropsIt) {
  server.json({"reset", "--paused", "--set", "count=50000"});
  Guest mallory(loop, link("play"));
  send_walls(mallory.client);
  server.json({"lock", "all"});
  const std::size_t at_the_lock = walls();
  EXPECT_LT(at_the_lock, 200);
  ASSERT_TRUE(run_until(loop, [this] { return answered == 250; }));
  EXPECT_EQ(last_refusal, "an admin has locked the session");
  EXPECT_EQ(walls(), at_the_lock);
}

TEST_F(Fairness, AWatcherWithManyConnectionsGetsOneShareOfTheReads) {
  server.json({"reset", "--paused", "--set", "count=200000"});
  const net::Url url = *net::parse_url(link("watch"));
  std::list<sdk::Client> watchers;
  for (int i = 0; i < 200; ++i)
    ASSERT_TRUE(
        watchers.emplace_back(loop, sdk::Client::Options{.url = url}, sdk::Client::Callbacks{})
            .wait_until_connected());
  sdk::Client admin(loop, {.url = *net::parse_url(server.url())}, {});
  ASSERT_TRUE(admin.wait_until_connected());
  for (sdk::Client& watcher : watchers) {
    for (int i = 0; i < 8; ++i) send(watcher, "export_boids {}");
  }
  ASSERT_TRUE(run_until(loop, [this] { return answered > 0; }));
  EXPECT_TRUE(admin.call(request("get_status {}")));
  EXPECT_LT(answered, 100);

  // Nor do its unfinished exports push out the admin's.
  ASSERT_TRUE(admin.call(request("export_boids {}")));
  ASSERT_TRUE(run_until(loop, [this, before = answered] { return answered > before + 25; }));
  EXPECT_TRUE(admin.call(request("export_boids { offset: 100000 }")));
}

}  // namespace
}  // namespace boids::test
