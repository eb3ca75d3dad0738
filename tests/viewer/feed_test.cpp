#include "client/viewer/feed.hpp"

#include <gmock/gmock.h>

#include "tests/support/session_rig.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using session::Edit;

/// A real session's events, as one member's feed shows them.
class FeedTest : public testing::Test, protected SessionRig {
 protected:
  FeedTest() : SessionRig(bare_world("", {}).scenario) { ask(admin, session::Pause{}); }

  void does(const std::shared_ptr<Recipient>& member, const session::Command& command) {
    ask(member, command);
    v1::Event event = admin->events.back();
    change_event(event);
    feed.add(event, now += 50ms);
  }

  std::vector<std::string> lines() const {
    std::vector<std::string> all;
    for (const viewer::Feed::Notice& notice : feed.notices()) all.push_back(notice.text);
    return all;
  }

  std::shared_ptr<Recipient> admin = join("admin");
  std::shared_ptr<Recipient> ada = join("ada");
  std::shared_ptr<Recipient> bob = join("bob");
  std::function<void(v1::Event&)> change_event = [](v1::Event&) {};
  viewer::Feed feed;
};

TEST_F(FeedTest, ADragIsOneLineWithItsSumAndOtherDeedsKeepTheirOwn) {
  const auto cy = join("cy");
  ask(admin, Edit(session::Spawn{1, Vec2{500, 100}}));
  for (int i = 0; i < 9; ++i) {
    does(ada, Edit(session::Spawn{8, Vec2{100, 100}}));
    does(bob, Edit(session::Set{assignments("noise=0." + std::to_string(i))}));
    does(cy, Edit(session::Erase{{i == 4 ? 500.0F : 900.0F, 100}, 10}));
  }
  does(ada, Edit(session::Place{{ThingKind::circle, {700, 700}}}));
  does(ada, Edit(session::Place{{ThingKind::wall, {700, 100}, {700, 200}}}));
  now += 5s;
  does(ada, Edit(session::Spawn{8}));

  EXPECT_THAT(lines(), testing::ElementsAre("ada spawned 8 boids", "ada placed wall 2",
                                            "ada placed circle 1", "bob set noise to 45.84°",
                                            "ada spawned 72 boids", "cy erased 1 boid"));
}

TEST_F(FeedTest, StepsAddUpAndOfSpeedsTheLastStaysButEachLockIsTold) {
  for (const std::uint32_t ticks : {1U, 1U}) does(ada, session::Step{ticks});
  for (const double speed : {2.0, 4.0}) does(bob, session::Configure{.speed = speed});
  for (const auto lock : {v1::Policy::LOCK_RULES, v1::Policy::LOCK_UNSPECIFIED})
    does(bob, session::Configure{.lock = lock});

  EXPECT_THAT(lines(), testing::ElementsAre("bob unlocked the session", "bob locked the rules",
                                            "bob set the speed to 4×", "ada stepped 2 ticks"));
}

TEST_F(FeedTest, TheWordingOfASummaryDecidesNothing) {
  change_event = [](v1::Event& event) { event.set_summary(std::to_string(event.sequence())); };
  for (int i = 0; i < 3; ++i) {
    does(ada, Edit(session::Spawn{8}));
    does(bob, Edit(session::Set{assignments("max_speed=" + std::to_string(i))}));
  }

  EXPECT_THAT(lines(), testing::ElementsAre("bob set max_speed to 2", "ada spawned 24 boids"));
}

TEST_F(FeedTest, DragsAreSummedAlsoInARecordingWithNoFeedLines) {
  change_event = [](v1::Event& event) { event.clear_feed_line(); };
  for (int i = 0; i < 3; ++i) {
    does(ada, Edit(session::Spawn{8, Vec2{100, 100}}));
    does(ada, Edit(session::Erase{{900, 100}, 10}));
    does(bob, Edit(session::Set{assignments("max_speed=" + std::to_string(i))}));
  }

  EXPECT_THAT(lines(), testing::ElementsAre("bob set max_speed to 2", "ada spawned 24 boids"));
}

TEST_F(FeedTest, ASlidersDragIsOneLineAlsoInARecordingOfTheFirstRelease) {
  change_event = [](v1::Event& event) {
    event.clear_feed_line();
    event.clear_request();
    event.clear_keys();
  };
  for (const char* setting : {"noise=1", "noise=2", "max_speed=3"})
    does(bob, Edit(session::Set{assignments(setting)}));

  EXPECT_THAT(lines(), testing::ElementsAre("bob set max_speed to 3", "bob set noise to 2"));
}

TEST_F(FeedTest, ALineHasItsMembersColourAndGivesAnglesInDegrees) {
  does(ada, Edit(session::Set{assignments("noise=1.5708 max_speed=3")}));
  EXPECT_THAT(lines(), testing::ElementsAre("ada set noise to 90°, max_speed to 3"));
  EXPECT_EQ(feed.notices()[0].colour, ada->replica.you.colour());
  does(ada, Edit(session::Set{assignments("cohesion.enabled=false")}));
  EXPECT_EQ(lines()[0], "ada turned cohesion off");
}

}  // namespace
}  // namespace boids::test
