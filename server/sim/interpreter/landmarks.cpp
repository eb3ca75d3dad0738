#include "server/sim/interpreter/landmarks.hpp"

#include <algorithm>

#include "server/sim/interpreter/distance_bounds.hpp"
#include "server/sim/interruption.hpp"

namespace boids::sim::formula {
namespace {

/// Neighbours in a flock's order are near each other, so a few of them share a short list of the
/// landmarks that can be the nearest. `way_to(landmark, position)` gives the way.
template <class Landmark, class Way>
void find_nearest(const std::vector<Landmark>& all, const Space& space, const Flock& flock,
                  Span span, Way way_to, LaneVectors& ways) {
  constexpr std::uint32_t boids_per_list = 16;
  constexpr std::size_t few = 4;
  static thread_local std::vector<float> distances;
  static thread_local std::vector<Landmark> listed;
  for (std::uint32_t first = span.begin; first < span.end; first += boids_per_list) {
    const std::uint32_t last = std::min(first + boids_per_list, span.end);
    if (all.size() > few) {
      interruption_point();
      const Vec3 middle = flock.position((first + last) / 2);
      float spread = 0;
      for (std::uint32_t i = first; i < last; ++i)
        spread = std::max(spread, length(space.offset(middle, flock.position(i))));
      distances.resize(all.size());
      std::ranges::transform(all, distances.begin(),
                             [&](const Landmark& each) { return length(way_to(each, middle)); });
      // With room for rounding.
      const float furthest = 1.001F * (std::ranges::min(distances) + 2 * spread) + 0.1F;
      listed.clear();
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (distances[i] <= furthest) listed.push_back(all[i]);
      }
    }
    for (std::uint32_t i = first; i < last; ++i) {
      Vec3 nearest{DistanceBounds::far, 0, 0};
      for (const Landmark& each : all.size() > few ? listed : all) {
        const Vec3 way = way_to(each, flock.position(i));
        if (dot(way, way) < dot(nearest, nearest)) nearest = way;
      }
      ways.set(i - span.begin, nearest);
    }
  }
}

}  // namespace

Landmarks::Landmarks(Op kind, const World& world, std::size_t species,
                     std::span<const Cursor> cursors, const std::string& zone)
    : kind_(kind), space_(world.settings().space()) {
  if (kind >= Op::inside) {
    const auto found = std::ranges::find(world.scenario.things, zone, &Thing::name);
    if (found == world.scenario.things.end()) return;
    region_ = region_of(world, *found);
    if (kind == Op::toward) ways_ = derived<Ways>(world, *found, species);
  } else if (kind == Op::to_obstacle) {
    obstacles_ = obstacles_of(world, species);
  } else if (kind == Op::to_predator) {
    points_ = hunters_in(world);
  } else {
    for (const Cursor& each : cursors) {
      if (!each.is_onlooker) points_.push_back(each.at);
    }
  }
}

void Landmarks::find_ways(const Flock& flock, Span span, LaneVectors& ways) const {
  if (kind_ >= Op::inside) {
    for (std::uint32_t i = span.begin; i < span.end; ++i) {
      const Vec2 at{flock.x[i], flock.y[i]};
      ways.set(i - span.begin, ways_ ? ways_->heading_from(at)
                                     : Vec2{region_ && region_->contains(at) ? 1.0F : 0, 0});
    }
    return;
  }
  const auto to_point = [this](const Point& point, Vec3 from) {
    return Vec3{} - space_.offset_from(point, from);
  };
  const auto to_surface = [](const Capsule& shape, Vec3 from) {
    const Vec2 way = shape.nearest_to(from.xy()) - from.xy();
    return Vec3{unit(way) * std::max(length(way) - shape.radius, 0.0F)};
  };
  if (!obstacles_) return find_nearest(points_, space_, flock, span, to_point, ways);
  find_nearest(obstacles_->surfaces(), space_, flock, span, to_surface, ways);
}

}  // namespace boids::sim::formula
