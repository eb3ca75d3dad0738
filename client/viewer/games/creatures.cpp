#include "client/viewer/games/creatures.hpp"

#include <SFML/Graphics/Image.hpp>

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/draw/sprites.hpp"
#include "client/viewer/games/board.hpp"
#include "client/viewer/shared_data.hpp"

namespace boids::viewer {
namespace {

/// The texture has a row of cells, in the protocol's order.
constexpr std::array creature_names{"hawk", "dog", "leader"};
constexpr unsigned creature_texels = 128;
/// From a cell's middle to its edge, in body radii.
constexpr float creature_reach = 2.3F;

/// Each is lighter along its middle, and has a dark rim that parts it from a flock of its colour.
void load_creatures(sf::Texture& texture) {
  constexpr float to_radii = 2 * creature_reach / creature_texels;
  sf::Image image;
  image.create(4 * creature_texels, creature_texels, {0, 0, 0, 0});
  for (unsigned cell = 0; cell < creature_names.size(); ++cell) {
    const auto& shape = shared_data().at("creatures").at(creature_names[cell]);
    const Path outline =
        shape.contains("half") ? mirrored(path_from(shape["half"])) : path_from(shape["profile"]);
    for (unsigned y = 0; y < creature_texels; ++y) {
      for (unsigned x = 0; x < creature_texels; ++x) {
        const Vec2 at = Vec2{static_cast<float>(x), static_cast<float>(y)} * to_radii;
        const float depth = depth_in(outline, at - Vec2{creature_reach, creature_reach});
        const auto level = [](float part) {
          return static_cast<sf::Uint8>(255 * std::clamp(part, 0.0F, 1.0F));
        };
        const sf::Uint8 light = level(std::min(1 + depth / to_radii, 0.88F + depth));
        image.setPixel(cell * creature_texels + x, y, {light, light, light, level(2 + 9 * depth)});
      }
    }
  }
  texture.loadFromImage(image);
  texture.setSmooth(true);
  texture.generateMipmap();
}

/// In pixels. It can be found from afar, and others' are smaller in a crowd.
float creature_radius(const DrawContext& frame, Vec3 at, bool is_own) {
  const float share =
      static_cast<float>(crowd_size) / static_cast<float>(frame.scene.creatures.size());
  const float factor = is_own ? 1.15F : std::clamp(std::sqrt(share), 0.6F, 1.0F);
  return std::max(15 * board_unit(frame.camera.picture()) * factor, 1.6F * frame.radius_at(at));
}

struct NameTag {
  std::string text;
  Vec2 at;
  Colour colour;
  float rank;  ///< Of two that overlap, the higher is shown.
  bool is_own;
};

void write_tags(Sheet& sheet, std::vector<NameTag>& tags, const Rect& picture,
                const Rect& own_creature) {
  std::ranges::stable_sort(tags, std::ranges::greater{}, &NameTag::rank);
  const bool is_crowd = tags.size() > crowd_size;
  const float size = std::max((is_crowd ? 20.0F : 25.0F) * board_unit(picture), 12.0F);
  std::vector<Rect> taken{own_creature};
  for (const NameTag& tag : tags) {
    const Lettering lettering{.size = size,
                              .colour = tag.is_own ? palette::outside : tag.colour,
                              .align = 0.5F,
                              .width = (is_crowd ? 9.0F : 14.0F) * size,
                              .is_bold = true,
                              .is_outlined = !tag.is_own,
                              .kind = "name",
                              .is_own = tag.is_own};
    Vec2 at = tag.at - Vec2{0, 0.8F * size};
    Rect area = sheet.area_of(tag.text, at, lettering).grown(2);
    const Vec2 inward =
        (greatest(picture.min - area.min, {}) + least(picture.max - area.max, {})).xy();
    at += inward;
    area = {area.min + inward, area.max + inward};
    if (!tag.is_own &&
        std::ranges::any_of(taken, [&](const Rect& other) { return !area.within(other).empty(); }))
      continue;
    taken.push_back(area);
    const Vec2 padding{0.35F * size, 0};
    if (tag.is_own) sheet.plate({area.min - padding, area.max + padding}, size, palette::white);
    sheet.write(tag.text, at, lettering);
  }
}

void add_pilots(std::vector<NameTag>& tags, const DrawContext& frame) {
  for (const sdk::Leader& leader : frame.scene.leaders) {
    const auto pilot = frame.replica.members.find(leader.pilot);
    const Vec2 at = frame.camera.to_screen(leader.at);
    if (pilot == frame.replica.members.end() || !frame.camera.picture().contains(at)) continue;
    tags.push_back({pilot->second.name(), at - Vec2{0, 4.5F * mover_radius(frame, leader.at)},
                    Colour::of(pilot->second.colour()), 0, false});
  }
}

/// At the edge of the picture, for each zone of the team that is out of sight.
void point_to_zones(Shapes& shapes, const DrawContext& frame, const v1::Player& own) {
  const Rect picture = frame.camera.picture();
  const float size = 30 * board_unit(picture);
  for (const auto& [id, thing] : frame.replica.things) {
    if (own.team() == 0 || thing.zone().team() != own.team()) continue;
    const Vec2 goal = frame.camera.to_screen(frame.position_of(thing.at()));
    if (picture.contains(goal)) continue;
    const Rect inner = picture.grown(-1.5F * size);
    const Vec2 at = least(greatest(goal, inner.min), inner.max).xy();
    for (const auto& [scale, colour] :
         {std::pair{1.3F, palette::white}, {1.0F, Colour::of(own.colour())}}) {
      const Vec2 ahead = unit(goal - at) * (size * scale);
      const Vec2 aside = perpendicular(ahead) * 0.7F;
      shapes.triangle({at + ahead, colour}, {at - ahead * 0.5F + aside, colour},
                      {at - ahead * 0.5F - aside, colour});
    }
    shapes.capsule(at, at, 0.2F * size, palette::white);
  }
}

void ring_own(Shapes& shapes, const DrawContext& frame, Vec2 at, float radius) {
  shapes.ring(at, 2.7F * radius + 4, palette::outside);
  for (const float wider : {0.0F, 1.0F, 2.0F})
    shapes.ring(at, 2.7F * radius + wider, palette::white);
  if (frame.replica.game.phase() != v1::Game::PHASE_COUNTDOWN) return;
  // Rings close in on it, and so lead the eye there.
  for (const float lead : {0.0F, 0.5F}) {
    const float part = std::fmod(seconds_left(frame.replica.game, frame.scene) + lead, 1.0F);
    for (const float wider : {0.0F, 1.5F, 3.0F})
      shapes.ring(at, radius * (2.7F + 16 * part * part) + wider, palette::white.faded(1 - part));
  }
}

}  // namespace

void CreaturePainter::add_sprite(const DrawContext& frame, const sdk::Body& body, float radius,
                                 Colour colour) {
  if (!outlines_) load_creatures(outlines_.emplace());
  const v1::Game::Creature kind = frame.replica.game.creature();
  const float stride = std::min(length(body.velocity), 1.0F) *
                       static_cast<float>(std::sin(0.3 * frame.scene.shown_tick() + body.id));
  Vec2 ahead = heading_of(frame.camera.way_on_screen(body.at, unit(body.velocity)));
  if (kind == v1::Game::CREATURE_DOG) ahead = rotated(ahead, direction(0.12F * stride));
  ahead = ahead * (radius * creature_reach);
  Vec2 aside = perpendicular(ahead);
  if (kind == v1::Game::CREATURE_HAWK) aside = aside * (0.93F + 0.09F * stride);
  if (kind == v1::Game::CREATURE_DOG && ahead.x < 0) aside = -aside;  // It keeps its feet down.
  const auto cell = static_cast<float>(std::clamp<int>(kind, 1, creature_names.size()) - 1);
  const Vec2 at = frame.camera.to_screen(body.at);
  const auto corner = [&](float x, float y) {
    return Vertex{at + ahead * x + aside * y, colour,
                  Vec2{2 * cell + 1 + x, 1 + y} * (0.5F * creature_texels)};
  };
  sprites_.quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
}

void CreaturePainter::paint(sf::RenderTarget& target, Sheet& sheet, const DrawContext& frame,
                            const Gains& gains) {
  const Rect picture = frame.camera.picture();
  const v1::Player* const own = frame.marks.game.player;
  std::vector<NameTag> tags;
  Rect own_creature;
  if (frame.preferences.predators) add_pilots(tags, frame);
  const auto add = [&](const sdk::Body& body, const v1::Player& player) {
    const Vec2 at = frame.camera.to_screen(body.at);
    const bool is_own = &player == own;
    const float radius = creature_radius(frame, body.at, is_own);
    if (!picture.contains(at, 2 * radius)) return;
    const Colour colour = Colour::of(player.colour()).faded(player.away() ? 0.35F : 1);
    if (is_own) {
      beneath_.glow(at, 6 * radius, colour.faded(0.6F));
      ring_own(sheet.in_pixels(), frame, at, radius);
      own_creature = Rect{at, at}.grown(2 * radius);
      sheet.note({"creature", "", own_creature, true});
    }
    // A team's score would light up all its players at once, and a crowd would never be dark.
    if (const auto gain = gains.recent().find(player.id());
        gain != gains.recent().end() &&
        (is_own || (player.team() == 0 && frame.scene.creatures.size() <= crowd_size))) {
      const float age = gain->second.age;
      beneath_.glow(at, radius * (5 + 4 * age), colour.faded(1 - age));
    }
    add_sprite(frame, body, radius, colour);
    const float rank = is_own ? 1e12F : player.away() ? -1 : static_cast<float>(player.score());
    tags.push_back({is_own ? "You" : player.name(), at - Vec2{0, (is_own ? 3.0F : 2.0F) * radius},
                    mixed(colour, palette::white.faded(player.away() ? 0.5F : 1), 0.5F), rank,
                    is_own});
  };
  for (const sdk::Body& body : frame.scene.creatures) {
    const auto player = frame.replica.players.find(body.id);
    if (player != frame.replica.players.end() && &player->second != own) add(body, player->second);
  }
  if (own != nullptr) {
    if (const sdk::Body* const body = sdk::find_body(frame.scene.creatures, own->id()))
      add(*body, *own);
    point_to_zones(sheet.in_pixels(), frame, *own);
  }
  beneath_.draw(target);
  if (outlines_) sprites_.draw(target, &*outlines_);
  // They would be taken for the podium's.
  if (frame.replica.game.phase() != v1::Game::PHASE_RESULTS || frame.marks.game.is_aside)
    write_tags(sheet, tags, picture, own_creature);
}

}  // namespace boids::viewer
