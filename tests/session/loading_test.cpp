#include <spdlog/spdlog.h>

#include "server/directory/launch.hpp"
#include "server/directory/loaded_sessions.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/faulty_store.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

class Loading : public testing::Test {
 protected:
  Loading() {
    // Starts the logger on this thread. The thread sanitizer takes a start on another for a race.
    spdlog::set_level(spdlog::level::info);
    const session::State state{session::Stage::start(builtin_world("classic").scenario, false)};
    EXPECT_TRUE(directory::create_state(disk, "class", state));
  }

  void begin_opening(const std::string& name) {
    sessions.open(name, std::make_shared<session::Lease>(),
                  [this](const Result<directory::Handle>& runner) { opened.push_back(runner); });
  }

  Result<directory::Handle> open(const std::string& name) {
    begin_opening(name);
    EXPECT_TRUE(run_until(loop, [this] { return !opened.empty(); }));
    return std::exchange(opened, {}).at(0);
  }

  FaultyStore disk;
  net::Loop loop;
  std::vector<v1::SessionInfo> slept;
  directory::LoadedSessions sessions{
      loop,
      disk,
      {.runner = {.threads = 1}, .sleep_after = std::chrono::milliseconds(1)},
      [this](const v1::SessionInfo& summary, const session::Lease&) { slept.push_back(summary); }};
  std::vector<Result<directory::Handle>> opened;
};

TEST_F(Loading, ThoseWhoAskTogetherShareOneLoad) {
  begin_opening("class");
  begin_opening("class");
  EXPECT_TRUE(sessions.has("class"));
  ASSERT_TRUE(run_until(loop, [this] { return opened.size() == 2; }));
  EXPECT_EQ(*opened[0], *opened[1]);
  EXPECT_EQ((*opened[0])->latest().stage.world->boid_count(), 50);
  EXPECT_EQ(disk.loads, 1);
}

TEST_F(Loading, ADamagedSessionIsNamedAndIsTriedAgainAtTheNextRequest) {
  ASSERT_TRUE(disk.create("broken", "summary", {"not a checkpoint"}));
  EXPECT_EQ(error_of(open("broken")),
            "cannot load the session broken: its checkpoint cannot be parsed");
  EXPECT_FALSE(sessions.has("broken"));

  ASSERT_TRUE(disk.save("broken", "summary", *disk.load("class"), 0));
  EXPECT_EQ(error_of(open("broken")), "");
}

TEST_F(Loading, OneThatIsEvictedWhileItLoadsIsRefusedAndStaysAway) {
  ASSERT_TRUE(disk.create("other", "summary", *disk.load("class")));
  begin_opening("class");
  sessions.evict("class");
  EXPECT_THAT(error_of(std::exchange(opened, {}).at(0)), testing::HasSubstr("moved or deleted"));

  const auto other = open("other");
  bool is_over = false;
  sessions.background().when_idle([&] { is_over = true; });
  ASSERT_TRUE(run_until(loop, [&] { return is_over; }));
  EXPECT_FALSE(sessions.has("class"));
  EXPECT_THAT(sessions.awake(), testing::ElementsAre(*other));
}

TEST_F(Loading, OneThatIsSlowToLoadKeepsNoOtherWaiting) {
  ASSERT_TRUE(disk.create("slow", "summary", *disk.load("class")));
  disk.stalls_loading = true;
  begin_opening("slow");
  begin_opening("class");
  EXPECT_TRUE(run_until(loop, [this] { return !opened.empty(); }));
  disk.stalls_loading = false;
  disk.stalls_loading.notify_all();
  ASSERT_TRUE(run_until(loop, [this] { return opened.size() == 2; }));
  EXPECT_EQ((*opened[0])->name(), "class");
}

TEST_F(Loading, OneThatNobodyHoldsIsStoredExactlyAndSleeps) {
  ASSERT_TRUE(disk.create("held", "summary", *disk.load("class")));
  const auto held = open("held");
  ASSERT_TRUE(open("class"));
  ASSERT_TRUE(run_until(loop, [this] { return !slept.empty(); }));
  EXPECT_FALSE(sessions.has("class"));
  EXPECT_TRUE(sessions.has("held"));

  sim::World offline = builtin_world("classic");
  step(offline, static_cast<int>(slept[0].tick()));
  EXPECT_EQ(sim::state_hash(*directory::load_state(disk, "class")->stage.world),
            sim::state_hash(offline));
}

TEST_F(Loading, OneThatCannotBeStoredStaysAwakeUntilItCan) {
  disk.fails = true;
  ASSERT_TRUE(open("class"));
  ASSERT_TRUE(run_until(loop, [this] { return disk.saves_begun >= 4; }));
  EXPECT_THAT(slept, testing::IsEmpty());
  EXPECT_THAT(sessions.troubles(), testing::Contains("cannot store 1 session"));

  disk.fails = false;
  EXPECT_TRUE(run_until(loop, [this] { return !slept.empty(); }));
}

TEST_F(Loading, ClosingStoresOneThatIsStillLoadingAndRefusesAnyMore) {
  begin_opening("class");
  std::optional<std::string> closed;
  sessions.close([&](const Result<>& stored) { closed = error_of(stored); });
  ASSERT_TRUE(run_until(loop, [&] { return closed.has_value(); }));
  EXPECT_EQ(closed, "");
  EXPECT_EQ(directory::load_state(disk, "class")->stage.world->tick,
            (*std::exchange(opened, {}).at(0))->latest().stage.world->tick);
  EXPECT_EQ(error_of(open("class")), "the server is shutting down");
}

}  // namespace
}  // namespace boids::test
