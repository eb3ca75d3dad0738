#include "server/sim/interpreter/landmarks.hpp"

#include <algorithm>

#include "server/sim/interpreter/distance_bounds.hpp"
#include "server/sim/interruption.hpp"

namespace boids::sim::formula {
namespace {

/// Of some landmarks, those that can be the nearest to any of these boids, in the same order. With
/// no more than `few`, it is not worth finding out.
template <class Landmark, class Way>
std::span<const Landmark> shortlist(std::span<const Landmark> all, std::size_t few,
                                    const Space& space, const Flock& flock, Span span, Way way_to,
                                    std::vector<Landmark>& listed) {
  if (all.size() <= few) return all;
  interruption_point();
  const Vec3 middle = flock.position((span.begin + span.end) / 2);
  float squared_spread = 0;
  for (std::uint32_t i = span.begin; i < span.end; ++i) {
    const Vec3 way = space.offset(middle, flock.position(i));
    squared_spread = std::max(squared_spread, dot(way, way));
  }
  static thread_local std::vector<float> distances;
  distances.resize(all.size());
  std::ranges::transform(all, distances.begin(),
                         [&](const Landmark& each) { return length(way_to(each, middle)); });
  // With room for rounding.
  const float furthest =
      1.001F * (std::ranges::min(distances) + 2 * std::sqrt(squared_spread)) + 0.1F;
  listed.clear();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (distances[i] <= furthest) listed.push_back(all[i]);
  }
  return listed;
}

/// Neighbours in a flock's order are near each other, so a block shares a list of the landmarks
/// that can be the nearest, and a few boids a shorter one. `way_to(landmark, position)` gives the
/// way.
template <class Landmark, class Way>
void find_nearest(const std::vector<Landmark>& all, const Space& space, const Flock& flock,
                  Span span, Way way_to, LaneVectors& ways) {
  constexpr std::uint32_t boids_per_list = 16;
  static thread_local std::vector<Landmark> of_block;
  static thread_local std::vector<Landmark> of_few;
  const auto many = span.size() > 2 * boids_per_list
                        ? shortlist<Landmark>(all, 32, space, flock, span, way_to, of_block)
                        : std::span(all);
  for (std::uint32_t first = span.begin; first < span.end; first += boids_per_list) {
    const Span some{first, std::min(first + boids_per_list, span.end)};
    const auto listed = shortlist(many, 4, space, flock, some, way_to, of_few);
    for (std::uint32_t i = some.begin; i < some.end; ++i) {
      Vec3 nearest{DistanceBounds::far, 0, 0};
      for (const Landmark& each : listed) {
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
