#include "client/viewer/ui/dialogs/join_card.hpp"

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {
namespace {

void draw_qr_code(const Invitation& invitation, Vec2 middle, float side) {
  const float pixel = ImGui::GetIO().FontGlobalScale;
  invitation.draw_qr_code(middle * (1 / pixel), side / pixel,
                          [pixel](const Rect& area, Colour colour) {
                            ImGui::GetWindowDrawList()->AddRectFilled(
                                im(area.min * pixel), im(area.max * pixel), im(colour));
                          });
}

/// Centred, and as large as fits the window's width and this height.
void draw_large(const std::string& line, float top, float height, Colour colour) {
  const Vec2 natural = size_of(line, Font::huge);
  const float factor =
      std::min(height / natural.y, 0.94F * window_size().x / std::max(natural.x, 1.0F));
  ImGui::GetWindowDrawList()->AddText(
      ImGui::GetIO().Fonts->Fonts[static_cast<int>(Font::huge)], natural.y * factor,
      {(window_size().x - natural.x * factor) / 2, top + (height - natural.y * factor) / 2},
      im(colour), line.c_str());
}

}  // namespace

void JoinCard::show(const Invitation& invitation, std::size_t members) {
  show_dialog("card", window_size() + Vec2{1, 1}, is_open, [&] {
    if (ImGui::InvisibleButton("anywhere", ImGui::GetContentRegionAvail()) && !is_repeated_click())
      is_open = false;
    const Vec2 size = window_size();
    const auto centred = [&](const std::string& line, float y, Colour colour) {
      const float width = size.x - 40;
      draw_text({(size.x - size_of(line, Font::usual, width).x) / 2, y}, line, colour, Font::usual,
                width);
    };
    if (invitation.code.empty()) {
      draw_large("The code is closed", 0.4F * size.y, 0.1F * size.y, text_colour);
      return centred("Press Esc, and then Q for a new one.", 0.55F * size.y, dim_colour);
    }
    draw_qr_code(invitation, {size.x / 2, 0.3F * size.y}, std::min(0.55F * size.y, size.x));
    centred("Scan this, or open the address in a browser and type the code", 0.59F * size.y,
            text_colour);
    draw_large(invitation.address, 0.63F * size.y, 0.12F * size.y, text_colour);
    draw_large(invitation.code, 0.75F * size.y, 0.14F * size.y, highlight_colour);
    centred(invitation.warning, size.y - 50, warning_colour);
    centred(grouped(members, "member") + " here. Click or press Esc to close this.", size.y - 27,
            dim_colour);
  });
}

}  // namespace boids::viewer::ui
