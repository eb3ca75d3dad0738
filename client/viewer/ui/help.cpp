#include "client/viewer/ui/help.hpp"

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float key_width = 88;

void show_column(Vec2 at, const std::string& title, const Shortcuts& shortcuts, float line_pitch) {
  draw_text(at, title, dim_colour);
  at.y += 4;
  for (const auto& [keys, action] : shortcuts) {
    at.y += line_pitch;
    draw_text(at, keys, highlight_colour);
    draw_text(at + Vec2{key_width, 0}, action);
  }
}

}  // namespace

bool show_help(const std::string& own_title, const Shortcuts& own) {
  static const Shortcuts common{{"Right-drag", "Pan, or in depth orbit"},
                                {"Arrows", "Pan"},
                                {"Wheel, + -", "Zoom"},
                                {"F", "Whole world, or scenario's view"},
                                {"D, A", "From the ground, from above"},
                                {"T, Y", "Follow the flock, ride a boid"},
                                {"Space", "Pause or resume"},
                                {"[ ]", "Slower, faster"},
                                {"Tab", "Hide or show the controls"},
                                {"F11", "Full screen"},
                                {"F12", "Save a screenshot"},
                                {"Ctrl + -", "Larger or smaller controls"},
                                {"O", "Frame rate and network"},
                                {"M", "Mute"},
                                {"H, F1", "This help"},
                                {"Ctrl Q", "Quit"}};
  const auto lines = static_cast<float>(std::max(own.size(), common.size()));
  const float line_pitch = std::min(std::floor((window_size().y - 92) / lines), 19.0F);
  const Vec2 size{600, 92 + line_pitch * lines};
  const Vec2 corner = (window_size() - size) * 0.5F;
  ImGui::SetNextWindowBgAlpha(0.6F);
  ImGui::SetNextWindowFocus();
  begin_pane("help", {{}, window_size()}, {});
  const bool dismissed = ImGui::InvisibleButton("anywhere", im(window_size()));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(corner), im(corner + size), im(popup_colour), 8);
  list.AddRect(im(corner), im(corner + size), im(hover_colour), 8);
  show_column(corner + Vec2{24, 18}, own_title, own, line_pitch);
  show_column(corner + Vec2{306, 18}, "View and window", common, line_pitch);
  draw_text(corner + Vec2{24, size.y - 32}, "Click or press Esc to close this.", dim_colour);
  ImGui::End();
  return !dismissed;
}

}  // namespace boids::viewer::ui
