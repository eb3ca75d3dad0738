// How the Painter shows the inspected boid: what it senses, whom it counts, and what pulls it.
#include <numbers>

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/draw/sprites.hpp"
#include "client/viewer/perspective/solids.hpp"
#include "client/viewer/shared_data.hpp"

namespace boids::viewer {
namespace {

/// Each gets a ring for each rule that counts it.
void add_neighbours(Shapes& shapes, const DrawContext& frame, const v1::Inspection& inspection) {
  const Space& space = frame.camera.space();
  for (const v1::Inspection::Neighbour& neighbour : inspection.neighbours()) {
    const Vec3 sensed = wire::vector_of(inspection.at()) + wire::vector_of(neighbour.offset());
    const sdk::Body* const shown = sdk::find_body(frame.scene.boids, neighbour.id());
    const Vec3 at = shown != nullptr ? shown->at : space.wrapped(sensed);
    float radius = 1.5F * frame.radius_at(at) * (shown != nullptr ? shown->scale() : 1) + 2;
    for (const std::uint32_t index : neighbour.ranges()) {
      if (!std::cmp_less(index, inspection.ranges_size())) break;
      const std::string& rule = inspection.ranges(static_cast<int>(index)).rule();
      if (frame.preferences.unseen.contains(rule)) continue;
      shapes.ring(frame.camera.to_screen(at), radius, colour_of_rule(rule));
      // One that is across an edge is also marked where the boid senses it.
      if (space.wrapped(sensed) != sensed)
        shapes.ring(frame.camera.to_screen(sensed), radius, colour_of_rule(rule).faded(0.4F));
      radius += 2.5F;
    }
  }
}

void add_arrow(Shapes& shapes, Vec2 from, Vec2 way, Colour colour) {
  const Vec2 ahead = unit(way);
  const float head = std::min(length(way), 14.0F);
  const Vec2 neck = from + way - ahead * head;
  const Vec2 aside = perpendicular(ahead) * (0.5F * head);
  shapes.capsule(from, neck, 3.6F, palette::outside.faded(0.7F));
  shapes.capsule(from, neck, 2.2F, colour);
  shapes.triangle({from + way, colour}, {neck + aside, colour}, {neck - aside, colour});
}

}  // namespace

Colour colour_of_rule(const std::string& rule) {
  static const std::vector<std::string> usual = shared_data().at("rulesInSeries");
  return palette::series[static_cast<std::size_t>(std::ranges::find(usual, rule) - usual.begin())];
}

/// All arrows share one scale, which follows the strongest force slowly enough to show it change.
void Painter::add_forces(const DrawContext& frame, const v1::Inspection& inspection) {
  float strongest = 0;
  for (const v1::Inspection::Range& range : inspection.ranges())
    strongest = std::max(strongest, length(wire::vector_of(range.force())));
  strongest_force_ = std::clamp(0.99F * strongest_force_, strongest, 4 * strongest);
  if (!(strongest_force_ > 0)) return;
  const Vec3 at = wire::vector_of(inspection.at());
  const Vec2 room = frame.camera.picture().size();
  const float longest = 0.24F * std::min(room.x, room.y) / frame.camera.scale_at(at);
  for (const v1::Inspection::Range& range : inspection.ranges()) {
    const Vec2 way = frame.camera.way_on_screen(
        at, wire::vector_of(range.force()) * (longest / strongest_force_));
    if (length(way) > 1 && !frame.preferences.unseen.contains(range.rule()))
      add_arrow(shapes_, frame.camera.to_screen(at), way, colour_of_rule(range.rule()));
  }
}

void Painter::add_inspection(const DrawContext& frame, const v1::Inspection& inspection) {
  constexpr float all_round = std::numbers::pi_v<float>;
  const std::set<std::string>& unseen = frame.preferences.unseen;
  const sdk::Body boid{inspection.id(), wire::vector_of(inspection.at()),
                       wire::vector_of(inspection.velocity())};
  const auto& projection = frame.camera.perspective();
  const float scale = frame.camera.scale_at(boid.at);
  if (scale == 0) return;
  const float radius = frame.radius_at(boid.at);
  const Vec2 at = frame.camera.to_screen(boid.at);
  const Vec2 heading = heading_of(boid.velocity.xy());
  const bool narrow = inspection.has_field_of_view() && !unseen.contains(field_of_view_part);
  const float angle =
      narrow ? std::fmin(std::fmax(inspection.field_of_view() / 2, 0.0F), all_round) : all_round;

  float furthest = 8 * radius;
  std::multiset<float> drawn;
  for (const v1::Inspection::Range& range : inspection.ranges()) {
    if (!range.all_round()) furthest = std::max(furthest, range.radius() * scale);
    if (unseen.contains(range.rule())) continue;
    const Colour colour = colour_of_rule(range.rule());
    // Rules that reach equally far get rings side by side, so that neither hides the other.
    const float ring = range.radius() * scale + 3 * static_cast<float>(drawn.count(range.radius()));
    drawn.insert(range.radius());
    // In perspective a ring is the outline of a ball, and the cone below shows the field of view.
    const bool is_whole = range.all_round() || projection;
    // A range that crosses an edge comes in at the other.
    for (const Vec2 shift : projection ? std::vector<Vec2>(1) : frame.camera.space().copies()) {
      if (shift != Vec2{} &&
          !frame.camera.space().contains(boid.at + shift, {range.radius(), range.radius()}))
        continue;
      const Vec2 centre = at + shift * scale;
      if (narrow && !is_whole) shapes_.ring(centre, ring, colour.faded(0.3F));
      shapes_.sector(centre, ring, heading, is_whole ? all_round : angle, colour, colour.faded(0));
    }
  }
  if (narrow && projection) {
    Solids{shapes_, *projection}.cone(boid.at, unit(boid.velocity), angle, furthest / scale,
                                      palette::white.faded(0.5F));
  } else if (narrow) {
    shapes_.sector(at, furthest, heading, angle, palette::white.faded(0),
                   palette::white.faded(0.09F));
    for (const float side : {-angle, angle})
      shapes_.capsule(at, at + rotated(heading, direction(side)) * furthest, 0.7F,
                      palette::white.faded(0.5F));
  }
  for (const v1::Inspection::Ray& ray : inspection.rays()) {
    if (unseen.contains(rays_part)) break;
    const Vec3 reached = boid.at + wire::vector_of(ray.offset());
    if (frame.camera.scale_at(reached) == 0) continue;
    const Vec2 end = frame.camera.to_screen(reached);
    shapes_.capsule(at, end, 0.8F, ray.hit() ? palette::hit : palette::white.faded(0.55F));
    if (ray.hit()) shapes_.capsule(end, end, 3.5F, palette::hit);
  }
  if (!unseen.contains(neighbours_part)) add_neighbours(shapes_, frame, inspection);
  if (!unseen.contains(forces_part)) add_forces(frame, inspection);
  shapes_.glow(at, 5 * radius + 6, palette::white.faded(0.5F));
  add_body(frame, boid, drawn_shape(frame.replica, inspection.species(), frame.preferences),
           std::max(1.3F * radius, 4.0F),
           frame.preferences.is_light() ? palette::silhouette : palette::white);
}

}  // namespace boids::viewer
