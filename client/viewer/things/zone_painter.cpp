#include "client/viewer/things/zone_painter.hpp"

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/perspective/solids.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// Past these, the finest detail of a rim is left out. In depth each corner costs a tall face.
constexpr std::size_t most_flat_corners = 4000;
constexpr std::size_t most_deep_corners = 1200;

struct ZoneStyle {
  Colour colour;
  float fill;  ///< This and `rim` are opacities.
  float rim;
  bool is_solid = false;
  bool is_dashed = false;
  float thickness = 0.8F;  ///< Half of the rim's, in pixels.
};

bool is_switched_off(const sdk::Replica& replica, const v1::Zone& zone) {
  const auto strength = replica.settings.find(zone_key(zone, "strength"));
  return strength != replica.settings.end() && strength->second.number() == 0;
}

/// Null unless the zone is a team's, and the game has that team.
const v1::Team* team_of(const sdk::Replica& replica, const v1::Zone& zone) {
  const auto& teams = replica.game.teams();
  return zone.team() >= 1 && std::cmp_less_equal(zone.team(), teams.size())
             ? &teams[static_cast<int>(zone.team() - 1)]
             : nullptr;
}

bool is_a_games_sink(const sdk::Replica& replica, const v1::Zone& zone) {
  return replica.has_game() && zone.does() == v1::Zone::DOES_ABSORB;
}

ZoneStyle style_of(const DrawContext& frame, const v1::Thing& thing, bool is_preview) {
  const ZoneKind& kind = kind_of(thing.zone().does());
  const bool blocks = kind.does == v1::Zone::DOES_BLOCK;
  const v1::Team* const team = team_of(frame.replica, thing.zone());
  const Colour colour = team != nullptr ? Colour::of(team->colour())
                        : blocks        ? obstacle_colour(frame)
                        : frame.preferences.is_light()
                            ? mixed(kind.colour, palette::silhouette, 0.55F)
                            : kind.colour;
  const bool stands_out = is_preview || thing.id() == frame.marks.selected;
  if (is_switched_off(frame.replica, thing.zone()))
    return {colour, 0, stands_out || blocks ? 0.9F : 0.45F, false, true};
  if (blocks) return {colour.faded(is_preview ? 0.6F : 1), 1, 1, true};
  if (team != nullptr || is_a_games_sink(frame.replica, thing.zone()))
    return {colour, stands_out ? 0.28F : 0.2F, 1, false, false, 2};
  return {colour, stands_out ? 0.12F : 0.07F, stands_out ? 0.9F : 0.5F};
}

float perimeter_of(const Outline& rim) {
  float whole = 0;
  for_each_side(rim, [&](Vec2 a, Vec2 b) { whole += length(b - a); });
  return whole;
}

/// Calls `draw(a, b)` for each side, or for each dash of it.
template <class Draw>
void for_each_stroke(const Outline& rim, bool is_dashed, float pixels_to_a_unit, Draw draw) {
  if (!is_dashed) return for_each_side(rim, draw);
  constexpr float most_dashes = 3000;
  const float period = std::max(10 / pixels_to_a_unit, perimeter_of(rim) / most_dashes);
  float start = 0;  // Of the next dash, from the start of the side.
  for_each_side(rim, [&](Vec2 a, Vec2 b) {
    const float side = length(b - a);
    const auto along = [&](float way) { return a + unit(b - a) * std::clamp(way, 0.0F, side); };
    for (; start < side; start += period) {
      if (start + period / 2 > 0) draw(along(start), along(start + period / 2));
    }
    start -= side + period;
  });
}

void add_flat(Shapes& shapes, const Camera& camera, Footprint& footprint, Vec2 shift,
              const ZoneStyle& style) {
  const auto pixel = [&](Vec2 point) { return camera.to_screen(point + shift); };
  const Rect& bounds = footprint.bounds();
  if (style.fill > 0 && !bounds_after(bounds, pixel).within(camera.picture()).empty()) {
    const Colour colour = style.colour.faded(style.fill);
    for (const auto& [a, b, c, d] : footprint.filling())
      shapes.quad({pixel(a), colour}, {pixel(b), colour}, {pixel(c), colour}, {pixel(d), colour});
  }
  const Outline& rim = footprint.rim(0.25F / camera.scale(), most_flat_corners);
  // A solid's rim is only there to soften its edge, which a coarse one would spoil.
  if (style.is_solid && corners_of(rim) > most_flat_corners / 2) return;
  for_each_stroke(rim, style.is_dashed, camera.scale(), [&](Vec2 a, Vec2 b) {
    shapes.line(pixel(a), pixel(b), style.is_solid ? 0.6F : style.thickness,
                style.colour.faded(style.rim));
  });
}

