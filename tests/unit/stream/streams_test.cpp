#include "server/stream/streams.hpp"

#include <numbers>
#include <random>

#include "client/sdk/scene.hpp"
#include "client/sdk/view_predictor.hpp"
#include "common/wire/messages.hpp"
#include "server/sim/edits/edits.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// A viewer on a perfect link, which decodes what it is sent.
struct Onlooker : stream::Viewer {
  explicit Onlooker(const stream::View& wanted, bool wants_compact = true)
      : Viewer(wants_compact ? v1::ENCODING_COMPACT : v1::ENCODING_PLAIN) {
    view = wanted;
  }

  void deliver(std::optional<std::uint32_t> ping_before, Bytes snapshot,
               std::optional<std::uint32_t> ping_after) override {
    ping = ping_after ? ping_after : ping_before;
    if (!snapshot) return;
    bytes = snapshot;
    ASSERT_TRUE(message.ParseFromString(*bytes));
    ASSERT_EQ(error_of(decoder.decode(message.snapshot(), scene)), "");
  }

  std::optional<std::uint32_t> ping;
  Bytes bytes;
  v1::ServerMessage message;
  sdk::SceneDecoder decoder;
  sdk::Scene scene;
};

struct Cinema {
  /// Returns how many encodings it took.
  std::size_t show(const std::vector<std::shared_ptr<Onlooker>>& audience, int ticks = 3) {
    step(world, ticks);
    now += snapshot_interval;
    const std::vector<std::shared_ptr<stream::Viewer>> viewers(audience.begin(), audience.end());
    const std::size_t encodings = streams.serve(
        {std::make_shared<sim::World>(world), 0, now, ticks == 0}, ++frames, viewers, now);
    for (const auto& each : audience) each->throttle.on_pong(each->ping.value_or(0), now);
    return encodings;
  }

  sim::World world;
  sim::Workers workers{1};
  stream::Streams streams{workers};
  std::uint64_t frames = 0;
  Time now = Time{} + std::chrono::hours(1);
};

bool holds(const stream::Region& area, Vec3 at) {
  return at.x >= area.left && at.x <= area.right && at.y >= area.top && at.y <= area.bottom &&
         at.z >= area.floor && at.z <= area.ceiling;
}

float degrees_between(Vec3 a, Vec3 b) {
  return std::abs(std::atan2(length(cross(a, b)), dot(a, b))) * 180 / std::numbers::pi_v<float>;
}

void expect_faithful(const Onlooker& viewer, const sim::World& world) {
  const BoidTable truth = sim::export_boids(world);
  const stream::View& view = *viewer.view;
  const sdk::Scene& scene = viewer.scene;
  ASSERT_EQ(scene.total_boids, truth.size());
  ASSERT_LE(scene.boids.size(), view.budget);
  const Vec2 reach =
      Vec2{view.window.right - view.window.left, view.window.bottom - view.window.top} * 0.2501F;
  auto boid = scene.boids.begin();
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const Vec3 at = truth.position(i);
    if (boid == scene.boids.end() || boid->id != truth.id[i]) {
      ASSERT_TRUE(!holds(view.window, at) || scene.boids_in_view > 0.65 * view.budget)
          << "a boid in view is missing";
      continue;
    }
    ASSERT_LE(std::abs(boid->at.x - at.x) * view.pixels_per_unit, 0.25F);
    ASSERT_LE(std::abs(boid->at.y - at.y) * view.pixels_per_unit, 0.25F);
    ASSERT_LE(std::abs(boid->at.z - at.z) * view.pixels_per_unit, 0.25F);
    ASSERT_EQ(boid->species, truth.species_of(i));
    const Space space = world.settings().space();
    const Vec2 inside{std::clamp(at.x, 0.0F, space.width), std::clamp(at.y, 0.0F, space.height)};
    ASSERT_TRUE(holds({view.window.left - reach.x, view.window.top - reach.y,
                       view.window.right + reach.x, view.window.bottom + reach.y},
                      inside));
    if (scene.paused) {
      ASSERT_LT(degrees_between(boid->velocity, truth.velocity(i)),
                truth.has_depth() ? 6.5F : 3.6F);
    }
    ++boid;
  }
  ASSERT_TRUE(boid == scene.boids.end()) << "a boid is shown that does not exist";
}

