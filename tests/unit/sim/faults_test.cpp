// Faults that flocking programs are prone to, each ruled out in every model. Missed and doubled
// neighbours are in kernel_test.cpp, order and threads in repeat_test.cpp, and dependence on load
// in session_test.cpp.
#include <cmath>
#include <random>

#include "common/core/text.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

/// The parameters are the model, and whether the world has depth.
class Faults : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static const std::string& model() { return std::get<0>(GetParam()); }
  static bool is_deep() { return std::get<1>(GetParam()); }
  static std::string ground() {
    return "model=" + model() + (is_deep() ? " world.depth=1000 " : " ");
  }

  /// All three rules on, at weights that suit the model.
  static std::string rules() {
    return ground() + "max_speed=2 separation.radius=15 " +
           (model() == "linear" || model() == "starling"
                ? "separation.weight=0.05 alignment.weight=0.05 cohesion.weight=0.002 "
                : "separation.weight=1.5 alignment.weight=1 cohesion.weight=1 ");
  }
  /// At mid-depth.
  static Vec3 at(float x, float y) { return {x, y, is_deep() ? 500.0F : 0}; }
};

INSTANTIATE_TEST_SUITE_P(Models, Faults,
                         testing::Combine(testing::ValuesIn(models()), testing::Bool()),
                         [](const auto& test) {
                           return std::get<0>(test.param) +
                                  (std::get<1>(test.param) ? "_deep" : "");
                         });

TEST_P(Faults, BoidsOnOneSpotPartWithoutNan) {
  for (const std::size_t count : {2U, 40U, is_deep() ? 400U : 5000U}) {
    for (const Vec3 velocity : {Vec3{}, is_deep() ? Vec3{0, 0, 2} : Vec3{2, 0}}) {
      sim::World world = bare_world(rules(), std::vector<Boid>(count, {at(500, 500), velocity}));
      step(world, count > 100 ? 2 : 30);
      EXPECT_EQ(
          share_of(world,
                   [](const Boid& boid) { return is_finite(boid.at) && is_finite(boid.velocity); }),
          1);
      const Vec3 first = boids_of(world)[0].at;
      EXPECT_EQ(share_of(world, [&](const Boid& boid) { return boid.at == first; }),
                1.0 / static_cast<double>(count));
      // vicsek has no separation, so it only needs to tell them apart.
      if (count < 100 && model() != "vicsek") {
        EXPECT_GT(sim::mean_nearest_distance(world), 1) << count;
      }
    }
  }
}

TEST_P(Faults, BoidsOfTwoSpeciesOnOneSpotPart) {
  sim::World world = bare_world(rules(), {{at(500, 500), {2, 0}, 0}, {at(500, 500), {2, 0}, 1}},
                                "[species.a]\n[species.b]");
  step(world, 30);
  EXPECT_GT(sim::mean_nearest_distance(world), 1);
}

TEST_P(Faults, TheFlockFavoursNoDirectionPoleOrCorner) {
  constexpr int seeds = 200;
  Vec3 heading;
  Vec3 place;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    sim::World world = builtin_world(
        "classic",
        rules() + "count=30 noise=0.2 world.width=200 world.height=200 world.edges=walls" +
            (is_deep() ? " world.depth=200" : ""),
        seed);
    step(world, 150);
    for (const Boid& boid : boids_of(world)) {
      heading += unit(boid.velocity) * (1.0F / 30 / seeds);
      place += boid.at * (1.0F / 30 / seeds);
    }
  }
  // About three and a half standard errors for flocks that each go one random way.
  EXPECT_THAT(heading, is_near({0, 0}, 0.17F));
  EXPECT_THAT(place, is_near({100, 100, is_deep() ? 100.0F : 0}, 10));
}

TEST_P(Faults, AFlockCrossesAWrappedCornerAsIfItWereNotThere) {
  const Space space{1000, 1000, true, is_deep() ? 1000.0F : 0};
  const Vec3 shift{695, 695, is_deep() ? 695.0F : 0};
  std::vector<Boid> middle = boids_of(builtin_world(
      "classic", std::string("count=40 spawn.radius=45") + (is_deep() ? " world.depth=600" : "")));
  for (Boid& boid : middle) {
    const Vec3 eighths = boid.at * 8;
    boid = {Vec3{std::round(eighths.x), std::round(eighths.y), std::round(eighths.z)} * 0.125F,
            boid.velocity + shift * (2.0F / 695)};
  }
  std::vector<Boid> corner = middle;
  for (Boid& boid : corner) boid.at = space.wrapped(boid.at + shift);
  for (const std::string who :
       {"height.pull=0", "height.pull=0 alignment.nearest=5 separation.nearest=2"}) {
    sim::World in_the_middle = bare_world(rules() + who, middle);
    sim::World in_the_corner = bare_world(rules() + who, corner);
    step(in_the_middle, 5);
    step(in_the_corner, 5);
    const std::vector<Boid> expected = boids_of(in_the_middle);
    const std::vector<Boid> found = boids_of(in_the_corner);
    ASSERT_EQ(found.size(), 40);
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_THAT(space.offset(space.wrapped(expected[i].at + shift), found[i].at),
                  is_near({0, 0}, 0.02F))
          << who;
  }
}

