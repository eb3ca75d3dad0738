// How the Painter shows cursors, previews of edits, and the inspected boid.
#include <numbers>

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/draw/sprites.hpp"
#include "client/viewer/perspective/solids.hpp"
#include "common/core/hash.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {

Colour colour_of_rule(const std::string& rule) {
  constexpr std::array<std::string_view, 5> usual{"separation", "alignment", "cohesion", "flee",
                                                  "avoidance"};
  return palette::series[static_cast<std::size_t>(std::ranges::find(usual, rule) - usual.begin())];
}

void Painter::add_cursors(const DrawContext& frame) {
  const auto add = [&](Vec3 at, v1::Cursor::Mode mode) {
    if (mode != v1::Cursor::MODE_SCARE && mode != v1::Cursor::MODE_LURE) return;
    const Colour colour = mode == v1::Cursor::MODE_SCARE ? palette::predator : palette::attracting;
    shapes_.glow(frame.camera.to_screen(at), 40, colour.faded(0.7F));
  };
  // Our own is drawn where the mouse is now, not where the server last had it.
  v1::Cursor::Mode own_mode = v1::Cursor::MODE_OFF;
  for (const sdk::Cursor& cursor : frame.scene.cursors) {
    if (cursor.id == frame.replica.you.id()) {
      own_mode = cursor.mode;
    } else {
      add(cursor.shown_in(frame.camera.space()), cursor.mode);
    }
  }
  if (!frame.marks.cursor) return;
  const v1::Cursor& own = *frame.marks.cursor;
  const Vec3 at = frame.position_of(own.at());
  add(at, own.mode() == v1::Cursor::MODE_UNSPECIFIED ? own_mode : own.mode());
  const Vec2 pixel = frame.camera.to_screen(at);
  if (frame.marks.brush_radius > 0)
    shapes_.ring(pixel, frame.marks.brush_radius, palette::white.faded(0.7F));
  if (const sdk::Body* const leader = sdk::find_body(frame.scene.leaders, own.leader());
      leader != nullptr && frame.camera.scale_at(leader->at) > 0)
    shapes_.capsule(pixel, frame.camera.to_screen(leader->at), 0.8F, palette::leader.faded(0.6F));
}

void Painter::add_previews(const DrawContext& frame) {
  constexpr float opacity = 0.6F;
  for (const EditPreview& preview : frame.marks.previews) {
    const v1::Thing& thing = preview.thing;
    const Vec3 place = frame.position_of(thing.at());
    const Vec2 at = frame.camera.to_screen(place);
    const float radius = frame.radius_at(place);
    if (preview.kind == EditPreview::Kind::place && wire::kind_info_of(thing).moves) {
      add_mover(frame, thing.kind(), {0, place, {}}, opacity);
    } else if (preview.kind == EditPreview::Kind::place) {
      add_thing(frame, thing, opacity);
    } else if (preview.kind == EditPreview::Kind::erase) {
      shapes_.capsule(at, at, thing.radius() * frame.camera.scale_at(place),
                      palette::outside.faded(0.5F));
    } else if (preview.kind == EditPreview::Kind::spawn) {
      const auto age =
          static_cast<float>(std::clamp(to_seconds(frame.now - preview.made), 0.0, 0.2));
      for (std::uint64_t i = 0; i < 3; ++i) {
        const Vec2 way =
            direction(static_cast<float>(mix64(3 * preview.number + i) % 628) / 100 - 3.14F);
        poses_of(drawn_shape(frame.replica, 0, frame.preferences))[0].add(
            movers_, at + way * (2 * radius + 60 * age), way, radius, palette::white.faded(0.8F));
      }
    }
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
    if (narrow && !is_whole) shapes_.ring(at, ring, colour.faded(0.3F));
    shapes_.sector(at, ring, heading, is_whole ? all_round : angle, colour, colour.faded(0));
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
  shapes_.glow(at, 5 * radius + 6, palette::white.faded(0.5F));
  add_body(frame, boid, drawn_shape(frame.replica, inspection.species(), frame.preferences),
           std::max(1.3F * radius, 4.0F), palette::white);
}

}  // namespace boids::viewer
