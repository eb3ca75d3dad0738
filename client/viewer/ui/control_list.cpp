#include <fstream>

#include <imgui_internal.h>
#include <nlohmann/json.hpp>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/os/system.hpp"

namespace boids::viewer::ui {
namespace {

const std::string list_path = environment("BOIDS_CONTROLS");
std::vector<nlohmann::json> frames_controls;
std::string written_list;

}  // namespace

bool is_listing_controls() { return !list_path.empty(); }

void list_control(const char* kind, std::string_view name, const Rect& area, bool is_chosen) {
  if (!is_listing_controls()) return;
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  const ImGuiWindow& window = *context.CurrentWindow;
  // A list that has just been opened is laid out for a frame, hidden and in the wrong place.
  if (window.Hidden || window.SkipItems) return;
  const ImRect& view = window.InnerClipRect;
  frames_controls.push_back(
      {{"kind", kind},
       {"name", name},
       {"pane", window.IsFallbackWindow ? "world" : window.RootWindow->Name},
       {"area", {area.min.x, area.min.y, area.max.x, area.max.y}},
       {"view", {view.Min.x, view.Min.y, view.Max.x, view.Max.y}},
       {"chosen", is_chosen},
       {"disabled", (context.CurrentItemFlags & ImGuiItemFlags_Disabled) != 0}});
}

void write_control_list(Vec2 corner, float scale) {
  const nlohmann::json list{{"corner", {corner.x, corner.y}},
                            {"scale", scale},
                            {"pointer", {ImGui::GetMousePos().x, ImGui::GetMousePos().y}},
                            {"controls", std::exchange(frames_controls, {})}};
  const std::string text = list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (std::exchange(written_list, text) != text) std::ofstream(list_path) << text << '\n';
}

}  // namespace boids::viewer::ui
