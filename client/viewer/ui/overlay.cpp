#include "client/viewer/ui/overlay.hpp"

#include <fmt/format.h>

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float inset = 10;
constexpr Colour backing{7, 9, 18, 205};

/// Above the world, and beneath the panes.
ImDrawList& overlay() { return *ImGui::GetBackgroundDrawList(); }

void plate(Vec2 at, Vec2 size, Colour colour, Vec2 padding = {6, 3}) {
  overlay().AddRectFilled(im(at - padding), im(at + size + padding), im(colour), 4);
}

}  // namespace

void show_cursors(const Rect& area, const DrawContext& frame, float pixels_to_a_point) {
  for (const sdk::Cursor& cursor : frame.scene.cursors) {
    const auto member = frame.replica.members.find(cursor.id);
    const Vec2 at =
        frame.camera.to_screen(cursor.shown_in(frame.camera.space())) * (1 / pixels_to_a_point);
    if (member == frame.replica.members.end() || cursor.id == frame.replica.you.id() ||
        !area.contains(at))
      continue;
    const Colour colour = Colour::of(member->second.colour());
    overlay().AddTriangleFilled(im(at), im(at + Vec2{12, 11}), im(at + Vec2{0, 16}), im(colour));
    const std::string name = fitted(member->second.name(), 160);
    const Vec2 size = size_of(name);
    const Vec2 tag{std::min(at.x + 14, area.max.x - size.x - 6),
                   at.y + 36 < area.max.y ? at.y + 18 : at.y - 20};
    plate(tag, size, colour, {4, 2});
    draw_text(overlay(), tag, name, palette::outside);
  }
}

float show_banner(const Rect& area, const std::string& message, bool is_trouble) {
  const float width = std::min(area.size().x - 4 * inset, 520.0F);
  const Vec2 size = size_of(message, Font::usual, width);
  const Vec2 at{area.middle().x - size.x / 2, area.min.y + inset + 6};
  plate(at, size, is_trouble ? Colour{150, 82, 10} : hover_colour, {12, 6});
  draw_text(overlay(), at, message, palette::white, Font::usual, width);
  return at.y + size.y + 6;
}

bool show_notices(const Rect& area, const Feed& feed, Time now, bool with_events) {
  constexpr int most = 4;
  const float width = std::min(area.size().x - 3 * inset - 16, 620.0F);
  float bottom = area.max.y - inset;
  int shown = 0;
  for (const Feed::Notice& notice : feed.notices()) {
    if (shown == most || now > notice.time + std::chrono::seconds(notice.is_error ? 10 : 6)) break;
    if (notice.is_event && !with_events) continue;
    const std::string line = notice.is_error ? notice.text : fitted(notice.text, 1.7F * width);
    const Vec2 size = size_of(line, Font::usual, width + 1);
    const Vec2 indent{notice.colour ? 16.0F : 0.0F, 0};
    const Vec2 at{area.min.x + inset + 4, bottom - size.y};
    if (at.y < area.middle().y && shown > 0) break;
    plate(at, size + indent, backing);
    if (notice.colour)
      overlay().AddCircleFilled(im(at + Vec2{5, 8}), 4.5F, im(Colour::of(*notice.colour)));
    draw_text(overlay(), at + indent, line, notice.is_error ? warning_colour : text_colour,
              Font::usual, width + 1);
    bottom = at.y - 8;
    ++shown;
  }
  return shown > 0;
}

void show_stats(const Rect& area, const sdk::Scene& scene, double frames_per_second,
                const std::optional<Traffic>& traffic) {
  std::string names = "Frames\nTicks\nTick time\nBoids sent";
  std::string values =
      fmt::format("{:.0f} a second\n{:.0f} a second\n{:.2f} ms\n{} of {}", frames_per_second,
                  scene.readings.ticks_per_second(), scene.readings.ms_per_tick(),
                  grouped(scene.boids.size()), grouped(scene.total_boids));
  if (traffic) {
    names += "\nLatency\nBandwidth";
    values +=
        fmt::format("\n{:.0f} ms there and back\n{} kbit/s", 1000 * to_seconds(traffic->round_trip),
                    grouped(static_cast<std::uint64_t>(traffic->bytes_per_second * 8 / 1000)));
  }
  constexpr float column = 74;
  const Vec2 at = area.min + Vec2{inset + 4, inset + 2};
  plate(at, size_of(values, Font::small) + Vec2{column, 0}, backing, {6, 5});
  draw_text(overlay(), at, names, dim_colour, Font::small);
  draw_text(overlay(), at + Vec2{column, 0}, values, text_colour, Font::small);
}

}  // namespace boids::viewer::ui
