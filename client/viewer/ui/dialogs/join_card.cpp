#include "client/viewer/ui/dialogs/join_card.hpp"

#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

void draw_qr_code(const QrCode& code, Vec2 middle, float side) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // Whole pixels, or the squares would differ in size.
  const float pixel = ImGui::GetIO().FontGlobalScale;
  const auto snapped = [pixel](float points) { return std::floor(points / pixel) * pixel; };
  const float cell = snapped(side / static_cast<float>(std::max<std::size_t>(code.size(), 1)));
  const float half = cell * static_cast<float>(code.size()) / 2;
  const auto corner = [&](std::size_t x, std::size_t y) {
    return ImVec2(snapped(middle.x - half) + cell * static_cast<float>(x),
                  snapped(middle.y - half) + cell * static_cast<float>(y));
  };
  list.AddRectFilled(corner(0, 0), corner(code.size(), code.size()), im(Colour{255, 255, 255}));
  for (std::size_t y = 0; y < code.size(); ++y) {
    for (std::size_t x = 0; x < code.size(); ++x) {
      if (code[y][x]) list.AddRectFilled(corner(x, y), corner(x + 1, y + 1), im(Colour{}));
    }
  }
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

void JoinCard::open(const std::string& web_link, const std::string& warning) {
  const std::string link = printable(web_link);
  const std::size_t hash = std::min(link.find('#'), link.size());
  const std::size_t start = link.starts_with("http://") ? std::string_view("http://").size() : 0;
  address_ = link.substr(start, hash - start);
  code_ = link.substr(hash);
  const auto drawn = qr_code_of(link);
  qr_code_ = drawn ? *drawn : QrCode();
  warning_ = as_sentence(drawn || !warning.empty() ? printable(warning) : drawn.error().message);
  is_open_ = true;
}

void JoinCard::show(std::size_t members) {
  show_dialog("card", window_size() + Vec2{1, 1}, is_open_, [&] {
    if (ImGui::InvisibleButton("anywhere", ImGui::GetContentRegionAvail()) && !is_repeated_click())
      is_open_ = false;
    const Vec2 size = window_size();
    const auto centred = [&](const std::string& line, float y, Colour colour) {
      const float width = size.x - 40;
      draw_text({(size.x - size_of(line, Font::usual, width).x) / 2, y}, line, colour, Font::usual,
                width);
    };
    if (code_.empty()) {
      draw_large("The code is closed", 0.4F * size.y, 0.1F * size.y, text_colour);
      return centred("Press Esc, and then Q for a new one.", 0.55F * size.y, dim_colour);
    }
    draw_qr_code(qr_code_, {size.x / 2, 0.3F * size.y}, std::min(0.55F * size.y, size.x));
    centred("Scan this, or open the address in a browser and type the code", 0.59F * size.y,
            text_colour);
    draw_large(address_, 0.63F * size.y, 0.12F * size.y, text_colour);
    draw_large(code_, 0.75F * size.y, 0.14F * size.y, highlight_colour);
    centred(warning_, size.y - 50, warning_colour);
    centred(grouped(members, "member") + " here. Click or press Esc to close this.", size.y - 27,
            dim_colour);
  });
}

}  // namespace boids::viewer::ui
