// Words and mazes.
#include <map>

#include "common/tracing/tracing.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"
#include "tests/unit/tracing/mazes.hpp"

namespace boids::test {
namespace {

sim::Thing drawn_zone(sim::World& world, Does does, const Result<Tracing>& tracing,
                      std::optional<Rect> box = {}) {
  sim::Thing zone{.kind = ThingKind::zone, .does = does};
  EXPECT_TRUE(sim::set_outline(zone, {*tracing, box}, world.settings().space()));
  return placed(world, zone);
}

double share_in_zone(const sim::World& world, std::size_t zone) {
  return sim::zone_counts(world).at(zone).inside / static_cast<double>(world.boid_count());
}

class WordInTheSky : public testing::TestWithParam<std::string> {};

TEST_P(WordInTheSky, FormsInFiveSecondsWithEveryLetterAlikeAndKeepsMoving) {
  const std::string scenario = GetParam().substr(0, GetParam().find(' '));
  sim::World world =
      builtin_world(scenario, "count=5000 predator.count=0" + GetParam().substr(scenario.size()));
  step(world, 100);
  // These letters have one path each.
  const Outline letters = *drawn_zone(world, Does::gather, tracing::trace_text("SWIFTLY!")).outline;
  step(world, 300);
  EXPECT_GT(share_in_zone(world, 0), 0.95);
  std::vector<double> densities;
  for (const Path& letter : letters) {
    double area = 0;
    for_each_side({letter},
                  [&](Vec2 a, Vec2 b) { area += cross(a - letter[0], b - letter[0]) / 2; });
    densities.push_back(share_of(world,
                                 [outline = Outline{letter}](const Boid& boid) {
                                   return encloses(outline, boid.at.xy());
                                 }) /
                        std::abs(area));
  }
  EXPECT_GT(std::ranges::min(densities) / std::ranges::max(densities), 0.75);
  const std::vector<Boid> before = boids_of(world);
  step(world, 20);
  const float stroke = bounds_of(letters).size().y / 4;
  EXPECT_GT(share_of(world,
                     [&, next = before.begin()](const Boid& boid) mutable {
                       return length(boid.at - next++->at) > stroke / 10;
                     }),
            0.7);
  const float middle = world.settings().depth / 2;
  EXPECT_GT(
      share_of(world, [&](const Boid& boid) { return std::abs(boid.at.z - middle) < 2 * stroke; }),
      0.99);
}

INSTANTIATE_TEST_SUITE_P(, WordInTheSky,
                         testing::Values("murmuration", "bench world.width=1600 world.height=900",
                                         "vicsek", "starlings", "couzin", "two-species",
                                         "particle-life"),
                         [](const auto& each) { return std::to_string(each.index); });

TEST(Words, AWideZoneFillsEvenlyToo) {
  sim::World world = builtin_world("bench", "count=4000 world.width=1000 world.height=1000");
  sim::Thing zone{.kind = ThingKind::zone, .does = Does::gather};
  sim::set_outline(zone, {{{100, 100}, {900, 100}, {900, 900}, {100, 900}}});
  placed(world, zone);
  step(world, 900);
  std::map<std::pair<int, int>, int> in_squares;
  for (const Boid& boid : boids_of(world))
    ++in_squares[{static_cast<int>(boid.at.x + 100) / 200,
                  static_cast<int>(boid.at.y + 100) / 200}];
  EXPECT_THAT(in_squares, testing::Each(testing::Pair(
                              testing::_, testing::AllOf(testing::Gt(190), testing::Lt(310)))));
}

TEST(Words, SpellsEachWordAndBurstsBetweenThem) {
  sim::World world = builtin_world("words");
  for (std::size_t word = 0; word < 3; ++word) {
    step(world, 300);
    EXPECT_GT(share_in_zone(world, word), 0.97) << word;
    step(world, 200);
    EXPECT_LT(share_in_zone(world, word), 0.1) << word;
    step(world, 100);
  }
}

TEST(Maze, TheStreamTakesAnotherWayWhenTheGateShuts) {
  sim::World world = builtin_world("maze");
  const auto passes = [&](std::size_t zone, int ticks) {
    const std::uint64_t before = sim::zone_counts(world).at(zone).entered;
    step(world, ticks);
    return sim::zone_counts(world).at(zone).entered - before;
  };
  constexpr std::size_t exit = 2;
  constexpr std::size_t gate = 3;
  EXPECT_GT(passes(gate, 1200), 2000);
  EXPECT_EQ(passes(gate, 900), 0);
  EXPECT_NEAR(static_cast<double>(passes(exit, 240)), 600, 60) << "as many as the source gives";
}

TEST(Maze, NineInTenGetThroughOneThatIsAPictureFlatAndInDepth) {
  for (const std::string settings : {"", "model=vicsek", "world.depth=300",
                                     "model=starling world.depth=300 world.edges=walls"}) {
    sim::World world = builtin_world(
        "bench", "count=0 max_speed=4 world.width=1000 world.height=1000 " + settings);
    drawn_zone(world, Does::block, tracing::trace_picture(Maze(12, 1).picture()),
               Rect{{}, {1000, 1000}});
    placed(world, {.kind = ThingKind::zone, .at = {955, 955}, .radius = 35, .does = Does::lead});
    for (int i = 0; i < 5; ++i) ASSERT_TRUE(sim::spawn(world, 40, Point{45, 45}, ""));
    for (int tick = 0; tick < 4000 && share_in_zone(world, 1) < 0.99; tick += 100) step(world, 100);
    EXPECT_GE(share_in_zone(world, 1), 0.99) << settings;
  }
}

TEST(Maze, TheWayTakenIsWithinAFifthOfTheShortest) {
  std::string file = "place = [{kind='zone', name='goal', does='lead', at=[950, 900], radius=20}";
  for (const int x : {200, 600})
    file +=
        ", {kind='wall', at=[" + std::to_string(x) + ", 0], to=[" + std::to_string(x) + ", 800]}";
  for (const int x : {400, 800})
    file += ", {kind='wall', at=[" + std::to_string(x) + ", 200], to=[" + std::to_string(x) +
            ", 1000]}";
  const Path shortest{{50, 100}, {200, 800}, {400, 200}, {600, 800}, {800, 200}, {950, 900}};
  float least = -20;
  for (std::size_t i = 1; i < shortest.size(); ++i) least += length(shortest[i] - shortest[i - 1]);
  sim::World world =
      bare_world("model=vicsek max_speed=3 world.edges=bounce", {{{50, 100}, {3, 0}}}, file + "]");
  while (world.tick < 5000 && share_in_zone(world, 0) == 0) step(world);
  EXPECT_THAT(3 * static_cast<float>(world.tick) / least,
              testing::AllOf(testing::Gt(1), testing::Lt(1.2)));
}

}  // namespace
}  // namespace boids::test
