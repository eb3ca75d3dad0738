#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {

void show_dialog(const char* id, Vec2 size, bool& is_open, const std::function<void()>& content) {
  if (is_open && !ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  if (!ImGui::IsPopupOpen(id)) return;
  size = least(size, window_size() + Vec2{1, 1}).xy();
  ImGui::SetNextWindowPos(im(greatest((window_size() - size) * 0.5F, {}).xy()));
  ImGui::SetNextWindowSize(im(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {14, 12});
  const bool is_shown = ImGui::BeginPopupModal(
      id, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (!is_shown) return;
  if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape))) is_open = false;
  if (is_open) content();
  if (!is_open) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool dialog_title(const std::string& title, const char* closer) {
  constexpr float button_width = 70;
  const float room = free_width() - button_width;
  const float button_x = ImGui::GetCursorPosX() + room;
  label(fitted(title, room - 8), highlight_colour);
  ImGui::SameLine(button_x);
  return button(closer, button_width);
}

}  // namespace boids::viewer::ui
