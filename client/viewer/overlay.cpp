#include "client/viewer/overlay.hpp"

#include <algorithm>
#include <string>

#include <imgui.h>

#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

constexpr float padding = 12;
constexpr double notice_seconds = 6;
constexpr const char* mouse_hint =
    "Drag: spawn boids    Click: place a predator    Right-click: remove one    Right-drag: pan    "
    "Wheel: zoom";
constexpr const char* key_hint =
    "Hold S: scare    Hold L: lure    Hold P: pilot a leader    Space: pause    F: fit    Tab: "
    "hide panel";

void show_banner(const std::string& text, ImU32 colour, float left, float room) {
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, room - 2 * padding);
  const ImVec2 at{left + (room - size.x) / 2, 2 * padding};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({at.x - padding, at.y - padding / 2},
                     {at.x + size.x + padding, at.y + size.y + padding / 2}, colour, 4);
  list.AddText(nullptr, 0, at, IM_COL32_WHITE, text.c_str(), nullptr, room - 2 * padding);
}

}  // namespace

void show_cursors(const sdk::Replica& replica, const sdk::Scene& scene, const Camera& camera) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const sdk::Cursor& cursor : scene.cursors) {
    const auto member = replica.members.find(cursor.id);
    if (member == replica.members.end() || cursor.id == replica.you.id()) continue;
    const std::uint32_t rgb = member->second.colour();
    const ImU32 colour = IM_COL32(rgb >> 16U & 255U, rgb >> 8U & 255U, rgb & 255U, 255);
    const Vec2 at = camera.to_screen(cursor.at);
    list.AddTriangleFilled({at.x, at.y}, {at.x + 12, at.y + 11}, {at.x, at.y + 16}, colour);
    list.AddText({at.x + 12, at.y + 13}, colour, printable(member->second.name(), 32).c_str());
  }
}

void show_overlay(const Remote& remote, float left, Time now) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float room = std::max(window.x - left - 2 * padding, 100.0F);
  left += padding;

  const sdk::Client& client = remote.client();
  if (!client.connected()) {
    const std::string cause =
        client.trouble().empty() ? "waiting for " + client.url().text() : client.trouble();
    show_banner(
        (client.gave_up() ? "Not connected\n" : "Not connected, and trying again\n") + cause,
        IM_COL32(150, 82, 10, 255), left, room);
  } else if (remote.replica().pace.paused()) {
    show_banner("Paused", IM_COL32(50, 62, 98, 255), left, room);
  } else if (!remote.replica().may_play() && remote.replica().you.role() == v1::ROLE_PLAY) {
    show_banner("An admin has locked the session", IM_COL32(50, 62, 98, 255), left, room);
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
  if (left > padding && remote.replica().may_play()) {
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
