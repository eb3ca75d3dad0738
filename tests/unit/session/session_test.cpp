#include "server/session/session.hpp"

#include <spdlog/spdlog.h>

#include "client/sdk/replica.hpp"
#include "server/sim/state_hash.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using namespace session;
using testing::HasSubstr;

struct Listener : Peer {
  void send(Bytes bytes) override {
    v1::ServerMessage message;
    ASSERT_TRUE(message.ParseFromString(*bytes));
    if (message.has_welcome()) replica = sdk::Replica::from(message.welcome());
    if (message.has_reply()) replies.push_back(message.reply());
    if (!message.has_event()) return;
    events.push_back(message.event());
    replica.apply(message.event().update());
  }
  void reply(Bytes bytes) override { send(bytes); }
  void offer(Bytes bytes) override { send(bytes); }
  bool connected() const override { return open; }
  std::optional<sim::Cursor> cursor() const override { return input; }

  bool open = true;
  std::optional<sim::Cursor> input;
  sdk::Replica replica;
  std::vector<v1::Event> events;
  std::vector<v1::Reply> replies;
};

/// A session on a clock that moves only as the test says.
class SessionTest : public testing::Test {
 protected:
  SessionTest() { spdlog::set_level(spdlog::level::warn); }

  std::shared_ptr<Listener> join(const std::string& name) {
    auto peer = std::make_shared<Listener>();
    peer->name = name;
    peer->member_id = ++members;
    ask(peer, Join{});
    return peer;
  }

  void ask(const std::shared_ptr<Listener>& peer, const Command& command) {
    session.handle({peer, 1}, command);
    session.advance();
  }

  /// Wakes the session a little after each time that it asks for, as a real thread would.
  void run_for(Duration duration) {
    const Time end = now + duration;
    while (now < end) now = std::clamp(session.advance().value_or(end) + 700us, now, end);
  }

  Time now = Time{} + 1h;
  /// Passes each time the session reads the clock, which it does before and after a tick.
  Duration reading_time{};
  std::uint32_t members = 0;
  Record record;
  std::vector<stream::Frame> frames;
  std::vector<Record> reports;
  sim::Workers workers{1};
  Session session{"main",
                  builtin_world("classic", "count=5").scenario,
                  workers,
                  {.now = [this] { return now += reading_time; },
                   .publish = [this](Record published) { record = std::move(published); },
                   .broadcast = [this](stream::Frame frame,
                                       const auto&) { frames.push_back(std::move(frame)); },
                   .report = [this](Record reported,
                                    const Caller&) { reports.push_back(std::move(reported)); }}};
};

