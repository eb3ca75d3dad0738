#include "server/sim/measures/measures.hpp"
#include "tests/support/session_rig.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using namespace session;
using testing::HasSubstr;

class SessionTest : public testing::Test, protected SessionRig {
 protected:
  SessionTest() : SessionRig(builtin_world("classic", "count=5").scenario) {}
};

TEST_F(SessionTest, HoldsSixtyTicksAndTwentySnapshotsASecondWithoutDrift) {
  run_for(10min);
  EXPECT_NEAR(static_cast<double>(world().tick), 36'000, 3);
  EXPECT_NEAR(static_cast<double>(snapshots.size()), 12'000, 1);
  EXPECT_FALSE(published.state->pace().overloaded());
}

TEST_F(SessionTest, RunsAtTheChosenSpeedAlsoAfterACrashAndSendsNoMoreSnapshots) {
  for (const auto& [speed, expected] : {std::pair{0.1, 60}, {0.5, 150}, {10, 200}}) {
    ask(join("ada" + std::to_string(expected)), Configure{.speed = speed});
    if (speed < 1) crash();
    const std::uint64_t before = world().tick;
    snapshots.clear();
    run_for(10s);
    EXPECT_NEAR(static_cast<double>(world().tick - before), 600 * speed, 3 + 3 * speed);
    EXPECT_NEAR(static_cast<double>(snapshots.size()), expected, 2);
  }
}

TEST_F(SessionTest, CatchesUpAfterAHiccup) {
  run_for(1s);
  now += 200ms;
  run_for(1800ms);
  EXPECT_NEAR(static_cast<double>(world().tick), 180, 3);
}

TEST_F(SessionTest, SlowsDownWhenOverloadedSaysSoAndDoesNotRaceAfterwards) {
  const auto ada = join("ada");
  reading_time = 20ms;
  run_for(10s);
  EXPECT_TRUE(ada->replica.pace.overloaded());
  EXPECT_THAT(ada->events.back().summary(), HasSubstr("is overloaded"));
  EXPECT_NEAR(published.ticks_per_second, 25, 1);

  const std::uint64_t tick = world().tick;
  reading_time = {};
  run_for(3s);
  EXPECT_FALSE(ada->replica.pace.overloaded());
  EXPECT_LE(world().tick - tick, 200);
}

TEST_F(SessionTest, AmidASlowTickSaysSoWithATrueRateAndLetsMembersIn) {
  const auto ada = join("ada");
  run_for(2s);
  const auto bob = std::make_shared<Recipient>();
  join("cy");
  now += 20ms;
  const std::uint64_t before = world().tick;
  meanwhile = [&, before] {
    now += 700ms;
    room->join(bob);
    snapshots.clear();
    room->advance();
    EXPECT_EQ(snapshots.at(0).world->tick, before) << "nobody sees the tick that is under way";
    EXPECT_TRUE(ada->replica.pace.overloaded());
    EXPECT_LT(published.ticks_per_second, 2);
  };
  advance();
  EXPECT_EQ(bob->replica.members.size(), 3);
}

TEST_F(SessionTest, AnEditIsUndoneIfItsAuthorIsLockedOutOrKickedMeanwhile) {
  const auto ada = join("ada");
  ask(ada, Pause{});
  const auto mallory = join("mallory");
  mallory->role = v1::ROLE_PLAY;
  meanwhile = [&] {
    room->submit({ada, 99}, Configure{.lock = v1::Policy::LOCK_ALL});
    EXPECT_EQ(ada->replies.back().id(), 99) << "a lock does not wait for the edit";
  };
  ask(mallory, Edit(Spawn{1}));
  EXPECT_EQ(mallory->replies.at(0).error().message(), "an admin has locked the session");

  ask(ada, Configure{.lock = v1::Policy::LOCK_UNSPECIFIED});
  meanwhile = [&] { mallory->is_cut_off = true; };
  ask(mallory, Edit(Spawn{1}));
  crash();
  EXPECT_EQ(world().boid_count(), 5);
}

TEST_F(SessionTest, TheRulesGiveTheSameWorldAtAnyLoad) {
  const auto ada = join("ada");
  for (const std::string& model : models()) {
    for (const Duration load : {0ms, 30ms}) {
      reading_time = load;
      ask(ada, Edit(Reset{.assignments = assignments("model=" + model)}));
      run_for(3s);
      sim::World offline = builtin_world("classic", "count=5 model=" + model);
      step(offline, static_cast<int>(world().tick));
      EXPECT_EQ(sim::state_hash(world()), sim::state_hash(offline)) << model;
    }
  }
}

TEST_F(SessionTest, ACursorCountsWhileItIsInTheWorldAndItsMemberStays) {
  const auto ada = join("ada");
  const auto cursors_with = [&](Vec2 at) {
    ada->input = sim::Cursor{ada->member_id, at, sim::CursorMode::scare};
    run_for(100ms);
    return snapshots.back().cursors.size();
  };
  EXPECT_EQ(cursors_with({601, 5}), 0);
  EXPECT_EQ(cursors_with({5, 5}), 1);
  room->leave(ada);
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
    EXPECT_EQ(member->replica.members.size(), 2);
  }
}

TEST_F(SessionTest, AnEventCarriesOnlyTheMembersAndThingsThatChanged) {
  const auto ada = join("ada");
  ask(ada, Edit(Set{assignments("lightbulb.count=9")}));
  const auto bob = join("bob");
  EXPECT_EQ(ada->events.back().update().members_size(), 1);
  ask(bob, Edit(Move{ThingKind::lightbulb, 2, {Point{5, 5}}}));
  EXPECT_EQ(ada->events.back().update().things_size(), 1);
  ask(bob, Edit(Remove{ThingKind::lightbulb, 1}));
  room->leave(bob);
  EXPECT_EQ(ada->replica.things.size(), 8);
  EXPECT_EQ(ada->replica.things.at(2).at().x(), 5);
  EXPECT_EQ(ada->replica.members.size(), 1);
}

TEST_F(SessionTest, OnlyAPlayersInputPutsOffTheReturnAndAnUntouchedWorldIsLeftAlone) {
  const auto ada = join("ada");
  ask(ada, Configure{.return_after_minutes = 1});
  run_for(2min);
  EXPECT_NEAR(static_cast<double>(world().tick), 7200, 3);
  ask(ada, Edit(Spawn{3}));
  for (const bool of_a_player : {true, true, false}) {
    run_for(40s);
    room->notice_cursor(of_a_player);
    EXPECT_EQ(world().boid_count(), 8);
  }
  run_for(21s);
  EXPECT_EQ(world().boid_count(), 5);
}

TEST_F(SessionTest, ALockOvertakesOthersCommandsButNotItsAuthorsOwn) {
  const auto ada = join("ada");
  const auto bob = join("bob");
  bob->role = v1::ROLE_PLAY;
  ask(bob, Edit(Spawn{1}));
  room->submit({bob, 2}, Edit(Spawn{10}));
  room->submit({ada, 1}, Configure{.lock = v1::Policy::LOCK_ALL});
  room->submit({ada, 2}, Edit(Spawn{100}));
  room->submit({ada, 3}, Configure{.speed = 2});
  advance();
  EXPECT_EQ(world().boid_count(), 106);
  EXPECT_EQ(bob->replies.back().error().message(), "an admin has locked the session");
  EXPECT_EQ(ada->events.back().summary(), "set the speed to 2×");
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
  snapshots.clear();
  run_for(1s);
  EXPECT_THAT(snapshots, testing::IsEmpty());
  ask(ada, Edit(Spawn{3}));
  run_for(1s);
  ASSERT_EQ(snapshots.size(), 1);
  EXPECT_EQ(snapshots[0].world->boid_count(), 8);
  EXPECT_EQ(snapshots[0].sequence, ada->events.back().sequence());
}

TEST_F(SessionTest, AStepRunsExactlyItsTicksAndStaysPaused) {
  const auto ada = join("ada");
  const std::uint64_t tick = world().tick;
  ask(ada, Step{100});
  run_for(1s);
  ASSERT_EQ(finished_steps.size(), 1);
  EXPECT_EQ(finished_steps[0].stage.world->tick, tick + 100);
  EXPECT_EQ(world().tick, tick + 100);
  EXPECT_TRUE(ada->replica.pace.paused());
}

TEST_F(SessionTest, ASeriesOfTransientStepsIsOneEventAndIsStoredSoonAfter) {
  const auto ada = join("ada");
  ask(ada, Pause{});
  const std::uint64_t tick = world().tick;
  const auto step_often = [&] {
    for (int i = 0; i < 20; ++i) {
      ask(ada, Step{.ticks = 1, .is_transient = true});
      run_for(10ms);
    }
  };
  step_often();
  EXPECT_EQ(finished_steps.size(), 20);
  EXPECT_EQ(std::ranges::count(ada->events, "step", &v1::Event::request), 1);
  run_for(6s);
  step_often();
  EXPECT_EQ(std::ranges::count(ada->events, "step", &v1::Event::request), 2);
  crash();
  EXPECT_EQ(world().tick, tick + 20);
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
  EXPECT_LT(world().tick, 10);
}

TEST(TickClock, GivesARateWhenItsVeryFirstTickStalls) {
  const Time start = Clock::now();
  session::TickClock clock(start, 1);
  ASSERT_TRUE(clock.note_stall(clock.due() + std::chrono::seconds(4)));
  EXPECT_DOUBLE_EQ(clock.rate(), 0.25);
}

}  // namespace
}  // namespace boids::test
