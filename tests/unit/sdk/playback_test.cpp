#include "client/sdk/playback.hpp"

#include <random>

#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;

constexpr Space square{1000, 1000, true};
const Time start = Time{} + 1000s;

/// Boids fly along y = 5. The server's clock has nothing to do with ours.
v1::Snapshot snapshot(Duration time,
                      const std::vector<std::pair<std::uint32_t, float>>& ids_and_xs) {
  v1::Snapshot result;
  result.set_time_us(static_cast<std::uint64_t>((77s + time) / 1us));
  for (const auto& [id, x] : ids_and_xs) {
    v1::Boids& boids = *result.mutable_plain();
    boids.add_id(id);
    boids.add_x(x);
    boids.add_y(5);
    boids.add_vx(1);
    boids.add_vy(0);
  }
  return result;
}

/// The boids halfway between two snapshots that both came on time.
std::vector<sdk::Body> halfway(const v1::Snapshot& first, const v1::Snapshot& second,
                               Duration second_at = 50ms) {
  sdk::Playback playback;
  EXPECT_TRUE(playback.add(first, start));
  EXPECT_TRUE(playback.add(second, start + second_at));
  return playback.scene_at(start + second_at - 25ms + sdk::Playback::delay, square).boids;
}

TEST(Playback, InterpolatesEachBoidByItsId) {
  const auto boids = halfway(snapshot(0ms, {{1, 10}, {2, 500}, {3, 30}}),
                             snapshot(50ms, {{1, 20}, {3, 34}, {4, 700}}));
  ASSERT_EQ(boids.size(), 3);
  EXPECT_THAT(boids[0].at, is_near({15, 5}));
  EXPECT_THAT(boids[1].at, is_near({32, 5}));
  EXPECT_THAT(boids[2].at, is_near({700, 5})) << "a newcomer appears in place";
}

TEST(Playback, CrossesAWrappedEdgeTheShortWay) {
  EXPECT_THAT(halfway(snapshot(0ms, {{1, 998}}), snapshot(50ms, {{1, 6}}))[0].at, is_near({2, 5}));
  EXPECT_THAT(halfway(snapshot(0ms, {{1, 2}}), snapshot(50ms, {{1, 994}}))[0].at,
              is_near({998, 5}));
}

TEST(Playback, DoesNotBlendAcrossAReset) {
  v1::Snapshot after = snapshot(50ms, {{1, 300}});
  after.set_epoch(1);
  EXPECT_THAT(halfway(snapshot(0ms, {{1, 10}}), after)[0].at, is_near({10, 5}));
}

TEST(Playback, ResumesSmoothlyAfterALongPause) {
  v1::Snapshot paused = snapshot(0ms, {{1, 10}});
  paused.set_paused(true);
  EXPECT_THAT(halfway(paused, snapshot(60s, {{1, 20}}), 60s)[0].at, is_near({15, 5}));
}

TEST(Playback, MovesSteadilyThroughJitter) {
  std::mt19937 random(1);
  sdk::Playback playback;
  int sent = 0;
  Duration next_arrival{};
  float last_x = 0;
  for (Duration now{}; now < 8s; now += 10ms) {
    for (; next_arrival <= now; next_arrival = ++sent * 50ms + random() % 30 * 1ms) {
      ASSERT_TRUE(playback.add(snapshot(sent * 50ms, {{1, static_cast<float>(5 * sent)}}),
                               start + next_arrival));
    }
    const float x = playback.scene_at(start + now, square).boids.at(0).at.x;
    if (now > 200ms) {
      ASSERT_THAT(x - last_x, testing::AllOf(testing::Ge(0), testing::Le(3)))
          << "1 is the true step";
    }
    last_x = x;
  }
  EXPECT_NEAR(last_x, 788, 5);
}

TEST(Playback, RefusesASnapshotWithRaggedColumns) {
  v1::Snapshot ragged = snapshot(0ms, {{1, 10}});
  ragged.mutable_plain()->add_x(3);
  EXPECT_THAT(error_of(sdk::Playback().add(ragged, start)), testing::HasSubstr("differ in length"));
}

}  // namespace
}  // namespace boids::test