TEST(Compact, ASliceOfTheDepthHoldsOnlyTheBoidsInAndNearIt) {
  Cinema cinema{builtin_world("classic", "count=300 world.depth=600")};
  const auto viewer = std::make_shared<Onlooker>(stream::View{{.floor = 200, .ceiling = 280}});
  cinema.show({viewer});
  EXPECT_NEAR(static_cast<double>(viewer->scene.boids.size()), 55, 25);
  for (const sdk::Body& boid : viewer->scene.boids) EXPECT_NEAR(boid.at.z, 240, 60);
}

TEST(Compact, DepthHasItsOwnCheckAndCanBeLeftOut) {
  Cinema cinema{builtin_world("classic", "count=51 world.depth=600")};
  const auto viewer = std::make_shared<Onlooker>(stream::View{});
  wire::CompactDecoder from_above;
  wire::CompactDecoder joining;
  for (int frame = 0; frame < 6; ++frame) {
    cinema.show({viewer}, frame == 2 ? 0 : 3);
    v1::CompactBoids message = viewer->message.snapshot().compact();
    ASSERT_EQ(error_of(joining.decode(frame == 2 ? keyframe_of(viewer->decoder.picture(), true)
                                                 : message)),
              "");
    EXPECT_TRUE(joining.picture() == viewer->decoder.picture());
    if (frame == 0) {
      message.mutable_depth()->set_check(message.depth().check() + 1);
      EXPECT_THAT(error_of(from_above.decode(message)), testing::HasSubstr("depth"));
      message.clear_depth();
    }
    ASSERT_EQ(error_of(from_above.decode(message)), "");
    EXPECT_TRUE(from_above.picture().place == joining.picture().place);
  }
}

TEST(Compact, AnySpawnsDeathsViewsAndSkipsDecodeWithinAQuarterOfAPixel) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
    const auto any_view = [&] {
      const Vec2 min{static_cast<float>(below(400)) - 50, static_cast<float>(below(400)) - 50};
      return stream::View{{min.x, min.y, min.x + 60 + static_cast<float>(below(700)),
                           min.y + 60 + static_cast<float>(below(700)),
                           below(3) == 0 ? 50 : -stream::Region::everything},
                          std::exp2(static_cast<float>(below(120)) / 10 - 6),
                          below(3) == 0 ? 1 + below(100) : 9999};
    };
    Cinema cinema{builtin_world(
        "classic", seed % 2 == 0 ? "count=150 world.width=601.3" : "count=150 world.edges=margin",
        seed)};
    if (seed % 5 == 0)
      cinema.world.next_boid_id = UINT32_MAX - 400;  // Sparse ids, which then run out.
    const std::vector all{std::make_shared<Onlooker>(any_view()),
                          std::make_shared<Onlooker>(any_view()),
                          std::make_shared<Onlooker>(any_view(), false)};
    const std::vector<std::string> edits{
        "count=30",        "count=300",
        "count=0",         "lifetime.ticks=20 lifetime.spread=90 lifetime.replace=true",
        "max_speed=300",   "max_speed=0.01",
        "world.width=450", "world.width=700"};
    for (int frame = 0; frame < 80; ++frame) {
      SCOPED_TRACE(testing::PrintToString(std::pair(seed, frame)));
      const unsigned dice = below(40);
      if (dice < edits.size()) std::ignore = sim::set(cinema.world, assignments(edits[dice]));
      if (dice == 10) std::ignore = sim::spawn(cinema.world, 20, Vec2{200, 200}, "");
      if (dice == 11)
        std::ignore =
            sim::add_species(cinema.world, "s" + std::to_string(frame), assignments("count=20"));
      if (dice == 12)
        std::ignore = sim::remove_species(cinema.world, cinema.world.settings().species[0].name);
      if (seed % 4 < 2 && (frame == 0 || dice == 15))
        std::ignore = sim::set(
            cinema.world,
            assignments("world.depth=" + std::to_string(frame == 0 ? 300 : 70 * below(3))));
      if (dice == 13) sim::restart(cinema.world, cinema.world.scenario);
      std::vector<std::shared_ptr<Onlooker>> present;
      for (const auto& viewer : all) {
        if (below(6) == 0)
          viewer->view = {any_view().window, viewer->view->pixels_per_unit, viewer->view->budget};
        if (below(20) == 0) viewer->view = any_view();
        if (below(4) != 0) present.push_back(viewer);
      }
      cinema.show(present, dice == 14 ? 300 : static_cast<int>(below(5)));
      for (const auto& viewer : present)
        ASSERT_NO_FATAL_FAILURE(expect_faithful(*viewer, cinema.world));
    }
  }
}

