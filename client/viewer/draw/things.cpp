// How the Painter shows placed things, predators and leaders.
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/perspective/posed_sprite.hpp"
#include "client/viewer/perspective/solids.hpp"

namespace boids::viewer {
namespace {

void add_home_range(Shapes& shapes, const DrawContext& frame) {
  const float radius = frame.replica.layout.home_radius();
  if (radius == 0 || !frame.preferences.border || frame.preferences.unseen.contains(home_part))
    return;
  const Vec2 centre = frame.replica.space().centre().xy();
  if (const auto& projection = frame.camera.perspective()) {
    Solids{shapes, *projection}.circle(
        centre, {radius, 0}, {0, radius},
        palette::obstacle.faded(frame.preferences.is_scenic() ? 0.25F : 1));
  } else {
    shapes.ring(frame.camera.to_screen(centre), radius * frame.camera.scale(), palette::obstacle);
  }
}

}  // namespace

Colour obstacle_colour(const DrawContext& frame) {
  const bool is_in_dusk = frame.camera.perspective() && frame.preferences.has(Look::dusk);
  return is_in_dusk ? Colour{58, 56, 92} : palette::obstacle;
}

float mover_radius(const DrawContext& frame, Vec3 at) {
  return std::max(frame.radius_at(at), frame.preferences.has(Look::dusk) ? 1.5F : 2.4F);
}

void Painter::find_owners(const DrawContext& frame) {
  owners_.clear();
  for (const auto& [id, player] : frame.replica.players) {
    for (const std::uint32_t piece : player.pieces()) owners_[piece] = Colour::of(player.colour());
  }
  if (const GameMarks& game = frame.marks.game; game.player != nullptr && !game.is_aside)
    owners_[0] = Colour::of(game.player->colour());
  for (const sdk::Leader& leader : frame.scene.leaders) {
    if (const auto pilot = frame.replica.members.find(leader.pilot);
        pilot != frame.replica.members.end())
      owners_[leader.id] = Colour::of(pilot->second.colour());
  }
}

std::optional<Colour> Painter::owners_colour(std::uint32_t thing) const {
  const auto found = owners_.find(thing);
  return found != owners_.end() ? std::optional(found->second) : std::nullopt;
}

void Painter::add_things(const DrawContext& frame, Side side) {
  const sdk::Replica& replica = frame.replica;
  if (side == Side::behind) add_home_range(shapes_, frame);
  if (!frame.preferences.things) return;
  // Each glow is fainter among many, so that hundreds of lightbulbs do not wash out the sky.
  const auto bulbs = std::ranges::count(replica.things, v1::Thing::KIND_LIGHTBULB,
                                        [](const auto& each) { return each.second.kind(); });
  glow_ = std::clamp(2.4F / static_cast<float>(bulbs + 1), 0.025F, 0.24F);
  for (const auto& [id, thing] : replica.things) {
    const bool is_near =
        frame.camera.scale_at(frame.position_of(thing.at())) > frame.camera.scale();
    if (is_near == (side == Side::in_front) && !previewed_ids_.contains(id))
      add_thing(frame, thing, 1);
  }
}

void Painter::add_thing(const DrawContext& frame, const v1::Thing& thing, float opacity) {
  if (is_zone(thing)) return zones_.add(shapes_, sheet_, frame, thing, opacity < 1);
  const Camera& camera = frame.camera;
  const Space& space = camera.space();
  const Vec3 at = frame.position_of(thing.at());
  const Rect extent = extent_of(thing);
  const bool is_solid = frame.replica.traits_of(thing.kind()).solid();
  const std::optional<Colour> owners = owners_colour(thing.id());
  for (const Vec2 shift : space.copies()) {
    if (!space.contains(extent.middle() + shift, extent.size() * 0.5F)) continue;
    const Vec2 pixel = camera.to_screen(at + shift);
    const float radius = thing.radius() * camera.scale_at(at + shift);
    if (is_solid) {
      const Colour colour = owners.value_or(obstacle_colour(frame)).faded(opacity);
      Path spine = spine_of(thing);
      for (Vec2& corner : spine)
        corner = camera.perspective() ? corner + shift : camera.to_screen(corner + shift);
      if (const auto& projection = camera.perspective()) {
        Solids{shapes_, *projection}.column(spine, thing.radius(), space.depth, colour);
      } else {
        // A curve's pieces overlap, which would show if it were see-through.
        shapes_.curve(spine, std::max(radius, owners ? 3 : 1.5F),
                      spine.size() > 2 ? palette::obstacle : colour);
      }
    } else if (!camera.perspective() || shift == Vec2{}) {
      const Colour colour =
          owners.value_or(thing.strength() < 0 ? palette::repelling : palette::attracting);
      // A stalk down to the floor shows where in depth it is.
      if (camera.perspective())
        Solids{shapes_, *camera.perspective()}.line(at, at.xy(), 0.6F,
                                                    colour.faded(0.3F * opacity));
      shapes_.glow(pixel, radius, colour.faded(glow_ * opacity));
      shapes_.glow(pixel, 26, colour.faded(0.8F * opacity));
      shapes_.capsule(pixel, pixel, 5, colour.faded(opacity));
      shapes_.capsule(pixel, pixel, 2.5F, palette::white.faded(opacity));
    }
  }
}

void Painter::add_body(const DrawContext& frame, const sdk::Body& body, Figure figure, float radius,
                       Colour colour) {
  const auto& projection = frame.camera.perspective();
  const Vec2 at = frame.camera.to_screen(body.at);
  const bool is_shark = figure == Figure::shark;
  const WingBeat beat = WingBeat::at(beat_of(frame.scene) / (is_shark ? 4.0F : 1.0F));
  if (!projection) {
    const Vec2 heading = heading_of(frame.camera.way_on_screen(body.at, body.velocity));
    const Pose from_above{heading, {}, perpendicular(heading), heading};
    if (is_shark) return PosedSprite{from_above, figure, at, radius, beat, colour}.add(movers_, 0);
    const auto pose = static_cast<std::uint32_t>(frame.scene.tick / 10);
    movers_.add(Sprite::flat(at, heading, radius, colour, cut_of(figure, pose)));
  } else if (frame.camera.scale_at(body.at) > 0) {
    const Pose pose = Pose::of({(at - projection->centre) * (1 / projection->focal), body.velocity,
                                0, is_shark || figure == Figure::fish ? 1.0F : 0.0F},
                               *projection);
    PosedSprite{pose, figure, at, radius, beat, colour}.add(
        movers_, layer_at(projection->to_view(body.at).z, *projection));
  }
}

void Painter::add_mover(const DrawContext& frame, v1::Thing::Kind kind, const sdk::Body& body,
                        float opacity) {
  const bool leads = kind == v1::Thing::KIND_LEADER;
  const Colour leader_colour = frame.preferences.is_light() ? palette::silhouette : palette::leader;
  // In the scenic looks a predator is only a larger, darker animal.
  const bool is_natural = !leads && frame.preferences.is_scenic();
  const Figure own = drawn_shape(frame.replica, 0, frame.preferences);
  const bool is_shark = is_natural && own == Figure::fish;
  // A shark's limbs have their own shades.
  const Colour usual = leads                               ? leader_colour
                       : !is_natural                       ? palette::predator
                       : frame.preferences.has(Look::dusk) ? palette::falcon
                       : is_shark                          ? palette::silver
                                                           : palette::shark;
  const Colour colour = owners_colour(body.id).value_or(usual).faded(opacity);
  const float radius = mover_radius(frame, body.at);
  const Vec2 at = frame.camera.to_screen(body.at);
  if (leads) shapes_.ring(at, 4.5F * radius, colour);
  if (!leads && !is_natural) shapes_.glow(at, 10 * radius, colour.faded(0.3F));
  const float size = leads ? 2 : !is_natural ? 3 : is_shark ? 8 : 2.4F;
  // A round hunter would not show where it is heading, and the user's picture is for the flock.
  const bool is_arrow = own == Figure::circle || own == Figure::picture;
  add_body(frame, body,
           is_shark   ? Figure::shark
           : is_arrow ? Figure::arrow
                      : own,
           size * radius, colour);
}

void Painter::add_movers(const DrawContext& frame) {
  if (!frame.preferences.predators) return;
  for (const sdk::Body& leader : frame.scene.leaders) {
    if (!previewed_ids_.contains(leader.id)) add_mover(frame, v1::Thing::KIND_LEADER, leader, 1);
  }
  for (const sdk::Predator& predator : frame.scene.predators) {
    if (previewed_ids_.contains(predator.id)) continue;
    if (const sdk::Body* const prey =
            predator.target ? sdk::find_body(frame.scene.boids, *predator.target) : nullptr;
        prey != nullptr && !prey->is_hidden()) {
      const float radius = mover_radius(frame, prey->at) * std::max(prey->scale(), 1.0F);
      add_body(frame, *prey, drawn_shape(frame.replica, prey->species, frame.preferences),
               1.6F * radius, palette::hunted);
      shapes_.ring(frame.camera.to_screen(prey->at), 3.5F * radius + 3, palette::hunted);
    }
    add_mover(frame, v1::Thing::KIND_PREDATOR, predator, 1);
    if (!predator.hunger) continue;
    const Vec2 left =
        frame.camera.to_screen(predator.at) - Vec2{16, 6 * mover_radius(frame, predator.at) + 4};
    shapes_.capsule(left, left + Vec2{32, 0}, 3, palette::obstacle);
    shapes_.capsule(left, left + Vec2{0.32F * std::min(*predator.hunger, 100.0F), 0}, 2,
                    palette::attracting);
  }
}

}  // namespace boids::viewer
