#include "server/sim/terrain/region.hpp"

#include <numbers>

namespace boids::sim {
namespace {

Path polygon_round(Vec2 centre, float radius) {
  constexpr int corners = 96;
  Path path;
  for (int i = -corners / 2; i < corners / 2; ++i)
    path.push_back(centre +
                   direction(static_cast<float>(i) * 2 * std::numbers::pi_v<float> / corners) *
                       radius);
  return path;
}

}  // namespace

Region::Region(const Source& source)
    : disc_{source.centre, source.centre, source.radius},
      outline_(source.outline ? source.outline
                              : SharedOutline({polygon_round(source.centre, source.radius)})),
      bounds_(bounds_of(*outline_)) {
  std::vector<Capsule> sides;
  // A disc's sides are so thick that they hold its circle.
  for_each_side(*outline_, [&](Vec2 a, Vec2 b) { sides.push_back({a, b, source.radius / 1000}); });
  sides_ = ShapeGrid(std::move(sides), Rect{}.grown(1e9F), 0, 0);
  if (source.radius > 0) return;

  is_inside_.resize(std::size_t{sides_.columns()} * sides_.rows());
  for (std::uint32_t row = 0; row < sides_.rows(); ++row) {
    // From the right, since a point's answer needs the next empty cell on that side.
    for (std::uint32_t column = sides_.columns() - 1; column-- > 0;) {
      const std::uint32_t cell = row * sides_.columns() + column;
      if (!sides_.in_cell(cell).empty()) continue;
      is_inside_[cell] =
          static_cast<std::uint8_t>(is_odd_from(column + 1, sides_.middle_of(column, row)));
    }
  }
}

bool Region::contains_nearby(Vec2 point) const {
  return disc_.radius > 0 ? disc_.covers(point) : is_odd_from(sides_.column_of(point.x), point);
}

/// Counts the sides that a ray to the right crosses, as far as a cell whose answer is known.
bool Region::is_odd_from(std::uint32_t column, Vec2 point) const {
  const std::uint32_t row_start = sides_.row_of(point.y) * sides_.columns();
  bool is_odd = false;
  for (; column < sides_.columns(); ++column) {
    const std::span<const Capsule> near = sides_.in_cell(row_start + column);
    if (near.empty()) return is_odd != (is_inside_[row_start + column] != 0);
    for (const Capsule& side : near) {
      const auto x = crossing_at(point.y, side.a, side.b);
      is_odd ^= x && *x > point.x && sides_.column_of(static_cast<float>(*x)) == column;
    }
  }
  return is_odd;
}

bool Region::is_jumped(Vec2 from, Vec2 to) const {
  std::vector<Capsule> crossed;
  sides_.for_each_between(from, to, [&](const Capsule& side) {
    if (side.is_crossed_by(from, to) && std::ranges::count(crossed, side) == 0)
      crossed.push_back(side);
  });
  // The direction of a side, such that the step meets each from the same hand.
  const auto along = [step = to - from](const Capsule& side) {
    return unit(side.b - side.a) * (cross(step, side.b - side.a) < 0 ? -1.0F : 1.0F);
  };
  for (std::size_t i = 0; i < crossed.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (dot(along(crossed[i]), along(crossed[j])) > 0.5F) return true;
    }
  }
  return false;
}

std::shared_ptr<const Region> region_of(const World& world, const Thing& zone) {
  const float radius = zone.outline ? 0 : *with_defaults(zone, world.settings()).radius;
  return world.memo->of<Region>(zone.name, 0, Region::Source{zone.outline, zone.at.xy(), radius});
}

}  // namespace boids::sim
