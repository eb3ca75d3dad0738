#include "client/viewer/ui/icons.hpp"

#include <numbers>

#include "client/viewer/things/plan.hpp"

namespace boids::viewer::ui {
namespace {

/// Draws relative to a centre.
struct Pen {
  Vec2 centre;
  Colour colour = text_colour;
  ImDrawList& list = *ImGui::GetWindowDrawList();

  void line(std::initializer_list<Vec2> points, float thickness = 1.6F) const {
    for (const Vec2 point : points) list.PathLineTo(im(centre + point));
    list.PathStroke(im(colour), 0, thickness);
  }
  /// Convex, and clockwise.
  void fill(std::initializer_list<Vec2> points) const {
    for (const Vec2 point : points) list.PathLineTo(im(centre + point));
    list.PathFillConvex(im(colour));
  }
  /// Angles are in turns.
  void arc(Vec2 at, float radius, float from = 0, float to = 1) const {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    list.PathArcTo(im(centre + at), radius, from * turn, to * turn, 24);
    list.PathStroke(im(colour), 0, 1.6F);
  }
  void disc(Vec2 at, float radius) const {
    list.AddCircleFilled(im(centre + at), radius, im(colour), 24);
  }
  void dart(Vec2 at, Vec2 ahead) const {
    const Vec2 aside = perpendicular(ahead) * 0.62F;
    fill({at + ahead, at - ahead + aside, at - ahead - aside});
  }
  /// Four darts, pointing out if `size` is above 0, and else in.
  void burst(float distance, float size, Vec2 way) const {
    for (int i = 0; i < 4; ++i, way = perpendicular(way)) dart(way * distance, way * size);
  }
  Pen in(Colour other) const { return {centre, other}; }
};

}  // namespace

void draw_icon(Tool tool, Vec2 centre) {
  const Pen pen{centre};
  constexpr Vec2 slant{0.707F, -0.707F};
  switch (tool) {
    case Tool::spawn:
      for (const Vec2 at : {Vec2{5, -5}, Vec2{-6, -2}, Vec2{2, 6}}) pen.dart(at, slant * 4.5F);
      break;
    case Tool::erase:
      pen.fill({{2, -9}, {10, -1}, {4, 5}, {-4, -3}});
      pen.line({{-4, -3}, {-9, 2}, {-3, 8}, {1, 8}, {4, 5}});
      break;
    case Tool::predator:
      pen.in(palette::predator).dart({1, -1}, slant * 9);
      break;
    case Tool::lightbulb:
      pen.in(palette::attracting).disc({0, -3}, 6.5F);
      pen.line({{-3, 5.5F}, {3, 5.5F}});
      pen.line({{-2, 8.5F}, {2, 8.5F}});
      break;
    case Tool::circle:
      pen.in(dim_colour).disc({}, 8.5F);
      break;
    case Tool::wall:
      pen.in(dim_colour)
          .line({{-9, 7}, {-7, 2.5F}, {-4, 0.5F}, {4, -0.5F}, {7, -2.5F}, {9, -7}}, 4);
      break;
    case Tool::zone:
      for (int dash = 0; dash < 8; ++dash) {
        const float start = static_cast<float>(dash) / 8 + 0.025F;
        pen.in(zone_kinds().front().colour).arc({}, 10, start, start + 0.075F);
      }
      pen.line({{-4, 4.5F}, {0, -5.5F}, {4, 4.5F}});
      pen.line({{-2.6F, 1.2F}, {2.6F, 1.2F}});
      break;
    case Tool::move:
      pen.line({{-7, 0}, {7, 0}});
      pen.line({{0, -7}, {0, 7}});
      pen.burst(8, 2.8F, {1, 0});
      break;
    case Tool::scare:
      pen.in(palette::predator).disc({}, 3.5F);
      pen.burst(9, 3.2F, slant);
      break;
    case Tool::lure:
      pen.in(palette::attracting).disc({}, 3.5F);
      pen.burst(9, -3.2F, slant);
      break;
    case Tool::pilot:
      pen.arc({}, 9);
      pen.in(palette::leader).dart({0.5F, -0.5F}, slant * 5);
      break;
    case Tool::inspect:
      pen.arc({-2, -2}, 6.5F);
      pen.line({{3, 3}, {9, 9}}, 2.4F);
      break;
  }
}

bool icon_button(Icon icon, const std::string& tip, float width) {
  const bool pressed = blank_button(tip.c_str(), {width, ImGui::GetFrameHeight()});
  tooltip(tip);
  const Pen pen{last_item().middle()};
  if (icon == Icon::back) pen.line({{2, -6}, {-4, 0}, {2, 6}}, 2);
  if (icon == Icon::help) draw_text(pen.centre - size_of("?") * 0.5F, "?");
  if (icon == Icon::sound || icon == Icon::muted) {
    pen.fill({{-8, -2.5F}, {-4, -2.5F}, {-4, 2.5F}, {-8, 2.5F}});
    pen.fill({{-5, -2}, {0, -6}, {0, 6}, {-5, 2}});
  }
  if (icon == Icon::sound) {
    for (const float radius : {4.0F, 7.5F}) pen.arc({}, radius, -0.13F, 0.13F);
  }
  if (icon == Icon::muted) {
    for (const float side : {-3.0F, 3.0F}) pen.line({{2.5F, side}, {8.5F, -side}});
  }
  if (icon == Icon::panel) {
    pen.line({{7, -6}, {-8, -6}, {-8, 5}, {7, 5}}, 1.3F);
    pen.fill({{2, -6.5F}, {8, -6.5F}, {8, 5.5F}, {2, 5.5F}});
  }
  if (icon == Icon::undo) {
    pen.arc({}, 4.5F, -0.4F, 0.4F);
    pen.dart({-4.5F, -2.2F}, {-1.5F, 2.4F});
  }
  return pressed;
}

}  // namespace boids::viewer::ui
