#include "client/viewer/overlay.hpp"

#include <algorithm>
#include <string>

#include <imgui.h>

namespace boids::viewer {
namespace {

constexpr float padding = 12;
constexpr double notice_seconds = 6;
constexpr const char* mouse_hint =
    "Drag: spawn boids    Click: place a predator    Right-click: remove one    Right-drag: pan    "
    "Wheel: zoom";
constexpr const char* key_hint =
    "Hold S: scare    Hold L: lure    Hold P: pilot a leader    Space: pause    Tab: hide panel";

void show_banner(const std::string& text, ImU32 colour, float left, float room) {
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, room - 2 * padding);
  const ImVec2 at{left + (room - size.x) / 2, 2 * padding};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({at.x - padding, at.y - padding / 2},
                     {at.x + size.x + padding, at.y + size.y + padding / 2}, colour, 4);
  list.AddText(nullptr, 0, at, IM_COL32_WHITE, text.c_str(), nullptr, room - 2 * padding);
}

}  // namespace

void show_overlay(const Remote& remote, float left, Time now) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float room = std::max(window.x - left - 2 * padding, 100.0F);
  left += padding;

  const sdk::Client& client = remote.client();
  if (!client.connected()) {
    const std::string cause =
        client.trouble().empty() ? "waiting for " + client.url().text() : client.trouble();
    show_banner("Not connected, and trying again\n" + cause, IM_COL32(150, 82, 10, 255), left,
                room);
  } else if (remote.replica().pace.paused()) {
    show_banner("Paused", IM_COL32(50, 62, 98, 255), left, room);
  } else if (remote.replica().pace.overloaded()) {
    show_banner("The server is overloaded, so the world runs in slow motion",
                IM_COL32(110, 84, 20, 255), left, room);
  }

  float bottom = window.y - padding / 2;
  const auto add_line = [&](const char* text, ImU32 colour) {
    const ImVec2 size = ImGui::CalcTextSize(text, nullptr, false, room);
    bottom -= size.y + 4;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const ImU32 backing = IM_COL32(7, 9, 18, (colour >> IM_COL32_A_SHIFT) * 7 / 8);
    list.AddRectFilled({left - 4, bottom - 2}, {left + size.x + 4, bottom + size.y + 2}, backing);
    list.AddText(nullptr, 0, {left, bottom}, colour, text, nullptr, room);
  };
  if (left > padding) {
    for (const char* hint : {key_hint, mouse_hint}) add_line(hint, IM_COL32(140, 150, 175, 255));
  }
  for (const Remote::Notice& notice : remote.notices()) {
    const double opacity = std::min(notice_seconds - to_seconds(now - notice.time), 1.0);
    if (opacity <= 0) break;
    const auto alpha = static_cast<unsigned>(255 * opacity);
    add_line(notice.text.c_str(),
             notice.is_error ? IM_COL32(255, 190, 90, alpha) : IM_COL32(220, 226, 240, alpha));
  }
}

}  // namespace boids::viewer
