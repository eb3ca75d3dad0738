#include "client/recording/film.hpp"

#include "client/sdk/scene.hpp"
#include "common/core/blending/colours.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/stream/shot.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(FilmClock, ItGoesByTicksAndCutsOverPausesResetsAndLongSteps) {
  v1::RecordingStart start;
  recording::FilmClock tracks(start);
  start.add_parameters();
  recording::FilmClock clock(start);
  struct Moment {
    std::uint64_t milliseconds, epoch, tick;
    double film_tick;
  };
  for (const auto [milliseconds, epoch, tick, film_tick] : {Moment{0, 1, 500, 0},
                                                            {900, 1, 501, 1},
                                                            {5000, 1, 501, 1},
                                                            {5050, 1, 531, 31},
                                                            {5100, 1, 9000, 34},
                                                            {9000, 2, 0, 37},
                                                            {9017, 3, 1, 38},
                                                            {9050, 3, 4, 41}}) {
    v1::RecordingEntry entry;
    entry.set_time_us(1000 * milliseconds);
    entry.mutable_snapshot()->set_epoch(epoch);
    entry.mutable_snapshot()->set_tick(tick);
    EXPECT_EQ(clock.time_of(entry), time_of_ticks(film_tick)) << milliseconds;
    EXPECT_EQ(tracks.time_of(entry), std::chrono::milliseconds(milliseconds));
  }
}

TEST(Shot, BetweenSnapshotsAClientHasTheValuesThatTheServerHadAndCutsStayCuts) {
  sim::World world = bare_world("count=0 view.camera=scripted", {}, R"(
    [[cue]]
    tick = 4
    over = 27
    ease = true
    set.view = { x = 20, zoom = 3 }
    [[cue]]
    tick = 31
    over = 7
    set.view.zoom = 2
    [[cue]]
    tick = 45
    set.view.x = 70)");
  for (int snapshot = 0; snapshot < 10; ++snapshot) {
    const sdk::Shot from = sdk::Shot::of(stream::shot_of(world));
    std::vector<sim::Settings> passed{world.settings()};
    step(world, 5, [&] { passed.push_back(world.settings()); });
    const sdk::Shot to = sdk::Shot::of(stream::shot_of(world));
    for (std::size_t i = 0; i < 5; ++i) {
      const auto since = static_cast<double>(i);
      const sdk::Shot shot = sdk::Shot::between(from, to, since, 5 - since);
      EXPECT_NEAR(shot.zoom.now(), passed[i].view_zoom, 1e-5) << world.tick;
      EXPECT_NEAR(shot.x.now(), sim::number_meant("view.x", passed[i].view_x, passed[i]), 1e-3)
          << world.tick;
      EXPECT_EQ(shot.y.now(), world.settings().height / 2);
    }
  }
}

TEST(ColourBlend, VividColoursHaveNoGreyBetweenThemAndGreysNoColour) {
  const auto levels = [](std::uint32_t rgb) {
    return std::array{static_cast<int>(rgb >> 16U), static_cast<int>(rgb >> 8U & 255U),
                      static_cast<int>(rgb & 255U)};
  };
  const auto chroma = [&](std::uint32_t rgb) {
    return std::ranges::max(levels(rgb)) - std::ranges::min(levels(rgb));
  };
  std::uint32_t last = 0x3399ff;
  for (int i = 1; i <= 300; ++i) {
    const std::uint32_t next = blended_colour(0x3399ff, 0xffb000, i / 300.0);
    EXPECT_GT(chroma(next), 100) << i;
    for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(levels(next)[k], levels(last)[k], 12) << i;
    last = next;
    EXPECT_EQ(chroma(blended_colour(0, 0xffffff, i / 300.0)), 0);
  }
  EXPECT_EQ(last, 0xffb000);
  EXPECT_EQ(blended_colour(0, 0xffffff, 0.5), 0x636363)
      << "half of Oklab's lightness is an eighth of the light";
  const auto pink = levels(blended_colour(0xffffff, 0xff0000, 0.5));
  EXPECT_TRUE(pink[0] == 255 && std::abs(pink[1] - pink[2]) < 25)
      << "white has no hue to pass through";
}

}  // namespace
}  // namespace boids::test
