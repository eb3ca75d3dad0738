#include "client/viewer/draw/painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "client/viewer/draw/sprites.hpp"
#include "client/viewer/games/board.hpp"
#include "client/viewer/perspective/scenery.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

Rect area_of(const sf::RenderTarget& target) {
  return {{}, {static_cast<float>(target.getSize().x), static_cast<float>(target.getSize().y)}};
}

/// The parts of `whole` that are not in `inside`.
std::array<Rect, 4> surround(const Rect& inside, const Rect& whole) {
  if (inside.empty()) return {whole};
  return {Rect{whole.min, {whole.max.x, inside.min.y}},
          Rect{{whole.min.x, inside.max.y}, whole.max},
          Rect{{whole.min.x, inside.min.y}, {inside.min.x, inside.max.y}},
          Rect{{inside.max.x, inside.min.y}, {whole.max.x, inside.max.y}}};
}

AxisSet solid_axes_of(const v1::Layout& layout) {
  const v1::Axes& some = layout.solid_axes();
  return layout.solid_edges() ? AxisSet(true) : AxisSet(some.x(), some.y(), some.z());
}

}  // namespace

Vec3 DrawContext::position_of(const v1::Point& point) const {
  return camera.space().position_of(wire::from_wire(point));
}

Result<> Painter::prepare(const Preferences& preferences) {
  TRY(backdrop_.prepare(preferences));
  const std::string& path = preferences.shape.picture;
  if (std::exchange(shape_path_, path) == path) return Done{};
  own_shape_.reset();
  if (path.empty()) return Done{};
  const AtlasPicture picture = AtlasPicture::of(TRY(read_picture(path)));
  sprites_.set_picture(picture);
  own_shape_ = {.picture = path, .has_colours = picture.has_colours};
  return Done{};
}

void Painter::paint_backdrop(sf::RenderTarget& target, const Preferences& preferences) {
  backdrop_.draw(target, preferences, area_of(target), area_of(target));
}

void Painter::paint_map(sf::RenderTarget& target, const DrawContext& frame) {
  const Rect world = frame.camera.frame();
  const Rect picture = frame.camera.picture();
  // A picture stays where it is when the camera moves, except on a wall.
  const bool is_still = !frame.preferences.background.picture.empty() && !frame.camera.is_fixed();
  const Rect whole = is_still ? picture : world;
  const Turn turn = frame.camera.turn();
  const Rect shown = bounds_after(picture, turn.back());
  backdrop_.draw(target, frame.preferences, whole, world.within(shown), 1, turn);
  add_things(frame, Side::behind);
  shapes_.draw(target);
  // This also covers the parts of things that stick out of the world.
  const float outside = !frame.preferences.border                 ? 1
                        : frame.preferences.background.is_light() ? 0.88F
                                                                  : 0.55F;
  for (const Rect& side : surround(world.within(shown), shown))
    backdrop_.draw(target, frame.preferences, whole, side, outside, turn);

  paint_flock(target, frame);
  sprites_.draw(target, geometry_.sprites);
  add_movers(frame);
  if (frame.preferences.border) add_border(frame);
}

void Painter::add_border(const DrawContext& frame) {
  const auto outline = [this, turn = frame.camera.turn()](const Rect& area, AxisSet axes,
                                                          float radius, Colour colour) {
    const std::array corners = area.corners();
    for (std::size_t i = 0; i < 4; ++i) {
      if (i % 2 == 0 ? axes.y : axes.x)
        shapes_.capsule(turn(corners[i]), turn(corners[(i + 1) % 4]), radius, colour);
    }
  };
  const Rect world = frame.camera.frame();
  const AxisSet solid = solid_axes_of(frame.replica.layout);
  outline(world, solid, 1.5F, palette::obstacle);
  const AxisSet wraps = frame.camera.space().wraps;
  const AxisSet soft{!solid.x && !wraps.x, !solid.y && !wraps.y, false};
  const float width = frame.replica.layout.margin_width() * frame.camera.scale();
  const Vec2 margin{soft.x ? width : 0, soft.y ? width : 0};
  if (const Rect inner{world.min + margin, world.max - margin}; width > 0 && !inner.empty())
    outline(inner, soft, 1, palette::attracting.faded(0.55F));
}

void Painter::paint_perspective(sf::RenderTarget& target, const DrawContext& frame) {
  const Camera& camera = frame.camera;
  const Rect picture = camera.picture();
  const float horizon = std::clamp(camera.perspective()->horizon(), picture.min.y, picture.max.y);
  const Rect sky{picture.min, {picture.max.x, horizon}};
  const Rect ground{{picture.min.x, horizon}, picture.max};
  if (frame.preferences.is_scenic() && !frame.preferences.background.is_transparent) {
    add_scenery(shapes_, camera, frame.preferences, sky, ground);
    shapes_.draw(target, sf::BlendNone);
    if (frame.preferences.has(Look::dusk)) add_treeline(shapes_, *camera.perspective(), picture);
  } else {
    const bool has_ground = frame.preferences.border && !frame.preferences.background.is_own();
    backdrop_.draw(target, frame.preferences, camera.frame(), sky);
    backdrop_.draw(target, frame.preferences, camera.frame(), ground, has_ground ? 0.62F : 1);
  }
  add_floor(shapes_, frame.camera, frame.preferences, solid_axes_of(frame.replica.layout));
  add_things(frame, Side::behind);
  shapes_.draw(target);
  add_movers(frame);
  paint_flock(target, frame);
  geometry_.sprites.take(movers_);
  sprites_.draw(target, geometry_.sprites);
  add_things(frame, Side::in_front);
}

