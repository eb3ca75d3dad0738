#include "client/sdk/playback.hpp"

#include <random>

#include "client/sdk/server_clock.hpp"
#include "common/wire/boids.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;

constexpr Space square{1000, 1000, true};
const Time start = Time{} + 1000s;

/// Boids fly along y = 5. The server's clock has nothing to do with ours.
sdk::Scene snapshot(Duration time, const std::vector<std::pair<std::uint32_t, float>>& ids_and_xs) {
  sdk::Scene scene;
  scene.time = 77s + time;
  for (const auto& [id, x] : ids_and_xs) scene.boids.edit().push_back({id, {x, 5}, {1, 0}});
  return scene;
}

/// The boids halfway between two snapshots that both came on time.
std::vector<sdk::Body> halfway(const sdk::Scene& first, const sdk::Scene& second,
                               Duration second_at = 50ms) {
  sdk::Playback playback;
  playback.add(first, start);
  playback.add(second, start + second_at);
  return playback.scene_at(start + second_at + 35ms, square).boids.all();
}

struct Flight {
  float least_step = 1;  ///< 1 is the true step.
  float largest_step = 1;
  Duration last_delay{};
};

/// One boid, at 100 frames a second, with each snapshot as late as `lateness` says of its number.
Flight fly(Duration duration, const std::function<Duration(int)>& lateness) {
  sdk::Playback playback;
  Flight flight;
  int sent = 0;
  float last_x = 0;
  for (Duration now{}, next_arrival{}; now < duration; now += 10ms) {
    for (; next_arrival <= now;
         next_arrival = std::max(next_arrival, sent * 50ms + lateness(sent))) {
      playback.add(snapshot(sent * 50ms, {{1, static_cast<float>(5 * sent)}}),
                   start + next_arrival);
      ++sent;
    }
    const sdk::Scene& scene = playback.scene_at(start + now, {1e6, 1e6});
    const float step = scene.boids.all().at(0).at.x - last_x;
    last_x = scene.boids.all().at(0).at.x;
    if (now < 2s) continue;
    flight = {std::min(flight.least_step, step), std::max(flight.largest_step, step),
              now + 77s - scene.time};
  }
  return flight;
}

TEST(Playback, ASizeChangesSmoothlyAndAShadeAtOnce) {
  sdk::Scene before = snapshot(0ms, {{1, 10}});
  sdk::Scene after = snapshot(50ms, {{1, 10}});
  before.boids.edit()[0].size = 3 * sdk::Body::size_steps;
  after.boids.edit()[0].size = 0;
  after.boids.edit()[0].shade = 24;
  const sdk::Body between = halfway(before, after).at(0);
  EXPECT_NEAR(between.scale(), 1.5, 0.01);
  EXPECT_EQ(between.shade, 24);
}

TEST(Flock, BetweenTwoSnapshotsIsTheSameHoweverItIsRead) {
  std::mt19937 random(1);
  const auto place = [&] { return static_cast<float>(random() % 1000) / 10; };
  const auto some = [&](std::uint32_t ids) {
    sdk::Flock flock;
    for (std::uint32_t id = 0; id < ids; ++id) {
      if (random() % 8 != 0)
        flock.edit().push_back({id, {place(), place(), place()}, {place(), -place(), place()}});
    }
    return flock;
  };
  for (const AxisSet wraps : {AxisSet(false), AxisSet(true), AxisSet(false, true, false)}) {
    for (const std::uint32_t earlier_ids : {0U, 300U}) {
      const Space space{100, 100, wraps, 100};
      const sdk::Flock from = some(earlier_ids);
      const sdk::Flock to = some(290);
      sdk::Flock between;
      between.blend(from, to, space, 0.3F);
      const auto expect_right = [&](const sdk::Body& body, std::size_t i) {
        sdk::Body wanted = to[i];
        if (const sdk::Body* const before = from.find(wanted.id)) {
          wanted.at = space.wrapped(before->at + space.offset(before->at, wanted.at) * 0.3F);
          wanted.velocity = before->velocity + (wanted.velocity - before->velocity) * 0.3F;
        }
        EXPECT_TRUE(body.id == wanted.id && body.at == wanted.at &&
                    body.velocity == wanted.velocity)
            << i;
      };
      std::array<sdk::Body, 50> room;
      for (std::size_t i = 0; i < to.size();) {
        for (const sdk::Body& body : between.read(i, room)) expect_right(body, i++);
      }
      for (std::size_t i = to.size(); i-- > 0;) expect_right(*between.find(to[i].id), i);
      EXPECT_EQ(between.find(290), nullptr);
      for (std::size_t i = 0; const sdk::Body& body : between) expect_right(body, i++);
    }
  }
}