TEST_P(Faults, EachRuleActsAloneOnItsOwnNeighboursWhateverTheOthersSee) {
  const Vec3 way = is_deep() ? Vec3{0, 0, 1} : Vec3{0, 1};
  const std::vector<Boid> boids{{at(500, 500), {2, 0}},
                                {at(500, 500) + way * 10, way * 2},
                                {at(530, 470), {-2, 0}},
                                {at(460, 500), {0, -2}}};
  for (const std::string rule : {"separation", "alignment", "cohesion"}) {
    if (model() == "vicsek" && rule != "alignment") continue;
    const std::string alone = joined(
        {ground(), "max_speed=2 alignment.radius=5", rule + ".radius=20", rule + ".weight=0.1 "},
        " ");
    const Vec3 velocity = next_velocity(alone, boids);
    EXPECT_GT(dot(velocity, way) * (rule == "separation" ? -1 : 1), 0.01) << rule;
    EXPECT_THAT(next_velocity(alone, {boids[0], boids[1]}), is_near(velocity)) << rule;
    EXPECT_THAT(
        next_velocity(joined({alone, rule + ".radius=90", rule + ".nearest=1"}, " "), boids),
        is_near(next_velocity(joined({alone, rule + ".radius=90"}, " "), {boids[0], boids[1]})))
        << rule;
  }
}

// `linear` is the other way round by definition, and `vicsek` has no separation.
TEST(Separation, IsStrongerCloseBy) {
  for (const std::string model : {"steering", "zonal"}) {
    EXPECT_LT(next_velocity("separation.weight=1 model=" + model,
                            {{{500, 500}, {2, 0}}, {{500, 503}}, {{500, 488}}})
                  .y,
              0)
        << model;
  }
}

TEST_P(Faults, FastBoidsNeitherTunnelNorSlipThroughCorners) {
  // A thin triangle with a very sharp corner, toward which a lightbulb drags everyone.
  const std::string pen =
      "place = [{kind='wall', at=[100, 400], to=[900, 500], radius=0.001}, {kind='wall', at=[900, "
      "500], to=[100, 600], radius=0.001},"
      "{kind='wall', at=[100, 600], to=[100, 400], radius=0.001}, {kind='lightbulb', at=[990, "
      "500], radius=2000, strength=50}]";
  for (const std::string speed : {"3", "70", "1000"}) {
    sim::World world = bare_world(
        rules() + "count=60 spawn.radius=30 noise=1 max_turn=3 obstacle.turn=0 max_speed=" + speed,
        {}, pen);
    step(world, 300, [&] {
      ASSERT_EQ(share_of(world,
                         [](const Boid& boid) {
                           return boid.at.x > 100 &&
                                  std::abs(boid.at.y - 500) < (900 - boid.at.x) / 8;
                         }),
                1)
          << speed;
    });
  }
}

/// Half are off. With any value of the knobs, the rest can be zero, huge, or not a number.
std::string any_formula(const std::string& key, std::mt19937& random) {
  const std::array vectors{"knob.a * heading", "exp(knob.b) * flow(position * knob.c)",
                           "sum(offset / distance) / knob.d", "mean(other.velocity) * knob.a"};
  if (random() % 2 == 0) return "";
  std::string vector = vectors[random() % vectors.size()];
  std::string number = "dot(" + vector + ", heading)";
  if (key == "formula.push" || key == "formula.velocity") return vector;
  if (key == "formula.speed") return number;
  if (key == "formula.update") return "a = " + number;
  if (key == "formula.start" || key == "formula.child") return "a = 1 / (id - 3)";
  if (key == "formula.catch") return "distance < other.id / 9 and random() < 0.1";
  return key == "formula.colours" ? "" : "random() < 0.03 * log(speed)";
}

