#include "client/viewer/ui/things/card.hpp"

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {

Rect Card::show(const char* id, Vec2 corner, float width, const std::function<void()>& content) {
  constexpr Vec2 padding{10, 8};
  corner = {std::round(corner.x), std::round(corner.y)};
  const Rect area{corner, corner + Vec2{width, height_}};
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 7);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  begin_pane(id, area, padding);
  ImGui::PopStyleVar(2);
  content();
  height_ = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + padding.y;
  ImGui::End();
  return area;
}

}  // namespace boids::viewer::ui
