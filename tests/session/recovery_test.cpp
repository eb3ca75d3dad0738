#include "server/session/storage/recovery.hpp"

#include <filesystem>
#include <random>

#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/session/threads/inbox.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/session_rig.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using namespace session;

Command random_command(std::mt19937& random, const sim::World& world) {
  const auto below = [&](unsigned limit) { return static_cast<std::uint32_t>(random() % limit); };
  Point at{static_cast<float>(below(400)), static_cast<float>(below(400))};
  if (world.settings().depth > 0 && below(2) == 0) at.z = static_cast<float>(below(50));
  const auto kind = static_cast<ThingKind>(below(6));
  const std::vector<std::string> keys{"count",          "predator.count", "lightbulb.count",
                                      "lifetime.ticks", "max_speed",      "boid.radius"};
  const std::string zone = "z" + std::to_string(below(3));
  switch (below(26)) {
    case 20:
    case 21:
      return Edit(Place{
          {.kind = ThingKind::zone, .name = zone, .does = static_cast<Does>(below(6)), .rate = 50},
          sim::Drawing{{{{{0, 0}, {9, 0}, {0, 9}}}, {{}, {9, 9}}},
                       Rect{at.xy() * 0.5F, at.xy() + Vec2{9, 9}}}});
    case 22:
      return Edit(
          Set{assignments("zone." + zone + ".strength=" + std::to_string(below(2))), below(3)});
    case 23:
      return Edit(Move{ThingKind::zone, below(9), {.to = at, .does = static_cast<Does>(below(6))}});
    case 24:
      return Edit(Remove{ThingKind::zone, below(9)});
    case 14:
    case 15:
      return Undo{below(3) == 0 ? v1::Request::kRedo : v1::Request::kUndo};
    case 16:
      return Edit(Set{assignments("lightbulb.strength=" + std::to_string(below(3)))});
    case 17:
      return Edit(Set{assignments("species.s1.noise=" + std::to_string(below(2)))});
    case 12:
      return Edit(Set{assignments(keys[below(6)] + "=" + std::to_string(below(30))), 1 + below(6),
                      false, at.x > at.y});
    case 13:
      return Edit(Set{assignments("formula.push=sum(offset)*" + std::to_string(below(3)))});
    case 11:
      return Edit(Set{assignments("world.depth=" + std::to_string(50 * below(3)))});
    case 10:
      return at.x > at.y ? Edit(Erase{at, 80}) : Edit(CueView{{at}});
    case 0:
      return Edit(Spawn{1 + below(9), at});
    case 1:
      return Edit(Place{{kind, at, kind == ThingKind::wall ? Vec2{9, 9} : Vec2{}}});
    case 2:
      return Edit(Move{kind, below(9), {at}});
    case 3:
      return Edit(Remove{kind, std::nullopt});
    case 4:
      return Edit(Set{assignments("world.width=" + std::to_string(400 + below(400)))});
    case 5:
      return Edit(AddSpecies{"s" + std::to_string(below(3)), assignments("count=4")});
    case 6:
      return Edit(RemoveSpecies{"s" + std::to_string(below(3))});
    case 7:
      return Step{below(4)};
    case 8:
      return below(2) == 0 ? Command(Restore{}) : Edit(Reset{.seed = below(99), .paused = true});
    case 9:
      return Edit(Import{sim::export_boids(world)});
    default:
      return Edit(Set{assignments(keys[below(6)] + "=" + std::to_string(1 + below(30)))});
  }
}

std::string all_of(const sim::World& world) {
  return sim::state_hash(world) + " " + std::to_string(world.next_boid_id) + " " +
         std::to_string(world.next_thing_id) + testing::PrintToString(world.entered) +
         scenario::to_toml(world.scenario);
}

TEST(Recovery, GivesBackAPausedWorldExactlyAfterAnyEdits) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    SessionRig crashing(builtin_world("classic", "count=20").scenario);
    SessionRig steady(crashing.world().scenario);
    const auto ada = crashing.join("ada");
    const auto bob = steady.join("bob");
    for (int i = 0; i < 60; ++i) {
      const Command command = i == 0 ? Command(Pause{}) : random_command(random, steady.world());
      if (std::holds_alternative<Undo>(command)) continue;  // A crash ends what can be undone.
      crashing.ask(ada, command);
      steady.ask(bob, command);
      for (SessionRig* rig : {&crashing, &steady}) rig->run_for(10ms);
      if (random() % 4 == 0) crashing.crash();
      ASSERT_EQ(all_of(crashing.world()), all_of(steady.world()))
          << "seed " << seed << ", after " << bob->events.back().summary();
    }
  }
}

