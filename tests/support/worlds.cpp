#include "tests/support/worlds.hpp"

#include <sstream>
#include <stdexcept>

#include <hwy/targets.h>

#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/parameters/model_table.hpp"

namespace boids::test {
namespace {

template <class T>
T must(Result<T> result) {
  if (!result) throw std::invalid_argument(result.error().message);
  return std::move(*result);
}

}  // namespace

std::vector<sim::Assignment> assignments(const std::string& text) {
  std::vector<sim::Assignment> result;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    result.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  }
  return result;
}

sim::World builtin_world(const std::string& name, const std::string& settings, std::uint64_t seed) {
  return sim::start_world(
      must(sim::adjusted(must(scenario::load_builtin(name)), assignments(settings), seed)));
}

sim::World bare_world(const std::string& settings, const std::vector<Boid>& boids,
                      const std::string& toml) {
  const std::string bare =
      "count=0 world.width=1000 world.height=1000 max_speed=10 separation.weight=0 "
      "alignment.weight=0 cohesion.weight=0 ";
  sim::World world = sim::start_world(
      must(sim::adjusted(must(scenario::parse_scenario("format = 1\n" + toml, "bare")),
                         assignments(bare + settings), std::nullopt)));
  if (boids.empty()) return world;
  BoidTable table;
  for (const sim::Species& species : world.settings().species)
    table.species_names.push_back(species.name);
  for (const Boid& boid : boids) {
    table.add(static_cast<std::uint32_t>(table.size()), boid.at, boid.velocity, true);
    table.species.push_back(boid.species);
  }
  must(sim::import_boids(world, table));
  return world;
}

std::vector<Boid> boids_of(const sim::World& world) {
  const BoidTable table = sim::export_boids(world);
  std::vector<Boid> boids;
  boids.reserve(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    boids.push_back({table.position(i), table.velocity(i), table.species_of(i)});
  }
  return boids;
}

sim::Thing placed(sim::World& world, const sim::Thing& thing) {
  must(sim::place(world, thing));
  return sim::with_defaults(world.scenario.things.back(), world.settings());
}

void step(sim::World& world, int ticks, const std::function<void()>& after_each,
          const std::vector<sim::Cursor>& cursors) {
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  for (int i = 0; i < ticks && !testing::Test::HasFatalFailure(); ++i) {
    engine.step(world, {cursors});
    if (after_each) after_each();
  }
}

Boid first_after_a_tick(sim::World world) {
  step(world);
  return boids_of(world).at(0);
}

Vec3 next_velocity(const std::string& settings, const std::vector<Boid>& boids,
                   const std::string& toml) {
  return first_after_a_tick(bare_world(settings, boids, toml)).velocity;
}

double share_of(const sim::World& world, const std::function<bool(const Boid&)>& counts) {
  return static_cast<double>(std::ranges::count_if(boids_of(world), counts)) /
         static_cast<double>(world.boid_count());
}

std::vector<std::string> models() { return sim::model_names(); }

void for_each_target(const std::function<void()>& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

testing::Matcher<Vec3> is_near(Vec3 expected, float tolerance) {
  return testing::AllOf(testing::Field("x", &Vec3::x, testing::FloatNear(expected.x, tolerance)),
                        testing::Field("y", &Vec3::y, testing::FloatNear(expected.y, tolerance)),
                        testing::Field("z", &Vec3::z, testing::FloatNear(expected.z, tolerance)));
}

}  // namespace boids::test