TEST(Compact, HeadingsFollowTheFlightAtAnyZoom) {
  for (const float zoom : {0.01F, 0.1F, 0.3F, 1.0F, 30.0F}) {
    Cinema cinema{builtin_world(
        "classic", "count=200 separation.weight=0 alignment.weight=0 cohesion.weight=0")};
    const auto viewer = std::make_shared<Onlooker>(stream::View{{}, zoom});
    const BoidTable truth = sim::export_boids(cinema.world);
    float squares = 0;
    for (int frame = 0; frame < 40; ++frame) {
      cinema.show({viewer});
      for (std::size_t i = 0; i < truth.size(); ++i) {
        const float error =
            degrees_between(viewer->scene.boids.all().at(i).velocity, {truth.vx[i], truth.vy[i]});
        ASSERT_LT(error, 25) << zoom;
        squares += error * error;
      }
    }
    EXPECT_LT(std::sqrt(squares / 8000), 4) << zoom;
  }
}

TEST(Compact, TakesUnderSixBitsABoidAtTheBenchmarksDensity) {
  Cinema cinema{builtin_world("bench", "count=10000 world.width=3162 world.height=3162")};
  const auto viewer = std::make_shared<Onlooker>(stream::View());
  cinema.show({viewer}, 300);
  for (int frame = 0; frame < 3; ++frame) cinema.show({viewer});
  EXPECT_LT(8 * viewer->bytes->size(), 6 * 10'000);
}

TEST(Compact, ACorruptSnapshotIsAnErrorUntilAKeyframe) {
  Cinema cinema{builtin_world("classic", "count=300")};
  const auto viewer = std::make_shared<Onlooker>(stream::View());
  cinema.show({viewer});
  const v1::CompactBoids first = viewer->message.snapshot().compact();
  cinema.show({viewer});
  const std::string second = viewer->message.snapshot().compact().SerializeAsString();
  wire::CompactDecoder good;
  ASSERT_TRUE(good.decode(first));
  wire::CompactDecoder expected = good;
  ASSERT_TRUE(expected.decode(viewer->message.snapshot().compact()));
  for (std::size_t bit = 0; bit < 8 * second.size(); ++bit) {
    std::string bytes = second;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
    wire::CompactDecoder decoder = good;
    v1::CompactBoids damaged;
    if (!wire::parse(bytes, damaged)) continue;
    if (decoder.decode(damaged)) {
      ASSERT_TRUE(decoder.picture().place == expected.picture().place) << bit;
    } else {
      ASSERT_THAT(error_of(decoder.decode(viewer->message.snapshot().compact())),
                  testing::HasSubstr("did not come"));
      ASSERT_TRUE(decoder.decode(first));
    }
  }
  ++viewer->keyframes_asked;
  cinema.show({viewer});
  EXPECT_TRUE(viewer->message.snapshot().compact().keyframe());
}

TEST(Streams, LikeViewsComeToShareOneEncodingWhereverTheyStarted) {
  Cinema cinema{builtin_world("murmuration", "count=500")};
  std::vector<std::shared_ptr<Onlooker>> audience;
  for (int i = 0; i < 6; ++i) {
    const auto shift = static_cast<float>(i);
    audience.push_back(std::make_shared<Onlooker>(
        stream::View{{600 + shift, 300 + shift, 1200 + shift, 700 + shift}, 0.6F + shift / 20}));
    cinema.show(audience);
  }
  cinema.show({audience[0], audience[1]});
  for (int frame = 0; frame < 3; ++frame) cinema.show(audience);
  EXPECT_EQ(cinema.show(audience), 1);
  EXPECT_EQ(audience.front()->bytes, audience.back()->bytes);
}

TEST(Streams, ASampleIsSteadyAndComesWithTheTrueCountOnEveryTarget) {
  for_each_target([] {
    Cinema cinema{builtin_world("bench", "count=5003")};
    const auto viewer = std::make_shared<Onlooker>(stream::View{.budget = 500});
    const auto corner = std::make_shared<Onlooker>(stream::View{{1000, 2000, 4000, 3000}});
    for (int frame = 0; frame < 5; ++frame) {
      cinema.show({viewer, corner});
      EXPECT_THAT(viewer->scene.boids.size(), testing::AllOf(testing::Gt(350), testing::Le(500)));
      EXPECT_EQ(viewer->scene.boids_in_view, 5003);
      EXPECT_EQ(viewer->message.snapshot().compact().leaver_count(), 0);
      expect_faithful(*corner, cinema.world);
    }
  });
}

TEST(Streams, PanningTwoWindowsASecondShowsNoHoles) {
  // What is drawn was asked for this long ago: the link, a snapshot's wait, and the interpolation.
  constexpr std::size_t frames_late = 15;
  sdk::ViewPredictor predictor;
  std::vector<stream::Region> asked;
  float left = 1000;
  for (std::size_t frame = 0; frame < 120; ++frame) {
    left += 1000.0F / 60 * std::min(static_cast<float>(frame) / 30, 1.0F);
    const v1::View view = predictor.view({left, 0}, {left + 500, 300}, 2,
                                         Time{} + frame * std::chrono::microseconds(16'667));
    asked.push_back(stream::padded({view.min().x(), view.min().y(), view.max().x(), view.max().y()},
                                   {1e5, 1e5}));
    const stream::Region& drawn = asked[frame - std::min(frame, frames_late)];
    EXPECT_TRUE(drawn.left <= left && drawn.right >= left + 500) << frame;
  }
}

TEST(Streams, ReadingsAreOfTheWholeWorldAndExactWhilePaused) {
  Cinema cinema{builtin_world("two-species")};
  const auto viewer = std::make_shared<Onlooker>(stream::View{{0, 0, 10, 10}});
  for (const int ticks : {3, 15, 3, 0}) {
    const float before = viewer->scene.readings.polarization();
    cinema.show({viewer}, ticks);
    const auto truth = static_cast<float>(sim::measure_order(cinema.world).polarization);
    EXPECT_EQ(viewer->scene.readings.polarization(), cinema.frames == 3 ? before : truth);
    EXPECT_THAT(viewer->scene.readings.population(), testing::ElementsAre(600, 600));
  }
}

TEST(Streams, CarryEachBoidsShadeAndSizeThroughBirthsDeathsAndEdits) {
  Cinema cinema{builtin_world("two-species",
                              "count=600 formula.birth=random()<0.02 formula.death=random()<0.02")};
  const std::string first = "species." + cinema.world.settings().species[0].name + ".formula.";
  const auto whole = std::make_shared<Onlooker>(stream::View{});
  const auto part = std::make_shared<Onlooker>(stream::View{{100, 100, 700, 500}});
  const auto plain = std::make_shared<Onlooker>(stream::View{}, false);
  wire::CompactDecoder decoder;
  wire::CompactDecoder window;
  for (const std::string& edit : {first + "colour=mod(id,25)/24", first + "size=mod(id,200)/16",
                                  first + "colour=", first + "size="}) {
    ASSERT_TRUE(sim::set(cinema.world, assignments(edit)));
    const sim::Species rules = cinema.world.settings().species[0];
    for (int frame = 0; frame < 5; ++frame) {
      cinema.show({whole, part, plain});
      ASSERT_TRUE(decoder.decode(whole->message.snapshot().compact()));
      ASSERT_TRUE(window.decode(part->message.snapshot().compact()));
      wire::CompactDecoder resumed;
      ASSERT_TRUE(resumed.decode(wire::keyframe_of(window.picture(), false)));
      for (const wire::Picture& picture : {decoder.picture(), resumed.picture()}) {
        ASSERT_EQ(picture.shades.size(), rules.formula_colour.is_set() ? picture.size() : 0);
        ASSERT_EQ(picture.sizes.size(), rules.formula_size.is_set() ? picture.size() : 0);
        for (std::size_t i = 0; i < picture.shades.size(); ++i)
          ASSERT_EQ(picture.shades[i], picture.species[i] == 0 ? picture.id[i] % 25 : 0);
        for (std::size_t i = 0; i < picture.sizes.size(); ++i)
          ASSERT_EQ(picture.sizes[i], picture.species[i] == 0 ? picture.id[i] % 200 : usual_size);
      }
      EXPECT_TRUE(
          std::ranges::equal(plain->message.snapshot().plain().shades(), decoder.picture().shades));
    }
  }
}

TEST(Streams, SpendFewBitsOnColours) {
  const auto bits_with = [](const std::string& colour) {
    Cinema cinema{builtin_world("bench", "count=5000 formula.colour=" + colour)};
    const auto viewer = std::make_shared<Onlooker>(stream::View{});
    for (int frame = 0; frame < 3; ++frame) cinema.show({viewer});
    return 8.0 * static_cast<double>(viewer->bytes->size()) / 5000;
  };
  const double plain = bits_with("");
  EXPECT_LT(bits_with("trait") - plain, 0.02);
  EXPECT_LT(bits_with("if(random()<0.005,random(),trait)") - plain, 0.5);
  EXPECT_LT(bits_with("random()") - plain, 5);
}

}  // namespace
}  // namespace boids::test