/// A solid is a prism. Any other zone has its shape at mid-depth, where tools reach it.
void add_deep(Shapes& shapes, const Camera& camera, Footprint& footprint, Vec2 shift,
              const ZoneStyle& style, bool has_sides) {
  const Solids solids{shapes, *camera.perspective()};
  const float depth = camera.space().depth;
  const float z = style.is_solid ? depth : depth / 2;
  const float scale = std::max(camera.scale(), 1e-6F);
  Outline rim = footprint.rim(0.4F / scale, most_deep_corners);
  // The many walls of a maze would add up to a solid block, so each is fainter among many.
  const Vec2 size = footprint.bounds().size();
  const float layers = perimeter_of(rim) / (2 * (size.x + size.y));
  const float sides = std::fmin(1.1F / layers, 1.0F) * (style.is_solid ? 1 : 0.3F * style.rim);
  for (Path& path : rim) {
    for (Vec2& corner : path) corner += shift;
    if (has_sides && !style.is_dashed) solids.prism(path, depth, style.colour.faded(sides));
  }
  if (style.fill > 0) {
    const Colour colour = style.colour.faded(style.is_solid ? 0.7F : style.fill);
    for (const auto& [a, b, c, d] : footprint.filling())
      solids.face({{{a + shift, z}, {b + shift, z}, {c + shift, z}, {d + shift, z}}}, colour);
  }
  for_each_stroke(rim, style.is_dashed, scale, [&](Vec2 a, Vec2 b) {
    solids.line({a, z}, {b, z}, style.thickness, style.colour.faded(style.rim));
  });
}

/// Empty if it has none.
std::string label_text(const DrawContext& frame, const v1::Thing& thing) {
  if (const v1::Team* const team = team_of(frame.replica, thing.zone())) {
    const v1::Player* const own = frame.marks.game.player;
    return team->name() + (own != nullptr && own->team() == thing.zone().team() ? " (you)" : "");
  }
  if (is_a_games_sink(frame.replica, thing.zone())) return thing.zone().name();
  if (kind_of(thing.zone().does()).does != v1::Zone::DOES_COUNT) return "";
  const auto& all = frame.scene.readings.zones();
  const auto own = std::ranges::find(all, thing.id(), &v1::ZoneReading::id);
  return printable(thing.zone().name(), 100) + ": " +
         ui::grouped(own != all.end() ? own->inside() : 0);
}

}  // namespace

void ZonePainter::begin(const sdk::Replica& replica) {
  std::erase_if(footprints_, [&](const auto& each) {
    return each.first != 0 && !replica.things.contains(each.first);
  });
}

void ZonePainter::add(Shapes& shapes, Sheet& sheet, const DrawContext& frame,
                      const v1::Thing& thing, bool is_preview) {
  const v1::Zone::Does does = kind_of(thing.zone().does()).does;
  const bool gathers = does == v1::Zone::DOES_GATHER;
  if (gathers && team_of(frame.replica, thing.zone()) == nullptr && !frame.marks.is_editing &&
      !is_preview)
    return;
  Footprint& footprint = footprints_[thing.id()];
  footprint.set(rim_of(thing));
  const Rect& bounds = footprint.bounds();
  const Camera& camera = frame.camera;
  const ZoneStyle style = style_of(frame, thing, is_preview);
  for (const Vec2 shift : camera.space().copies()) {
    // Only an obstacle goes on across an edge.
    const bool is_there = does == v1::Zone::DOES_BLOCK &&
                          camera.space().contains(bounds.middle() + shift, bounds.size() * 0.499F);
    if (shift != Vec2{} && !is_there) continue;
    camera.perspective() ? add_deep(shapes, camera, footprint, shift, style, !gathers)
                         : add_flat(shapes, camera, footprint, shift, style);
  }
  const Vec2 middle = camera.to_screen({bounds.middle(), camera.space().depth / 2});
  const std::string text = thing.id() != 0 ? label_text(frame, thing) : "";
  if (text.empty() || !camera.picture().contains(middle, 200)) return;
  const auto [width, height] = camera.picture().size();
  const float lines = frame.replica.has_game() ? 38 : 50;
  const float size = std::max(std::floor(std::min(width, height) / lines), 13.0F);
  const Colour tint = mixed(palette::white, style.colour, frame.replica.has_game() ? 0.6F : 0);
  Vec2 at = middle;
  if (team_of(frame.replica, thing.zone()) != nullptr) {
    // What is in a team's zone is its score, so the name keeps out of the way.
    const Vec2 edge =
        camera.to_screen({{bounds.middle().x, bounds.min.y}, camera.space().depth / 2});
    if (camera.picture().grown(-size).contains(edge)) at = edge;
  }
  const Rect area = sheet.write(text, at, {.size = size, .colour = tint, .align = 0.5F});
  const Vec2 padding = Vec2{0.85F, 0.25F} * size;
  sheet.plate({area.min - padding, area.max + padding}, size, palette::outside.faded(0.75F));
}

}  // namespace boids::viewer