/// A value anywhere in the parameter's range: at an end, of any magnitude, or of a usual size.
sim::Value any_value(const sim::Parameter& parameter, std::mt19937& random) {
  using Type = sim::Parameter::Type;
  if (parameter.type() == Type::formula) return any_formula(parameter.key, random);
  if (parameter.type() == Type::flag) return random() % 2 == 0;
  if (parameter.type() == Type::choice)
    return parameter.choices[random() % parameter.choices.size()];
  if (parameter.type() == Type::colour) return parameter.default_value;
  const double share = static_cast<double>(random() % 10'000) / 10'000;
  const auto [min, max, usual_max] = parameter.range;
  const std::array choices{min,
                           max,
                           min + (max - min) * share,
                           min + (max - min) * std::pow(1e-9, share),
                           min + (usual_max - min) * share,
                           std::get<double>(parameter.default_value)};
  double value = choices[random() % choices.size()];
  if (parameter.key == "count") value = std::fmod(value, 41);
  if (parameter.key != "rays.count" && parameter.key.ends_with(".count"))
    value = std::fmod(value, 7);
  return parameter.type() == Type::integer ? std::floor(value) : value;
}

void randomise(sim::World& world, std::mt19937& random) {
  std::vector<sim::Assignment> values;
  for (const sim::Parameter& parameter : sim::parameters()) {
    values.push_back({parameter.key, any_value(parameter, random)});
    if (parameter.per_species())
      values.push_back({"species.b." + parameter.key, any_value(parameter, random)});
  }
  if (random() % 3 == 0) values.push_back({"world.depth", 0.0});
  ASSERT_TRUE(sim::remove(world, ThingKind::circle, {}));
  ASSERT_TRUE(sim::remove(world, ThingKind::wall, {}));
  ASSERT_EQ(error_of(sim::set(world, values)), "");
  const Space space = world.settings().space();
  const auto share = [&] { return static_cast<float>(random() % 1001) / 1000; };
  for (auto left = random() % 7; left > 0; --left) {
    const bool wall = left % 2 == 0;
    const float radius =
        std::max(std::min(space.width, space.height) * share() * (wall ? 0.02F : 0.2F), 0.001F);
    ASSERT_TRUE(sim::place(world, {wall ? ThingKind::wall : ThingKind::circle,
                                   {share() * space.width, share() * space.height},
                                   {share() * space.width, share() * space.height},
                                   radius}));
  }
  for (const Does does : {Does::count, Does::gather, Does::lead, Does::absorb}) {
    if (random() % 24 != 0) continue;
    const Point at{share() * space.width, share() * space.height};
    ASSERT_TRUE(sim::place(world, {.kind = ThingKind::zone,
                                   .at = at,
                                   .radius = 0.001F + share() * share() * space.width,
                                   .strength = 14 * share() - 4,
                                   .does = does}));
  }
}

void expect_sound(const sim::World& world) {
  std::vector<Boid> bodies = boids_of(world);
  for (const sim::Predator& each : world.predators) bodies.push_back({each.at, each.velocity});
  for (const sim::Leader& each : world.leaders) bodies.push_back({each.at, each.velocity});
  const Space space = world.settings().space();
  for (const Boid& body : bodies) {
    ASSERT_TRUE(is_finite(body.velocity));
    ASSERT_TRUE(space.contains(body.at, world.settings().overshoot())) << body.at;
    for (const sim::Thing& thing : world.scenario.things) {
      if (thing.kind != ThingKind::circle && thing.kind != ThingKind::wall) continue;
      const double dx = thing.kind == ThingKind::wall ? double{thing.to.x} - thing.at.x : 0;
      const double dy = thing.kind == ThingKind::wall ? double{thing.to.y} - thing.at.y : 0;
      const double px = double{body.at.x} - thing.at.x;
      const double py = double{body.at.y} - thing.at.y;
      const double along =
          std::clamp((px * dx + py * dy) / std::max(dx * dx + dy * dy, 1e-30), 0.0, 1.0);
      ASSERT_GE(std::hypot(px - along * dx, py - along * dy), *thing.radius * (1 - 1e-9))
          << body.at;
    }
  }
}

TEST(AnyParameters, LeaveNoNanNobodyInAnObstacleAndNobodyOutside) {
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    sim::World world = bare_world("", {}, "[species.a]\n[species.b]");
    for (int change = 0; change < 2; ++change) {
      randomise(world, random);
      expect_sound(world);
      const Point centre = world.settings().space().centre().xy();
      step(world, 15, [&] { expect_sound(world); },
           {{1, centre}, {2, {}, {}, world.leaders.empty() ? 0 : world.leaders[0].id}});
      const sim::Order order = sim::measure_order(world);
      EXPECT_TRUE(std::isfinite(order.polarization + order.milling + order.mean_speed +
                                sim::mean_nearest_distance(world)));
      EXPECT_LE(sim::count_flocks(world), 50);
    }
  }
}

}  // namespace
}  // namespace boids::test