std::string all_of(const sdk::Replica& replica) {
  std::string text = replica.layout.ShortDebugString();
  for (const auto& [key, value] : replica.settings) text += key + value.ShortDebugString() + "\n";
  for (const auto& [id, thing] : replica.things) text += thing.ShortDebugString() + "\n";
  return text;
}

TEST(Change, TellsMembersAndTheJournalAllThatEditsAndGlidesDidToARunningWorld) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    SessionRig rig(builtin_world("classic", "count=20").scenario);
    const auto ada = rig.join("ada");
    for (int i = 0; i < 80; ++i) {
      if (rig.published.stage.paused) rig.ask(ada, Resume{});
      rig.run_for(random() % 80 * 1ms);
      const std::size_t replies = ada->replies.size();
      const Command command = random_command(random, rig.world());
      rig.ask(ada, command);
      if (ada->replies.size() == replies || ada->replies.back().has_error()) continue;
      SCOPED_TRACE(std::to_string(seed) + ": " + ada->events.back().summary());
      if (rig.world().glides.empty() && rig.world().tick == ada->replies.back().tick()) {
        ASSERT_EQ(scenario::to_toml(recover(*rig.store->load("main"))->stage.world->scenario),
                  scenario::to_toml(rig.world().scenario));
      }
      const auto newcomer = std::make_shared<Recipient>();
      rig.room->join(newcomer);
      ASSERT_EQ(all_of(ada->replica), all_of(newcomer->replica));
      rig.room->leave(newcomer);
    }
  }
}

TEST(Recovery, EveryScenarioFliesOnAsIfItHadNeverStopped) {
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    sim::World offline =
        builtin_world(std::string(builtin.name),
                      "count=60 lifetime.ticks=50 lifetime.spread=90 lifetime.replace=true");
    SessionRig rig(offline.scenario);
    for (int stop = 0; stop < 2; ++stop) {
      rig.run_for(500ms);
      rig.simulation->suspend([](const Result<>&) {});
      rig.advance();
      rig.crash();
    }
    sim::seat(offline, {});
    step(offline, static_cast<int>(rig.world().tick));
    EXPECT_GE(offline.tick, 60);
    EXPECT_EQ(all_of(rig.world()), all_of(offline)) << builtin.name;
  }
}

TEST(Recovery, AppliesEffectsToTheCheckpointWithoutSteppingAndPrunesThem) {
  SessionRig rig(builtin_world("classic", "count=5").scenario);
  const auto ada = rig.join("ada");
  rig.run_for(2s);
  rig.ask(ada, Edit(Spawn{3, Vec2{100, 100}}));
  rig.ask(ada, Configure{.lock = v1::Policy::LOCK_RULES});
  const std::uint64_t epoch = rig.world().epoch;
  store::Archive::Content twice = *rig.store->load("main");
  rig.crash();
  EXPECT_EQ(rig.world().tick, 0);
  EXPECT_GT(rig.world().epoch, epoch);
  EXPECT_THAT(boids_of(rig.world()).at(7).at, is_near({100, 100}, 10));
  EXPECT_EQ(rig.published.state->policy().lock(), v1::Policy::LOCK_RULES);

  twice.entries.push_back(twice.entries.at(1));
  EXPECT_EQ(recover(twice)->stage.world->boid_count(), 8)
      << "a write that was repeated counts once";
  rig.ask(rig.join("grace"), Edit(Spawn{1}));
  EXPECT_THAT(rig.store->load("main")->entries, testing::Not(testing::IsEmpty()));
  rig.run_for(6s);
  EXPECT_THAT(rig.store->load("main")->entries, testing::IsEmpty());
}

TEST(Recovery, RemovalsFromALargeWorldAreJournaledAndComeBackExactly) {
  SessionRig rig(builtin_world("classic", "count=5").scenario);
  const auto ada = rig.join("ada");
  rig.ask(ada, Edit(Reset{.assignments = assignments("count=12000"), .paused = true}));
  const auto checkpoint = rig.store->load("main")->checkpoint;
  for (const Edit& edit : {Edit(Erase{{100, 100}, 40}), Edit(Spawn{50, Vec2{100, 100}}),
                           Edit(Erase{{100, 100}, 20}), Edit(Set{assignments("count=11000")})})
    rig.ask(ada, edit);
  EXPECT_TRUE(rig.store->load("main")->checkpoint == checkpoint);
  const std::string before = all_of(rig.world());
  rig.crash();
  EXPECT_EQ(all_of(rig.world()), before);
}

