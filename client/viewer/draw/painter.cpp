#include "client/viewer/draw/painter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/viewer/draw/sky.hpp"
#include "client/viewer/draw/sprites.hpp"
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

/// The unit of size for predators and leaders. It has a minimum, so that they stay visible from far
/// off.
float mover_radius(const DrawContext& frame) {
  return std::max(drawn_radius(frame.replica, frame.camera, frame.preferences), 2.4F);
}

}  // namespace

Painter::Painter() { load_sprite_atlas(atlas_); }

void Painter::paint_backdrop(sf::RenderTarget& target, const Preferences& preferences) {
  add_sky(shapes_, preferences.background, area_of(target), area_of(target));
  shapes_.draw(target, sf::BlendNone);
}

void Painter::paint(sf::RenderTarget& target, const DrawContext& frame) {
  const v1::Layout& layout = frame.replica.layout;
  const Rect world = frame.camera.to_screen({{}, {layout.width(), layout.height()}});
  const Rect picture = frame.camera.picture();
  previewed_ids_.clear();
  for (const EditPreview& preview : frame.marks.previews) previewed_ids_.insert(preview.thing.id());

  add_sky(shapes_, frame.preferences.background, world, world.within(picture));
  shapes_.draw(target, sf::BlendNone);
  add_things(frame);
  shapes_.draw(target);
  // This also covers the parts of things that stick out of the world.
  for (const Rect& side : surround(world.within(picture), picture))
    add_sky(shapes_, frame.preferences.background, world, side, 0.55F);
  shapes_.draw(target, sf::BlendNone);

  paint_flock(target, frame);
  if (layout.solid_edges()) {
    const std::array<Vec2, 5> corners{
        {world.min, {world.max.x, world.min.y}, world.max, {world.min.x, world.max.y}, world.min}};
    for (std::size_t i = 0; i < 4; ++i)
      shapes_.capsule(corners[i], corners[i + 1], 1.5F, palette::obstacle);
  }
  add_cursors(frame);
  add_previews(frame);
  add_movers(frame);
  if (frame.marks.inspection) add_inspection(frame, *frame.marks.inspection);
  shapes_.draw(target);
  movers_.draw(target, &atlas_);
  movers_.clear();
  if (!frame.camera.is_fixed()) return;
  for (const Rect& side : surround(picture, area_of(target))) shapes_.rectangle(side, {});
  shapes_.draw(target, sf::BlendNone);
}

/// Also drops the trails when they would no longer belong to the boids on show.
float Painter::ticks_since_last(const sdk::Scene& scene) {
  const double ticks = scene.shown_tick() - last_.shown_tick();
  const bool follows = scene.epoch == last_.epoch && ticks > -1 && ticks < 2 * ticks_per_second;
  if (!follows || (scene.paused && scene.total_boids < last_.total_boids)) trails_.clear();
  last_ = scene;
  return follows ? std::max(static_cast<float>(ticks), 0.0F) : 0;
}

