// The rules of docs/models.md for a single boid. The kernel never has a rule's force on its own, so
// they are worked out again here, and a test holds the two together.

#include "server/sim/measures/forces.hpp"

#include <algorithm>
#include <map>

#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

struct Other {
  float distance;
  std::uint32_t id;
  Vec3 offset;
  Vec3 velocity;
  bool is_own_kind;
  bool is_seen;
};
using Others = std::vector<const Other*>;

/// Nearest first.
std::vector<Other> others_within(const World& world, const Inspection& boid, float reach) {
  const Space space = world.settings().space();
  const float cosine = view_cosine(world.settings().species[boid.species]);
  const Vec3 heading = unit(boid.velocity);
  std::vector<Other> others;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const Flock& flock = world.flocks[species];
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const Vec3 offset = space.offset(boid.at, flock.position(i));
      if (dot(offset, offset) >= reach * reach || flock.id[i] == boid.id) continue;
      const float distance = length(offset);
      const bool is_seen =
          cosine <= -1 || heading == Vec3{} || dot(heading, offset) >= cosine * distance;
      others.push_back(
          {distance, flock.id[i], offset, flock.velocity(i), species == boid.species, is_seen});
    }
  }
  std::ranges::sort(others, {},
                    [](const Other& each) { return std::pair(each.distance, each.id); });
  return others;
}

Vec3 sum_of(const Others& others, Term term, float radius) {
  Vec3 sum;
  for (const Other* other : others) {
    const Vec3 way = unit(other->offset);
    switch (term) {
      case Term::velocity:
        sum += other->velocity;
        break;
      case Term::offset:
        sum += other->offset;
        break;
      case Term::inverse_square:
        if (way != Vec3{}) sum += way * (1 / other->distance);
        break;
      case Term::direction:
        sum += way;
        break;
      case Term::fading_direction:
        sum += way * (1 - other->distance / radius);
        break;
    }
  }
  return sum;
}

/// Works through one boid's ranges, in their order.
struct Forces {
  const World& world;
  std::span<const Cursor> cursors;
  const Inspection& boid;
  const Species& rules = world.settings().species[boid.species];
  Perception perception = perception_of(rules);
  bool is_crowded = false;  ///< Then, in zonal and couzin, separation overrules the other two.

  Others counted_by(const Inspection::Range& range, const std::vector<Other>& near) const {
    const float inner = range.rule == "cohesion" ? perception.cohesion_inner_radius : 0;
    Others counted;
    for (std::uint32_t rank = 0; const Other& other : near) {
      if (other.distance >= range.radius) break;
      const bool is_company = other.is_own_kind || rules.flocks_with == Company::all;
      if (is_company == (range.rule == "avoidance") || !(other.is_seen || range.all_round))
        continue;
      if (other.distance >= inner) counted.push_back(&other);
      if (++rank == range.nearest) break;
    }
    return counted;
  }

  /// `plain` is the force in the models that take it in proportion to its size.
  Vec3 by_model(Vec3 sum, float weight, Vec3 plain) const {
    if (unit(sum) == Vec3{} && rules.model != Model::linear && rules.model != Model::starling)
      return {};
    switch (rules.model) {
      case Model::steering:
        return capped(unit(sum) * rules.max_speed - boid.velocity, rules.max_force) * weight;
      case Model::zonal:
      case Model::couzin:
        return is_crowded ? Vec3{} : unit(sum) * weight;
      case Model::vicsek:
        return unit(sum + boid.velocity) * rules.max_speed - boid.velocity;
      case Model::linear:
      case Model::starling:
        break;
    }
    return plain * weight;
  }

  std::optional<Vec3> among_boids(const Inspection::Range& range, const Others& counted) {
    if (range.rule == "formula") return std::nullopt;
    if (counted.empty()) return Vec3{};
    const float share = 1 / static_cast<float>(counted.size());
    if (range.rule == "separation") {
      const Vec3 sum = sum_of(counted, perception.separation_term, range.radius) * -1;
      const Vec3 force = by_model(sum, rules.separation_weight, sum);
      is_crowded = perception.separation_overrides;
      return force;
    }
    if (range.rule == "alignment") {
      Vec3 sum;
      for (const Other* other : counted)
        sum += has_one_speed(rules) ? unit(other->velocity) * rules.max_speed : other->velocity;
      return by_model(sum, rules.alignment_weight, sum * share - boid.velocity);
    }
    if (range.rule == "cohesion") {
      const Vec3 sum = sum_of(counted, perception.cohesion_term, range.radius);
      const float per_unit = rules.model == Model::starling ? 1 / range.radius : 1;
      return by_model(sum, rules.cohesion_weight, sum * (share * per_unit));
    }
    return unit(sum_of(counted, Term::inverse_square, range.radius)) * -rules.avoidance_weight;
  }

  /// The way from the nearest of the points, if that is within the radius.
  std::optional<Vec3> from_nearest(const std::vector<Point>& points, float radius) const {
    std::optional<Vec3> nearest;
    for (const Point& point : points) {
      const Vec3 away = world.settings().space().offset_from(point, boid.at);
      if (length(away) < (nearest ? length(*nearest) : radius)) nearest = away;
    }
    return nearest;
  }

  Vec3 fleeing() const {
    const auto away = from_nearest(threats_in(world, cursors), rules.flee_radius);
    return unit(away.value_or(Vec3{})) * rules.flee_strength;
  }

  Vec3 following() const {
    const Settings& settings = world.settings();
    std::vector<Point> leaders;
    leaders.reserve(world.leaders.size());
    for (const Leader& leader : world.leaders)
      leaders.push_back(settings.space().point_at(leader.at));
    const auto away = from_nearest(leaders, settings.leader_radius);
    return away ? pull_of_leader(*away, boid.velocity, rules.max_speed, settings.leader_pull)
                : Vec3{};
  }
};

bool counts_boids(const Inspection::Range& range) {
  return range.rule != "flee" && range.rule != "leader";
}

}  // namespace

void add_forces(const World& world, std::span<const Cursor> cursors, Inspection& inspection) {
  float reach = 0;
  for (const Inspection::Range& range : inspection.ranges) {
    if (counts_boids(range)) reach = std::max(reach, range.radius);
  }
  const std::vector<Other> near = others_within(world, inspection, reach);
  Forces forces{world, cursors, inspection};
  std::map<const Other*, std::vector<std::uint32_t>> listed;  // In the order of `near`.
  for (std::uint32_t index = 0; index < inspection.ranges.size(); ++index) {
    Inspection::Range& range = inspection.ranges[index];
    if (!counts_boids(range)) {
      range.force = range.rule == "flee" ? forces.fleeing() : forces.following();
      continue;
    }
    const Others counted = forces.counted_by(range, near);
    range.neighbours = static_cast<std::uint32_t>(counted.size());
    range.force = forces.among_boids(range, counted);
    for (std::size_t i = 0; i < std::min(counted.size(), max_listed_neighbours); ++i)
      listed[counted[i]].push_back(index);
  }
  for (auto& [other, ranges] : listed) {
    if (inspection.neighbours.size() == max_listed_neighbours) break;
    inspection.neighbours.push_back({other->id, other->offset, std::move(ranges)});
  }
}

}  // namespace boids::sim
