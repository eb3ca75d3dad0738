#include "server/sim/terrain/obstacles.hpp"

#include <cmath>
#include <tuple>
#include <utility>

namespace boids::sim {
namespace {

/// A power of two seldom changes, and each change builds the grid anew.
float rounded_up(float length) {
  return std::ldexp(1.01F, std::ilogb(std::max(length, 1e-3F) * 0.999F) + 1);
}

std::vector<Capsule> shapes_of(const Thing& thing) {
  std::vector<Capsule> shapes;
  if (kind_info(thing.kind).two_ended) {
    Vec2 last = thing.at.xy();
    for (const Vec2 corner : thing.via())
      shapes.push_back({std::exchange(last, corner), corner, *thing.radius});
    shapes.push_back({last, thing.to.xy(), *thing.radius});
  } else if (thing.outline) {
    for_each_side(*thing.outline, [&](Vec2 a, Vec2 b) { shapes.push_back({a, b}); });
  } else {
    shapes.push_back({thing.at.xy(), thing.at.xy(), *thing.radius});
  }
  return shapes;
}

}  // namespace

Obstacles::Obstacles(const Source& source)
    : regions_(source.regions),
      copies_(source.space.copies()),
      body_(source.body),
      usual_step_(source.step),
      has_solids_(!source.things.empty()) {
  const Vec2 size = source.space.size().xy();
  for (const Thing& thing : source.things) {
    for (const Capsule& shape : shapes_of(thing)) {
      for (const Vec2 shift : copies_)
        surfaces_.push_back({shape.a + shift, shape.b + shift, shape.radius});
    }
  }
  // In this order a point on an edge counts as inside the world.
  const std::array corners = Rect{{}, size}.corners();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (i % 2 == 0 ? source.walls.y : source.walls.x)
      surfaces_.push_back({.a = corners[i], .b = corners[(i + 1) % 4], .is_solid = false});
  }
  // A wall must be thicker than a coordinate's rounding, or a wrap could carry a boid through it.
  const float thinnest = std::max(size.x, size.y) * 2e-6F;
  std::vector<Capsule> grown = surfaces_;
  for (Capsule& shape : grown) shape.radius = std::max(shape.radius + body_, thinnest);
  // Among few shapes, a fan of rays is quickest if one cell lists all that it can meet.
  const float margin =
      std::max(source.step, grown.size() <= 100 * copies_.size() ? 1.001F * source.fan : 0);
  grid_ = ShapeGrid(std::move(grown), Rect{{}, size}.grown(source.slack), margin, source.sight);
}

bool Obstacles::is_in_a_region(Vec2 point) const {
  return std::ranges::any_of(regions_, [&](const auto& region) {
    return std::ranges::any_of(copies_,
                               [&](Vec2 shift) { return region->contains(point - shift); });
  });
}

bool Obstacles::cover(Vec2 point, float allowed_overlap) const {
  if (!has_solids_) return false;
  bool is_covered = is_in_a_region(point);
  grid_.for_each_along(point, {}, 0, [&](const Capsule& shape) {
    is_covered =
        is_covered ||
        (shape.is_solid &&
         Capsule{shape.a, shape.b, shape.radius - 0.999999F * allowed_overlap}.covers(point));
  });
  return is_covered;
}

[[gnu::flatten]] const Capsule* Obstacles::first_blocker(Vec2 from, Vec2 to) const {
  const Capsule* first = nullptr;
  float least = 0;
  if (!has_solids_) return first;
  grid_.for_each_between(from, to, [&](const Capsule& shape) {
    if (!shape.is_solid || !shape.touches(from, to)) return;
    const Vec2 away = from - shape.nearest_to(from);
    const float gap = length(away) - shape.radius;
    // One with a centre deep inside it, because obstacles fill the whole world, holds nobody back.
    if (shape.covers(from) && (dot(to - from, away) >= 0 || gap < -body_)) return;
    if (first != nullptr && gap >= least) return;
    first = &shape;
    least = gap;
  });
  return first;
}

[[gnu::flatten]] Hit Obstacles::cast(Vec2 from, Vec2 heading, float range) const {
  Hit first;
  if (empty()) return first;
  grid_.for_each_along(from, heading, range, [&](const Capsule& shape) {
    const Hit hit = shape.cast(from, heading);
    if (hit.distance >= range) return;
    first = hit;
    range = hit.distance;
  });
  return first;
}

std::optional<Vec2> Obstacles::nudged_clear(Vec2 point) const {
  if (is_in_a_region(point)) return std::nullopt;
  // In a corner, leaving one shape enters another, each time less.
  for (int attempt = 0; attempt < 16; ++attempt) {
    Vec2 push;
    grid_.for_each_along(point, {}, 0, [&](const Capsule& shape) {
      if (!shape.is_solid || !shape.covers(point)) return;
      const Vec2 away = point - shape.nearest_to(point);
      const Vec2 out = unit(away) * (shape.radius + body_ / 8 - length(away));
      if (dot(out, out) > dot(push, push)) push = out;
    });
    if (length(push) > 1.2F * body_ || block(point, point + push)) break;
    point += push;
    if (!cover(point)) return point;
  }
  return std::nullopt;
}

bool is_solid(const Thing& thing, const Settings& settings) {
  if (thing.kind != ThingKind::zone) return kind_info(thing.kind).solid;
  return thing.does == Does::block && settings.zone(thing.name).strength > 0;
}

std::shared_ptr<const Obstacles> obstacles_of(const World& world,
                                              std::optional<std::size_t> species) {
  const Settings& settings = world.settings();
  static const Obstacles none;

  const AxisSet walls = settings.axes_with(Edges::walls);
  const auto is_one = [&](const Thing& thing) { return is_solid(thing, settings); };
  // A pointer that owns nothing needs no counting, which a small world would notice.
  if (!walls.x && !walls.y && std::ranges::none_of(world.scenario.things, is_one))
    return {std::shared_ptr<void>(), &none};

  Obstacles::Source source{.space = settings.space(), .walls = walls, .body = settings.boid_radius};
  bool has_its_own = false;
  for (const Thing& thing : world.scenario.things) {
    if (!is_solid(thing, settings)) continue;
    if (!thing.species.empty() && !(species && thing.acts_on(settings.species[*species]))) continue;
    has_its_own = has_its_own || !thing.species.empty();
    source.things.push_back(with_defaults(thing, settings));
    if (thing.kind == ThingKind::zone && thing.outline)
      source.regions.push_back(region_of(world, thing));
  }

  source.step =
      rounded_up(std::ranges::max_element(settings.species, {}, &Species::max_speed)->max_speed);
  source.fan = settings.rays_count > 0 ? settings.rays_length : 0;
  source.sight = rounded_up(std::max(settings.obstacle_look_ahead, source.fan));
  source.slack = rounded_up(std::max(settings.overshoot().x, settings.overshoot().y) +
                            std::max(source.sight, source.step));
  return world.memo->of<Obstacles>("", has_its_own ? *species + 1 : 0, std::move(source));
}

}  // namespace boids::sim