TEST(SceneDecoder, KeepsPlainShadesAndSizesInRangeAndRefusesAnotherCount) {
  BoidTable boids;
  boids.add(1, {}, {});
  v1::Snapshot plain;
  wire::write_boids(boids, 0, 1, *plain.mutable_plain());
  plain.mutable_plain()->add_shades(1000);
  plain.mutable_plain()->add_sizes(40);
  sdk::SceneDecoder decoder;
  sdk::Scene scene;
  ASSERT_TRUE(decoder.decode(plain, scene));
  EXPECT_EQ(scene.boids.all().at(0).shade, max_shades - 1);
  EXPECT_EQ(scene.boids.all().at(0).scale(), 2.5);
  plain.mutable_plain()->add_sizes(16);
  EXPECT_FALSE(decoder.decode(plain, scene));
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
  sdk::Scene after = snapshot(50ms, {{1, 300}});
  after.epoch = 1;
  EXPECT_THAT(halfway(snapshot(0ms, {{1, 10}}), after)[0].at, is_near({10, 5}));
}

TEST(Playback, ResumesSmoothlyAfterALongPause) {
  sdk::Scene paused = snapshot(0ms, {{1, 10}});
  paused.paused = true;
  EXPECT_THAT(halfway(paused, snapshot(60s, {{1, 20}}), 60s)[0].at, is_near({15, 5}));
}

TEST(Playback, WaitsAsLongAsTheJitterDemandsAndNoLonger) {
  std::mt19937 random(1);
  for (const int jitter : {0, 30, 200}) {
    const Flight flight =
        fly(20s, [&](int) { return random() % static_cast<unsigned>(jitter + 1) * 1ms; });
    EXPECT_GT(flight.least_step, 0.5F) << jitter;
    EXPECT_LT(flight.largest_step, 1.3F) << jitter;
    EXPECT_NEAR(to_seconds(flight.last_delay) * 1000, 60 + jitter, 20) << jitter;
  }
}

TEST(Playback, StandsStillThroughAStallAndCatchesUpWithNoJumpOrReversal) {
  const Flight flight =
      fly(20s, [](int number) { return number == 100 || number == 150 ? 800ms : 0ms; });
  EXPECT_EQ(flight.least_step, 0);
  EXPECT_LT(flight.largest_step, 1.51F);
  EXPECT_LT(flight.last_delay, 80ms);
}

TEST(Playback, NeverJumpsOrReversesUnderAnyMixOfJitterAndStalls) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto jitter = 1 + random() % 250;
    const unsigned longest_stall = seed % 2 == 0 ? 600 : 3000;
    const Flight flight = fly(40s, [&](int number) {
      const bool stalls = number > 60 && number < 600 && number % 150 == 0;
      return random() % (stalls ? longest_stall : jitter) * 1ms;
    });
    EXPECT_GE(flight.least_step, 0) << seed;
    EXPECT_LT(flight.largest_step, seed % 2 == 0 ? 1.51F : 3.51F) << seed;
    EXPECT_LT(flight.last_delay, 350ms) << seed;
  }
}

TEST(Playback, ViewersInStepStayWithinATickWhateverTheirLinksAndClocks) {
  struct Screen {
    Duration clock;
    Duration link;
    sdk::ClockEstimate estimate{};
    sdk::Playback playback{};
    int received = 0;
  };
  std::mt19937 random(1);
  const auto jitter = [&] { return random() % 40 * 1ms; };
  std::array screens{Screen{0s, 1ms}, Screen{5000s, 180ms}};
  for (Duration now{}; now < 20s; now += 10ms) {
    std::vector<Duration> shown;
    for (Screen& screen : screens) {
      const Time own = start + screen.clock + now;
      if (now % 500ms == 0ms || now < 160ms) {
        const Duration answered = now - screen.link - jitter();
        screen.estimate.add(start + screen.clock + answered - screen.link - jitter(),
                            77s + answered, own);
      }
      if (screen.received * 50ms + screen.link + jitter() <= now)
        screen.playback.add(snapshot(screen.received++ * 50ms, {}), own);
      screen.playback.keep_step(*screen.estimate.offset() + 300ms);
      shown.push_back(screen.playback.scene_at(own, square).time);
    }
    if (now < 1s) continue;
    ASSERT_NEAR(to_seconds(shown[0]), to_seconds(shown[1]), 1.0 / ticks_per_second);
    ASSERT_NEAR(to_seconds(shown[0]), to_seconds(77s + now - 300ms), 1.0 / ticks_per_second);
  }
}

TEST(Playback, ShowsANewViewOfAPausedWorldAtOnce) {
  sdk::Playback playback;
  playback.add(snapshot(0ms, {{1, 10}}), start);
  playback.add(snapshot(0ms, {{2, 20}}), start + 9s);
  EXPECT_EQ(playback.scene_at(start + 9s, square).boids.all().at(0).id, 2);
}

TEST(SceneDecoder, RefusesASnapshotWithRaggedColumns) {
  v1::Snapshot ragged;
  ragged.mutable_plain()->add_x(3);
  sdk::Scene scene;
  EXPECT_THAT(error_of(sdk::SceneDecoder().decode(ragged, scene)),
              testing::HasSubstr("differ in length"));
}

}  // namespace
}  // namespace boids::test