Preferences Painter::as_drawn(const DrawContext& given) const {
  // On a picture, everything is drawn as it would be on the picture's mean colour.
  Preferences preferences = given.preferences;
  if (const auto mean = backdrop_.mean_colour()) preferences.background.colour = mean;
  if (!preferences.shape.picture.empty()) preferences.shape = own_shape_.value_or(OwnShape());
  // Lines would spoil the scenery, but they help whoever places things in it.
  if (preferences.is_scenic() && given.camera.perspective() && !given.marks.is_editing)
    preferences.border = false;
  return preferences;
}

void Painter::pass(const DrawContext& given) {
  follow_flock(given, as_drawn(given));
  gains_.note(given.replica, given.scene);
}

void Painter::paint(sf::RenderTarget& target, const DrawContext& given) {
  const Preferences preferences = as_drawn(given);
  const DrawContext frame{given.replica, given.scene, given.camera,    preferences,
                          given.marks,   given.now,   given.most_boids};
  zones_.begin(frame.replica);
  sheet_.begin();
  find_owners(frame);
  previewed_ids_.clear();
  for (const EditPreview& preview : frame.marks.previews) previewed_ids_.insert(preview.thing.id());
  frame.camera.perspective() ? paint_perspective(target, frame) : paint_map(target, frame);
  add_cursors(frame);
  add_previews(frame);
  if (frame.marks.inspection) add_inspection(frame, *frame.marks.inspection);
  shapes_.draw(target);
  sprites_.draw(target, movers_);
  movers_.clear();
  paint_writing(target, frame);
  if (!frame.camera.is_fixed()) return;
  for (const Rect& side : surround(frame.camera.picture(), area_of(target)))
    shapes_.rectangle(side, Colour().faded(preferences.background.is_transparent ? 0 : 1));
  shapes_.draw(target, sf::BlendNone);
}

/// The zones' labels, the creatures with their names, and a game's board, each over the last.
void Painter::paint_writing(sf::RenderTarget& target, const DrawContext& frame) {
  sheet_.draw(target);
  gains_.note(frame.replica, frame.scene);
  creatures_.paint(target, sheet_, frame, gains_);
  sheet_.draw(target);
  if (!frame.replica.has_game()) return;
  Board(sheet_, frame, gains_).add();
  sheet_.draw(target);
}

/// Also drops the trails when they would no longer belong to the boids on show.
float Painter::ticks_since_last(const sdk::Scene& scene) {
  const std::optional<float> ticks = scene.ticks_since(last_);
  if (!ticks || scene.has_depth != last_.has_depth ||
      (scene.paused && scene.total_boids < last_.total_boids))
    trails_.clear();
  last_ = scene;
  return ticks.value_or(0);
}

void Painter::follow_flock(const DrawContext& frame, const Preferences& preferences) {
  const float ticks = ticks_since_last(frame.scene);
  geometry_.build(frame.scene, frame.replica, frame.camera, preferences, ticks, frame.most_boids);
  has_trails_ = !geometry_.is_misty && preferences.trails > 0;
  if (!has_trails_) return trails_.clear();
  // A trail has faded to a twentieth after the time that the user chose.
  trails_.add(geometry_.streaks, frame.camera,
              std::exp(-3 * ticks / ticks_per_second / preferences.trails));
}

/// All of it but the sprites.
void Painter::paint_flock(sf::RenderTarget& target, const DrawContext& frame) {
  follow_flock(frame, frame.preferences);
  trails_.draw(target, frame.camera, frame.preferences.is_light(), geometry_.trail_strength);
  if (geometry_.is_misty) paint_mist(target);
  geometry_.strings.mesh().draw(target, sf::RenderStates::Default, sf::Lines);
}

void Painter::paint_mist(sf::RenderTarget& target) {
  const Mist& mist = geometry_.mist;
  if (mist_.getSize() != sf::Vector2u(mist.columns(), mist.rows())) {
    if (!mist_.create(mist.columns(), mist.rows())) return;
    mist_.setSmooth(true);
  }
  mist_.update(&mist.pixels().data()->r);
  shapes_.picture(mist.area(),
                  {{}, {static_cast<float>(mist.columns()), static_cast<float>(mist.rows())}},
                  {255, 255, 255});
  const sf::BlendMode over(sf::BlendMode::One, sf::BlendMode::OneMinusSrcAlpha);
  shapes_.draw(target, {over, {}, &mist_, nullptr});
}

}  // namespace boids::viewer