void Painter::paint_flock(sf::RenderTarget& target, const DrawContext& frame) {
  const float ticks = ticks_since_last(frame.scene);
  geometry_.build(frame.scene, frame.replica, frame.camera, frame.preferences, ticks);
  if (geometry_.is_misty || frame.preferences.trails == 0) {
    trails_.clear();
  } else {
    // A trail has faded to a twentieth after the time that the user chose.
    trails_.add(geometry_.streaks, frame.camera,
                std::exp(-3 * ticks / ticks_per_second / frame.preferences.trails));
    trails_.draw(target, frame.camera);
  }
  if (geometry_.is_misty) paint_mist(target);
  geometry_.strings.mesh().draw(target, sf::RenderStates::Default, sf::Lines);
  geometry_.sprites.draw(target, &atlas_);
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

void Painter::add_things(const DrawContext& frame) {
  const sdk::Replica& replica = frame.replica;
  if (replica.layout.home_radius() > 0 && !frame.preferences.unseen.contains(home_part)) {
    shapes_.ring(frame.camera.to_screen(replica.space().centre()),
                 replica.layout.home_radius() * frame.camera.scale(), palette::obstacle);
  }
  // Each glow is fainter among many, so that hundreds of lightbulbs do not wash out the sky.
  const auto bulbs = std::ranges::count(replica.things, v1::Thing::KIND_LIGHTBULB,
                                        [](const auto& each) { return each.second.kind(); });
  glow_ = std::clamp(2.4F / static_cast<float>(bulbs + 1), 0.025F, 0.24F);
  for (const auto& [id, thing] : replica.things) {
    if (!previewed_ids_.contains(id)) add_thing(frame, thing, 1);
  }
}

void Painter::add_thing(const DrawContext& frame, const v1::Thing& thing, float opacity) {
  const Camera& camera = frame.camera;
  const Space space = frame.replica.space();
  const Vec2 at = wire::from_wire(thing.at());
  const Vec2 to = thing.has_to() ? wire::from_wire(thing.to()) : at;
  const float radius = thing.radius() * camera.scale();
  for (const Vec2 shift : space.copies()) {
    if (!space.contains((at + to) * 0.5F + shift, length(to - at) / 2 + thing.radius())) continue;
    const Vec2 pixel = camera.to_screen(at + shift);
    if (wire::kind_info_of(thing).solid) {
      shapes_.capsule(pixel, camera.to_screen(to + shift), std::max(radius, 1.5F),
                      palette::obstacle.faded(opacity));
      continue;
    }
    const Colour colour = thing.strength() < 0 ? palette::repelling : palette::attracting;
    shapes_.glow(pixel, radius, colour.faded(glow_ * opacity));
    shapes_.glow(pixel, 26, colour.faded(0.8F * opacity));
    shapes_.capsule(pixel, pixel, 5, colour.faded(opacity));
    shapes_.capsule(pixel, pixel, 2.5F, palette::white.faded(opacity));
  }
}

void Painter::add_mover(const DrawContext& frame, v1::Thing::Kind kind, const sdk::Body& body,
                        float opacity) {
  const bool leads = kind == v1::Thing::KIND_LEADER;
  const Colour colour = (leads ? palette::leader : palette::predator).faded(opacity);
  const float radius = mover_radius(frame);
  const Vec2 at = frame.camera.to_screen(body.at);
  if (leads) shapes_.ring(at, 4.5F * radius, colour);
  if (!leads) shapes_.glow(at, 10 * radius, colour.faded(0.3F));
  const v1::Species::Shape own = drawn_shape(frame.replica, 0, frame.preferences);
  // A round hunter would not show where it is heading.
  poses_of(own == v1::Species::SHAPE_CIRCLE ? v1::Species::SHAPE_ARROW
                                            : own)[frame.scene.tick / 10 % 4]
      .add(movers_, at, heading_of(body.velocity), (leads ? 2.0F : 3.0F) * radius, colour);
}

void Painter::add_movers(const DrawContext& frame) {
  const float radius = mover_radius(frame);
  for (const sdk::Body& leader : frame.scene.leaders) {
    if (!previewed_ids_.contains(leader.id)) add_mover(frame, v1::Thing::KIND_LEADER, leader, 1);
  }
  for (const sdk::Predator& predator : frame.scene.predators) {
    if (previewed_ids_.contains(predator.id)) continue;
    if (const sdk::Body* const prey =
            predator.target ? sdk::find_body(frame.scene.boids, *predator.target) : nullptr) {
      const Vec2 at = frame.camera.to_screen(prey->at);
      poses_of(drawn_shape(frame.replica, prey->species, frame.preferences))[0].add(
          movers_, at, heading_of(prey->velocity), 1.6F * radius, palette::hunted);
      shapes_.ring(at, 3.5F * radius + 3, palette::hunted);
    }
    add_mover(frame, v1::Thing::KIND_PREDATOR, predator, 1);
    if (!predator.hunger) continue;
    const Vec2 left = frame.camera.to_screen(predator.at) - Vec2{16, 6 * radius + 4};
    shapes_.capsule(left, left + Vec2{32, 0}, 3, palette::obstacle);
    shapes_.capsule(left, left + Vec2{0.32F * std::min(*predator.hunger, 100.0F), 0}, 2,
                    palette::attracting);
  }
}

}  // namespace boids::viewer
