#include "server/sim/measures/inspection.hpp"

#include <algorithm>

#include "common/core/hash.hpp"
#include "common/core/text.hpp"
#include "server/sim/interpreter/evaluator.hpp"
#include "server/sim/phases/motion.hpp"
#include "server/sim/steering/steering.hpp"
#include "server/sim/world/ray_fan.hpp"

namespace boids::sim {
namespace {

Result<Inspection> find_boid(const World& world, std::optional<std::uint32_t> id,
                             std::uint64_t lot) {
  std::size_t rank = mix64(lot) % std::max<std::size_t>(world.boid_count(), 1);
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const Flock& boids = world.flocks[species];
    const std::size_t i =
        id ? static_cast<std::size_t>(std::ranges::find(boids.id, *id) - boids.id.begin()) : rank;
    if (i < boids.size()) {
      Inspection found{boids.id[i], species, boids.position(i), boids.velocity(i)};
      for (const Variable& each : boids.variables) {
        if (!is_rest(each)) found.variables.push_back({each.name, widened(each.values[i])});
      }
      return found;
    }
    rank -= std::min(rank, boids.size());
  }
  return Error{id ? "there is no boid " + std::to_string(*id) : "there are no boids to inspect",
               "id", Error::Code::not_found};
}

std::vector<Inspection::Range> ranges_of(const World& world, std::size_t which) {
  using enum Inspection::Range::Kind;
  const Settings& settings = world.settings();
  const Species& species = settings.species[which];
  const std::vector<Rule> rules = flocking_rules(species);
  const bool follows = !world.leaders.empty() && settings.leader_pull > 0;
  std::vector<Inspection::Range> ranges{
      {separation, "separation", rules[0].reach.radius, model_info(species.model).has_zones,
       rules[0].reach.nearest},
      {alignment, "alignment", rules[1].reach.radius, /*all_round=*/false, rules[1].reach.nearest},
      {cohesion, "cohesion", rules[2].reach.radius, /*all_round=*/false, rules[2].reach.nearest},
      {flee, "flee", species.flees() ? species.flee_radius : 0, /*all_round=*/true},
      {avoidance, "avoidance",
       settings.species.size() > 1 ? avoidance_rule(species).reach.radius : 0},
      {leader, "leader", follows ? settings.leader_radius : 0, /*all_round=*/true}};
  const formula::Program program =
      compile(species, formula::Occasion::flight, formula::setup_of(world));
  std::vector<formula::Search> searches = formula::Evaluator(program, world, which).searches();
  searches.resize(std::min(searches.size(), max_rules));
  for (auto place = ranges.begin() + std::ssize(rules); const auto& [reach, among] : searches)
    place = ranges.insert(place, {formula, "formula", reach.radius, /*all_round=*/false,
                                  reach.nearest, among}) +
            1;
  std::erase_if(ranges, [](const Inspection::Range& range) { return range.radius == 0; });
  return ranges;
}

void add_boids_within(const World& world, float range, RayFan& fan) {
  const Space space = world.settings().space();
  const RayFan::Ring ring{0, range, space.lap(2 * range) * 0.5F};
  const int laps = space.lap().z > 0 ? 1 : 0;
  for (const Flock& boids : world.flocks) {
    for (const Vec2 level : space.copies()) {
      for (int up = -laps; up <= laps; ++up) {
        const Vec3 shift{level, static_cast<float>(up) * space.depth};
        fan.add(boids, std::array{Span{0, static_cast<std::uint32_t>(boids.size()), shift}}, ring);
      }
    }
  }
}

std::vector<Inspection::Ray> cast_rays(const World& world, std::size_t species, Vec3 at,
                                       Vec3 heading) {
  const Settings& settings = world.settings();
  const auto obstacles = obstacles_of(world, species);
  const bool has_rays = uses_rays(settings);
  if (heading == Vec3{} || (!has_rays && obstacles->empty())) return {};
  const float range = has_rays ? settings.rays_length : settings.obstacle_look_ahead;
  RayFan fan(ray_angles(settings), settings.boid_radius);
  fan.aim(at, heading, 1, range);
  if (has_rays && settings.rays_see_boids)
    add_boids_within(world, range + settings.boid_radius, fan);
  std::vector<Inspection::Ray> rays;
  while (rays.size() < fan.size()) {
    for (const float to_boid : fan.distances_from(rays.size())) {
      const Vec3 way = fan.way(rays.size());
      const float distance = std::min(to_boid, clear_distance(*obstacles, at, way, range));
      rays.push_back({way * distance, distance < range});
    }
  }
  return rays;
}

}  // namespace

Result<Inspection> inspect(const World& world, std::optional<std::uint32_t> id, std::uint64_t lot) {
  auto found = TRY(find_boid(world, id, lot));
  const Species& species = world.settings().species[found.species];
  found.ranges = ranges_of(world, found.species);
  if (!view_of(species).sees_all()) found.field_of_view = species.field_of_view;
  found.rays = cast_rays(world, found.species, found.at, unit(found.velocity));
  return found;
}

}  // namespace boids::sim
