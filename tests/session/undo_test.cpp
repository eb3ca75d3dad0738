#include <random>

#include "server/sim/measures/measures.hpp"
#include "tests/support/session_rig.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

class Undoing : public testing::Test, protected SessionRig {
 protected:
  Undoing() : SessionRig(builtin_world("classic").scenario) { ask(ada, session::Pause{}); }

  /// The refusal, or "".
  std::string does(const std::shared_ptr<Recipient>& member, const session::Command& command) {
    ask(member, command);
    return member->replies.back().error().message();
  }
  std::string undoes(const std::shared_ptr<Recipient>& member) {
    return does(member, session::Undo{v1::Request::kUndo});
  }
  std::string redoes(const std::shared_ptr<Recipient>& member) {
    return does(member, session::Undo{v1::Request::kRedo});
  }
  void sets(const std::shared_ptr<Recipient>& member, const std::string& settings) {
    EXPECT_EQ(does(member, session::Edit(session::Set{assignments(settings)})), "");
  }
  double value_of(const std::string& key) const { return ada->replica.settings.at(key).number(); }

  /// All that a member could see of the world.
  std::string picture() const {
    std::ostringstream out;
    for (const Boid& boid : boids_of(world())) out << boid.at << " " << boid.velocity << "\n";
    for (const auto& [key, value] : ada->replica.settings)
      out << key << value.ShortDebugString() << "\n";
    for (const auto& [id, thing] : ada->replica.things) out << thing.ShortDebugString() << "\n";
    for (const sim::Cue& cue : world().scenario.cues) {
      for (const auto& [key, value] : cue.set) out << key << sim::value_text(value) << "\n";
    }
    std::map<std::uint32_t, Vec3> predators;
    for (const sim::Predator& predator : world().predators) predators[predator.id] = predator.at;
    for (const auto& [id, at] : predators) out << id << " " << at << "\n";
    return out.str();
  }

  std::shared_ptr<Recipient> ada = join("ada");
  std::shared_ptr<Recipient> bob = join("bob");
};

session::Edit random_edit(std::mt19937& random) {
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  const Point at{static_cast<float>(below(600)), static_cast<float>(below(600))};
  const ThingKind kind =
      std::array{ThingKind::predator, ThingKind::lightbulb, ThingKind::zone}[below(3)];
  const std::string key = std::array{"noise=0.", "count=", "predator.count=", "cohesion.radius=1",
                                     "zone.rate="}[below(5)];
  const std::vector<session::Edit> edits{session::Spawn{1 + below(9), at},
                                         session::Erase{at, 150},
                                         session::Place{{.kind = kind, .at = at}},
                                         session::Place{{.kind = kind, .at = at}},
                                         session::Move{kind, below(12), {at}},
                                         session::Move{kind, below(12), {.radius = at.x}},
                                         session::Remove{kind, below(12)},
                                         session::Set{assignments(key + std::to_string(below(9)))},
                                         session::Clear{},
                                         session::CueView{{at}},
                                         session::AddSpecies{"b"},
                                         session::RemoveSpecies{"b"}};
  return edits[below(static_cast<std::uint32_t>(edits.size()))];
}

TEST_F(Undoing, AnyEditsAreUndoneAndRedoneStepByStepAndEachResultIsStored) {
  std::mt19937 random(3);
  std::vector<std::string> pictures{picture()};
  while (pictures.size() < 80) {
    const std::string before = sim::state_hash(world());
    ask(ada, random_edit(random));
    if (picture() != pictures.back()) {
      pictures.push_back(picture());
    } else {
      ASSERT_EQ(sim::state_hash(world()), before);
    }
  }
  for (std::size_t i = pictures.size() - 1; i-- > 0;) {
    ASSERT_EQ(undoes(ada), "");
    ASSERT_EQ(picture(), pictures[i]) << ada->events.back().summary();
  }
  EXPECT_THAT(undoes(ada), testing::HasSubstr("nothing to undo"));
  for (std::size_t i = 1; i < pictures.size(); ++i) {
    ASSERT_EQ(redoes(ada), "");
    ASSERT_EQ(picture(), pictures[i]) << ada->events.back().summary();
  }
  for (int i = 0; i < 40; ++i) undoes(ada);
  const std::string hash = sim::state_hash(world());
  crash();
  EXPECT_EQ(sim::state_hash(world()), hash);
}

TEST_F(Undoing, ItNeverTakesBackWhatSomeoneElseDid) {
  sets(ada, "noise=1 max_speed=7");
  does(ada, session::Edit(session::Spawn{5}));
  EXPECT_THAT(undoes(bob), testing::HasSubstr("nothing to undo"));
  sets(bob, "noise=2");
  does(bob, session::Edit(session::Spawn{3}));
  EXPECT_EQ(undoes(ada), "");
  EXPECT_EQ(world().boid_count(), 53);
  EXPECT_EQ(undoes(ada), "");
  EXPECT_EQ(value_of("noise"), 2);
  EXPECT_NE(value_of("max_speed"), 7);

  does(ada, session::Edit(session::Place{{.kind = ThingKind::lightbulb, .at = Point{9, 9}}}));
  does(bob, session::Edit(session::Move{
                ThingKind::lightbulb, ada->replica.things.begin()->first, {Point{50, 50}}}));
  EXPECT_THAT(undoes(ada), testing::HasSubstr("someone else has changed"));
  EXPECT_EQ(ada->replica.things.begin()->second.at().x(), 50);
}

TEST_F(Undoing, UnderTheRulesLockAPlayerPlacesZonesButGivesThemNoValues) {
  bob->role = v1::ROLE_PLAY;
  does(ada, session::Configure{.lock = v1::Policy::LOCK_RULES});
  EXPECT_THAT(does(bob, session::Edit(session::Place{{.kind = ThingKind::zone, .rate = 5000}})),
              testing::HasSubstr("locked"));
  EXPECT_EQ(does(bob, session::Edit(session::Place{{.kind = ThingKind::zone}})), "");
  EXPECT_EQ(value_of("zone.zone1.rate"), 60);
  EXPECT_EQ(undoes(bob), "");
}

TEST_F(Undoing, ItObeysLocksKeepsAHundredStepsAndEndsWithItsWorld) {
  for (int i = 1; i <= 105; ++i) sets(bob, "max_speed=" + std::to_string(i));
  bob->role = v1::ROLE_PLAY;
  does(ada, session::Configure{.lock = v1::Policy::LOCK_RULES});
  EXPECT_THAT(undoes(bob), testing::HasSubstr("locked"));
  does(ada, session::Configure{.lock = v1::Policy::LOCK_UNSPECIFIED});
  while (undoes(bob).empty()) {
  }
  EXPECT_EQ(value_of("max_speed"), 5);
  does(ada, session::Edit(session::Reset{}));
  EXPECT_THAT(redoes(bob), testing::HasSubstr("nothing to redo"));
}

}  // namespace
}  // namespace boids::test
