// How the Painter shows cursors, and previews of edits.
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/draw/sprites.hpp"
#include "common/core/hash.hpp"

namespace boids::viewer {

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
    } else if (frame.preferences.cursors) {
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
    if (preview.kind == EditPreview::Kind::place && frame.replica.traits_of(thing.kind()).moves()) {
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
        movers_.add(Sprite::flat(at + way * (2 * radius + 60 * age), way, radius,
                                 palette::white.faded(0.8F),
                                 cut_of(drawn_shape(frame.replica, 0, frame.preferences))));
      }
    }
  }
}

}  // namespace boids::viewer