TEST(Recovery, ALowerCountHoldsThoughTheRewindRevivesBoids) {
  SessionRig rig(builtin_world("bench",
                               "count=12000 lifetime.ticks=4 lifetime.spread=50 "
                               "lifetime.replace=true")
                     .scenario);
  const auto ada = rig.join("ada");
  rig.run_for(100ms);
  rig.ask(ada, Edit(Set{assignments("count=11000")}));
  EXPECT_THAT(rig.store->load("main")->entries, testing::Not(testing::IsEmpty()));
  rig.crash();
  EXPECT_EQ(rig.world().boid_count(), 11'000);
}

TEST(Recovery, NeverHasMoreThanASecondOfEditsToDoAgain) {
  SessionRig rig(builtin_world("classic", "count=5").scenario);
  const auto ada = rig.join("ada");
  rig.ask(ada, Pause{});
  rig.meanwhile = [&] { rig.now += 300ms; };
  std::size_t most = 0;
  for (int i = 0; i < 12; ++i) {
    rig.ask(ada, Edit(Place{{ThingKind::wall, {1, 1}, {9, 9}}}));
    most = std::max(most, rig.store->load("main")->entries.size());
  }
  EXPECT_EQ(most, 3);
}

TEST(Recovery, ThingIdsThatRunOutAreUsedAgainAndTheSessionStillLoads) {
  sim::Scenario scenario = builtin_world("classic", "count=5").scenario;
  scenario.things = {{.kind = ThingKind::circle, .id = 1},
                     {.kind = ThingKind::circle, .id = UINT32_MAX - 2}};
  SessionRig rig(scenario);
  const auto ada = rig.join("ada");
  for (int i = 0; i < 3; ++i) rig.ask(ada, Edit(Place{{ThingKind::circle, {9, 9}}}));
  rig.crash();
  std::vector<std::uint32_t> ids;
  for (const sim::Thing& thing : rig.world().scenario.things) ids.push_back(thing.id);
  EXPECT_THAT(ids, testing::ElementsAre(1, UINT32_MAX - 2, UINT32_MAX - 1, 2, 3));
}

TEST(Recovery, CrashesInQuickSuccessionEachBeginANewEpoch) {
  SessionRig rig(builtin_world("classic").scenario);
  for (int crash = 0; crash < 3; ++crash) {
    rig.run_for(100ms);
    const std::uint64_t epoch = rig.world().epoch;
    rig.crash();
    EXPECT_GT(rig.world().epoch, epoch);
  }
}

TEST(Recovery, TheEpochOutlastsSleepButNotTicksThatAreLostAfterIt) {
  for (const bool paused : {false, true}) {
    SessionRig rig(builtin_world("classic").scenario);
    if (paused) rig.ask(rig.join("ada"), Pause{});
    rig.run_for(6s);
    rig.crash();
    const std::uint64_t epoch = rig.world().epoch;
    for (int sleep = 0; sleep < 3; ++sleep) {
      rig.simulation->suspend([](const Result<>&) {});
      rig.advance();
      rig.crash();
      EXPECT_EQ(rig.world().epoch, epoch);
    }
    if (paused) rig.ask(rig.join("grace"), Step{.ticks = 3, .is_transient = true});
    rig.run_for(100ms);
    rig.crash();
    EXPECT_GT(rig.world().epoch, epoch);
  }
}

TEST(Recovery, AnEditByIdIsJournaledAndComesBackExactly) {
  SessionRig rig(builtin_world("two-species", "count=12000 lifetime.ticks=99").scenario);
  const auto ada = rig.join("ada");
  rig.ask(ada, Step{2});
  rig.run_for(100ms);
  const auto checkpoint = rig.store->load("main")->checkpoint;
  sim::BoidEdit edit{.changed = {{.vx = {1, 2}, .id = {11'000, 4}}, {0, 1}, {"0", "1"}},
                     .added = {{{1}, {2}, {3}, {4}}},
                     .removed = {7, 8}};
  rig.ask(ada, Edit(EditBoids{edit}));
  EXPECT_EQ(ada->events.back().summary(), "changed 2 boids, added 1 boid, removed 2 boids");
  EXPECT_TRUE(rig.store->load("main")->checkpoint == checkpoint);
  const std::string before = all_of(rig.world());
  rig.crash();
  EXPECT_EQ(all_of(rig.world()), before);
}

TEST(Recovery, AnEditAfterTheWorldRestartedItselfIsKept) {
  SessionRig rig(builtin_world("classic",
                               "count=5 predator.count=1 hunger.enabled=true hunger.rate=2 "
                               "restart.enabled=true restart.delay=0")
                     .scenario);
  const auto ada = rig.join("ada");
  rig.ask(ada, Edit(Spawn{30}));
  rig.ask(ada, Edit(Set{assignments("count=5")}));
  rig.run_for(1s);
  rig.ask(ada, Edit(Spawn{3}));
  rig.crash();
  EXPECT_EQ(rig.world().scenario.seed, 2);
  EXPECT_EQ(rig.world().boid_count(), 8);
}

TEST(Recovery, RefusesANewerFormat) {
  v1::Checkpoint checkpoint;
  checkpoint.set_format(store::newest_format + 1);
  EXPECT_THAT(error_of(recover({checkpoint.SerializeAsString()})),
              testing::HasSubstr("use a newer release"));
}

TEST(Retries, AreAnsweredAgainAndAppliedOnceAlsoAcrossACrash) {
  SessionRig rig(builtin_world("classic", "count=5").scenario);
  const auto before = rig.join("ada");
  for (std::size_t i = 0; i < KnownClients::max_replies; ++i) rig.ask(before, Edit(Spawn{1}));
  rig.crash();
  const auto after = rig.join("ada");
  for (std::size_t i = 0; i <= KnownClients::max_replies; ++i) rig.ask(after, Edit(Spawn{1}));
  EXPECT_EQ(rig.world().boid_count(), 5 + KnownClients::max_replies + 1);
  EXPECT_EQ(after->replies.at(0).SerializeAsString(), before->replies.at(0).SerializeAsString());
  EXPECT_EQ(after->member_id, before->member_id);
}

TEST(Retries, OfACommandThatStillWaitsApplyOnceWhicheverConnectionIsCutOff) {
  for (const bool first_is_cut_off : {false, true}) {
    SessionRig rig(builtin_world("classic", "count=5").scenario);
    const auto first = rig.join("ada");
    const auto second = rig.join("ada");
    rig.room->submit({first, 1}, Edit(Spawn{1}));
    first->is_cut_off = first_is_cut_off;
    rig.ask(second, Edit(Spawn{1}));
    EXPECT_EQ(rig.world().boid_count(), 6);
    EXPECT_EQ(first->replies.at(0).has_error(), first_is_cut_off);
    EXPECT_FALSE(second->replies.at(0).has_error());
  }
}

TEST(Retries, OfAStepTakeItOverOrSayThatItWasCutShort) {
  SessionRig rig(builtin_world("classic", "count=5").scenario);
  const auto first = rig.join("ada");
  const std::uint64_t tick = rig.world().tick;
  rig.ask(first, Step{50});
  const auto second = rig.join("ada");
  rig.ask(second, Step{50});
  first->open = false;
  rig.run_for(1s);
  EXPECT_EQ(rig.finished_steps.back().stage.world->tick, tick + 50);

  rig.ask(second, Step{50});
  second->open = false;
  rig.run_for(1s);
  const auto third = rig.join("ada");
  third->last_request_id = 1;
  rig.ask(third, Step{50});
  EXPECT_THAT(third->replies.at(0).error().message(), testing::HasSubstr("cut short"));
  EXPECT_EQ(rig.world().tick, tick + 51);
}

TEST(Interruption, AtAnyPointOfATickLeavesTheRunAsItWouldHaveBeen) {
  sim::World offline = builtin_world("hunt", "count=100 collision.enabled=true");
  SessionRig rig(offline.scenario);
  const auto ada = rig.join("ada");
  std::mt19937 random(1);
  int interruptions = 0;
  sim::InterruptSource interrupts{true, [&] { return random() % 300 == 0 && ++interruptions > 0; }};
  {
    const sim::InterruptScope scope(&interrupts);
    rig.reading_time = 10ms;
    rig.ask(ada, Step{200});
    while (rig.finished_steps.empty()) rig.run_for(1s);
  }
  EXPECT_GT(interruptions, 5);
  step(offline, 201);
  EXPECT_EQ(all_of(rig.world()), all_of(offline));
}

TEST(Health, AProbeThatTheTickingThreadDoesNotAnswerGrowsOld) {
  Inbox inbox;
  inbox.probe();
  std::this_thread::sleep_for(30ms);
  EXPECT_GE(inbox.probe(), 30ms);
  EXPECT_FALSE(inbox.interrupts().should_stop()) << "a long tick answers without being interrupted";
  EXPECT_FALSE(inbox.interrupts().alert);
}

}  // namespace
}  // namespace boids::test