TEST_F(SessionTest, HoldsSixtyTicksAndTwentySnapshotsASecondWithoutDrift) {
  run_for(10min);
  EXPECT_NEAR(static_cast<double>(record.world->tick), 36'000, 3);
  EXPECT_NEAR(static_cast<double>(frames.size()), 12'000, 1);
  EXPECT_FALSE(record.state->pace().overloaded());
}

TEST_F(SessionTest, CatchesUpAfterAHiccup) {
  run_for(1s);
  now += 200ms;
  run_for(1800ms);
  EXPECT_NEAR(static_cast<double>(record.world->tick), 180, 3);
}

TEST_F(SessionTest, SlowsDownWhenOverloadedSaysSoAndDoesNotRaceAfterwards) {
  const auto ada = join("ada");
  reading_time = 20ms;
  run_for(10s);
  EXPECT_TRUE(ada->replica.pace.overloaded());
  EXPECT_THAT(ada->events.back().summary(), HasSubstr("is overloaded"));
  EXPECT_NEAR(record.ticks_per_second, 25, 1);

  const std::uint64_t tick = record.world->tick;
  reading_time = {};
  run_for(3s);
  EXPECT_FALSE(ada->replica.pace.overloaded());
  EXPECT_LE(record.world->tick - tick, 200);
}

TEST_F(SessionTest, TheRulesGiveTheSameWorldAtAnyLoad) {
  const auto ada = join("ada");
  for (const std::string& model : models()) {
    for (const Duration load : {0ms, 30ms}) {
      reading_time = load;
      ask(ada, Edit(Reset{.assignments = assignments("model=" + model)}));
      run_for(3s);
      sim::World offline = builtin_world("classic", "count=5 model=" + model);
      step(offline, static_cast<int>(record.world->tick));
      EXPECT_EQ(sim::state_hash(*record.world), sim::state_hash(offline)) << model;
    }
  }
}

TEST_F(SessionTest, ACursorCountsWhileItIsInTheWorldAndItsMemberStays) {
  const auto ada = join("ada");
  const auto cursors_with = [&](Vec2 at) {
    ada->input = sim::Cursor{ada->member_id, at, sim::CursorMode::scare};
    run_for(100ms);
    return frames.back().cursors.size();
  };
  EXPECT_EQ(cursors_with({601, 5}), 0);
  EXPECT_EQ(cursors_with({5, 5}), 1);
  ask(ada, Leave{});
  EXPECT_EQ(cursors_with({5, 5}), 0);
}

TEST_F(SessionTest, MembersHearOfARestartAndOfSpeciesThatDiffer) {
  const auto ada = join("ada");
  ask(ada, Edit(AddSpecies{"b", assignments("noise=1")}));
  EXPECT_FALSE(ada->replica.settings.contains("noise"));
  EXPECT_EQ(ada->replica.settings.at("species.b.noise").number(), 1);
  ask(ada, Edit(Set{assignments(
               "predator.count=1 hunger.enabled=true hunger.rate=100 restart.enabled=true")}));
  run_for(6s);
  EXPECT_EQ(ada->events.back().summary(), "restarted the world with seed 2");
  EXPECT_EQ(ada->replica.layout.seed(), 2);
}

TEST_F(SessionTest, EveryMemberHearsWhoChangedWhatAndTheLaterEditStands) {
  const auto ada = join("ada");
  const auto bob = join("bob");
  ask(ada, Edit(Set{assignments("noise=1")}));
  ask(bob, Edit(Set{assignments("noise=0")}));
  for (const auto& member : {ada, bob}) {
    EXPECT_EQ(member->events.back().by().name(), "bob");
    EXPECT_EQ(member->events.back().summary(), "set noise to 0");
    EXPECT_EQ(member->events.back().sequence(), 4);
    EXPECT_EQ(member->replica.settings.at("noise").number(), 0);
    EXPECT_EQ(member->replica.members.members_size(), 2);
  }
}

TEST_F(SessionTest, ARefusalReachesOnlyItsSender) {
  const auto ada = join("ada");
  const auto bob = join("bob");
  ask(ada, Edit(Set{assignments("noise=99")}));
  EXPECT_EQ(ada->replies.at(0).error().field(), "noise");
  EXPECT_EQ(bob->events.size(), 1);
}

TEST_F(SessionTest, APausedWorldIsSilentUntilItIsEdited) {
  const auto ada = join("ada");
  ask(ada, Pause{});
  run_for(1s);
  frames.clear();
  run_for(1s);
  EXPECT_THAT(frames, testing::IsEmpty());
  ask(ada, Edit(Spawn{3}));
  run_for(1s);
  ASSERT_EQ(frames.size(), 1);
  EXPECT_EQ(frames[0].world->boid_count(), 8);
  EXPECT_EQ(frames[0].sequence, ada->events.back().sequence());
}

TEST_F(SessionTest, AStepRunsExactlyItsTicksAndStaysPaused) {
  const auto ada = join("ada");
  const std::uint64_t tick = record.world->tick;
  ask(ada, Step{100});
  run_for(1s);
  ASSERT_EQ(reports.size(), 1);
  EXPECT_EQ(reports[0].world->tick, tick + 100);
  EXPECT_EQ(record.world->tick, tick + 100);
  EXPECT_TRUE(ada->replica.pace.paused());
}

TEST_F(SessionTest, ALongStepEndsAtAPauseOrWhenItsCallerLeaves) {
  const auto ada = join("ada");
  const auto bob = join("bob");
  ask(ada, Step{1'000'000});
  ask(bob, Pause{});
  EXPECT_THAT(ada->replies.at(0).error().message(), HasSubstr("bob interrupted the step"));
  ask(ada, Step{1'000'000});
  ada->open = false;
  run_for(1s);
  EXPECT_LT(record.world->tick, 10);
}

}  // namespace
}  // namespace boids::test
