#include "client/viewer/ui/dialogs/gallery.hpp"

#include "client/viewer/ui/widgets.hpp"
#include "common/core/embedded.hpp"

namespace boids::viewer::ui {

void Gallery::show(RemoteSession& remote) {
  show_dialog("gallery", least(window_size() - Vec2{24, 24}, Vec2{1260, 900}).xy(), is_open, [&] {
    const sdk::Replica& replica = remote.replica();
    const char* const title =
        replica.is_admin()
            ? "Click a scenario to start it for everyone. Restore brings the present world back."
            : "Only an admin can start a scenario.";
    if (dialog_title(title, "Close")) is_open = false;
    ImGui::BeginChild("cards", {}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    constexpr float spacing = 8;
    const float room = free_width();
    const int columns = std::max(static_cast<int>(room / 220), 1);
    const float width = std::floor(room / static_cast<float>(columns)) - spacing;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {spacing, spacing});
    std::string group;
    for (int index = 0; const v1::Scenarios::Entry& entry : remote.scenarios().scenarios()) {
      if (std::exchange(group, entry.group()) != group) {
        index = 0;
        if (group == first_group) ImGui::SetScrollY(ImGui::GetCursorPosY());
        heading(printable(group));
      }
      if (index++ % columns != 0) ImGui::SameLine();
      if (!show_card(entry, width, entry.name() == replica.layout.scenario()) ||
          !replica.is_admin() || is_repeated_click())
        continue;
      v1::Request request;
      request.mutable_reset()->set_builtin(entry.name());
      remote.ask(request);
      is_open = false;
    }
    first_group.clear();
    ImGui::PopStyleVar();
    ImGui::EndChild();
  });
}

bool Gallery::show_card(const v1::Scenarios::Entry& entry, float width, bool is_running) {
  const Vec2 picture_size{width, std::floor(width * 9 / 16)};
  const bool pressed = blank_button(entry.name().c_str(), picture_size + Vec2{0, 72},
                                    is_running ? accent_colour : field_colour);
  const Vec2 at = last_item().min;
  const Vec2 words = at + Vec2{8, picture_size.y + 6};
  draw_text(words, fitted(entry.title(), width - 16));
  draw_text(words + Vec2{0, 20}, fitted(entry.description(), 2.7F * (width - 16), Font::small),
            {190, 200, 220}, Font::small, width - 16);
  if (!ImGui::IsItemVisible()) return pressed;
  const auto [known, is_new] = pictures_.try_emplace(entry.name());
  sf::Texture& picture = known->second;
  if (const std::string_view png = embedded::gallery(entry.name() + ".png");
      is_new && !png.empty() && picture.loadFromMemory(png.data(), png.size())) {
    picture.setSmooth(true);
    picture.generateMipmap();
  }
  // Only the middle, so that the boids are larger.
  if (picture.getSize().x > 0)
    ImGui::GetWindowDrawList()->AddImage(id_of(picture), im(at), im(at + picture_size),
                                         {0.1F, 0.14F}, {0.9F, 0.86F});
  return pressed;
}

}  // namespace boids::viewer::ui
