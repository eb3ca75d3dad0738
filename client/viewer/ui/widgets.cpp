#include "client/viewer/ui/widgets.hpp"

#include <algorithm>
#include <cmath>

#include <imgui_internal.h>

#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float rounding = 4;
constexpr float tooltip_width = 300;

ImFont* face_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }
float height_of(Font font) { return font_sizes[static_cast<std::size_t>(font)]; }

bool is_pointed_at() {
  return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsAnyItemActive();
}

void show_tooltip(const std::string& content, float width) {
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(width);
  ImGui::TextUnformatted(content.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

/// For a line of an open list. At the pointer it would hide the lines that follow, so it goes on
/// the side of the list that has more room.
void tooltip_beside_list(const std::string& content) {
  if (content.empty() || !is_pointed_at()) return;
  constexpr float clearance = 4;
  const Vec2 display = vec(ImGui::GetIO().DisplaySize);
  const float left = ImGui::GetWindowPos().x - clearance;
  const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() + clearance;
  const bool on_left = left > display.x - right;
  const float room = (on_left ? left : display.x - right) - ImGui::GetStyle().WindowPadding.x;
  // The lower the line, the more of the tooltip is above it, which keeps it inside the window.
  const float y = last_item().middle().y;
  ImGui::SetNextWindowPos({on_left ? left : right, y}, ImGuiCond_Always,
                          {on_left ? 1.0F : 0.0F, y / display.y});
  show_tooltip(content, std::min(room, tooltip_width));
}

}  // namespace

void set_style(ImGuiStyle& style) {
  style.WindowBorderSize = 0;
  style.WindowMinSize = {1, 1};
  style.FramePadding = {8, 4};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = rounding;
  style.ItemSpacing = {6, 5};
  style.ScrollbarSize = 10;
  style.DisabledAlpha = 0.45F;
  const auto paint = [&style](std::initializer_list<ImGuiCol> parts, Colour colour) {
    for (const ImGuiCol part : parts)
      style.Colors[part] = ImGui::ColorConvertU32ToFloat4(im(colour));
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, panel_colour);
  paint({ImGuiCol_PopupBg}, popup_colour);
  paint({ImGuiCol_FrameBg, ImGuiCol_Separator}, field_colour);
  paint({ImGuiCol_Button, ImGuiCol_Header}, button_colour);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Border, ImGuiCol_ScrollbarGrab},
        hover_colour);
  paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, {62, 76, 118});
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, accent_colour);
  paint({ImGuiCol_CheckMark}, {110, 175, 255});
  paint({ImGuiCol_Text}, text_colour);
  paint({ImGuiCol_TextDisabled}, dim_colour);
  paint({ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 130});
}

void begin_pane(const char* id, const Rect& area, Vec2 padding, bool scrolls) {
  ImGui::SetNextWindowPos(im(area.min));
  // ImGui rounds a window down to whole points, which would leave a gap at the far edges.
  ImGui::SetNextWindowSize({std::ceil(area.max.x) - std::floor(area.min.x),
                            std::ceil(area.max.y) - std::floor(area.min.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(padding));
  ImGui::Begin(
      id, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
          ImGuiWindowFlags_NoFocusOnAppearing |
          (scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
  ImGui::PopStyleVar();
}

void text(const std::string& content, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, std::bit_cast<ImU32>(colour));
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(content.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void heading(const std::string& content) {
  ImGui::Dummy({0, 3});
  text(content, dim_colour);
}

void tooltip(const std::string& content) {
  if (!content.empty() && is_pointed_at()) show_tooltip(content, tooltip_width);
}

Vec2 size_of(const std::string& content, Font font, float wrap_width) {
  return vec(face_of(font)->CalcTextSizeA(height_of(font), FLT_MAX, wrap_width, content.c_str()));
}

std::string fitted(std::string content, float width, Font font) {
  content = printable(content);
  if (size_of(content, font).x <= width) return content;
  const char* end = nullptr;
  face_of(font)->CalcTextSizeA(height_of(font), std::max(width - size_of("…", font).x, 0.0F), 0,
                               content.c_str(), nullptr, &end);
  return content.substr(0, static_cast<std::size_t>(end - content.c_str())) + "…";
}

void draw_text(ImDrawList& list, Vec2 at, const std::string& content, Colour colour, Font font,
               float wrap_width) {
  list.AddText(face_of(font), height_of(font), im(at), im(colour), content.c_str(), nullptr,
               wrap_width);
}

std::string grouped(std::uint64_t count, const std::string& noun) {
  std::string result = noun.empty() ? std::to_string(count) : counted(count, noun);
  for (std::size_t digits = std::to_string(count).size(); digits > 3;)
    result.insert(digits -= 3, ",");
  return result;
}

bool blank_button(const char* id, Vec2 size, Colour colour) {
  const bool pressed = ImGui::InvisibleButton(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  const Rect area = last_item();
  ImGui::GetWindowDrawList()->AddRectFilled(
      im(area.min), im(area.max),
      im(ImGui::IsItemHovered() ? mixed(colour, text_colour, 0.12F) : colour), rounding);
  return pressed;
}

bool accent_button(const char* label, Vec2 size) {
  ImGui::PushStyleColor(ImGuiCol_Button, std::bit_cast<ImU32>(accent_colour));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        std::bit_cast<ImU32>(mixed(accent_colour, text_colour, 0.12F)));
  const bool pressed = ImGui::Button(label, im(size));
  ImGui::PopStyleColor(2);
  return pressed;
}

std::optional<float> bar(const std::string& name, const std::string& unit, float width, float part,
                         float origin) {
  blank_button("bar", {width, ImGui::GetFrameHeight()});
  const Rect area = last_item();
  std::optional<float> held;
  // The last move may come in the same frame as the release.
  if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && ImGui::IsMousePosValid())
    held = std::clamp((ImGui::GetMousePos().x - area.min.x) / width, 0.0F, 1.0F);
  part = held.value_or(std::clamp(part, 0.0F, 1.0F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({area.min.x + width * std::min(part, origin), area.min.y},
                     {area.min.x + width * std::max(part, origin), area.max.y},
                     im(Colour{42, 82, 142}), rounding);
  const float handle = area.min.x + (width - 4) * part;
  list.AddRectFilled({handle, area.max.y - 4}, {handle + 4, area.max.y}, im(highlight_colour));
  const float unit_width = size_of(unit, Font::small).x;
  draw_text(list, area.min + Vec2{7, 4}, fitted(name, width - unit_width - 14), text_colour);
  draw_text(list, {area.max.x - unit_width - 4, area.min.y + 6}, unit, {178, 188, 210},
            Font::small);
  return held;
}

void focus_next_item() {
  ImGui::SetKeyboardFocusHere();
#if IMGUI_VERSION_NUM == 19010
  // This version, which Debian 13 has, looks for the control only in the pane that had the focus.
  ImGuiContext& context = *ImGui::GetCurrentContext();
  context.NavFocusScopeId = context.CurrentFocusScopeId;
#endif
}

bool text_box(const char* id, std::string& content, const char* hint, std::size_t max_bytes,
              ImGuiInputTextFlags flags) {
  content.resize(std::max(content.size(), max_bytes) + 1);
  ImGui::InputTextWithHint(id, hint, content.data(), content.size(), flags);
  content.resize(content.find('\0'));
  return ImGui::IsItemDeactivated() && ImGui::IsKeyDown(key_of(ImGuiKey_Enter));
}

std::optional<std::size_t> combo(const char* id, const std::string& shown,
                                 const std::vector<std::string>& choices,
                                 const std::vector<std::string>& hints) {
  const std::string preview = fitted(shown, ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - 8);
  if (!ImGui::BeginCombo(id, preview.c_str(), ImGuiComboFlags_HeightLarge)) return std::nullopt;
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable(printable(choices[i]).c_str(), choices[i] == shown)) chosen = i;
    if (i < hints.size()) tooltip_beside_list(printable(hints[i]));
    ImGui::PopID();
  }
  if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
  return chosen;
}

std::optional<std::string> scenario_combo(const std::string& shown,
                                          const v1::Scenarios& scenarios) {
  std::vector<std::string> names;
  std::vector<std::string> descriptions;
  for (const v1::Scenarios::Entry& entry : scenarios.scenarios()) {
    names.push_back(entry.name());
    descriptions.push_back(entry.description());
  }
  const auto chosen = combo("##scenario", shown, names, descriptions);
  return chosen ? std::optional(names[*chosen]) : std::nullopt;
}

void species_combo(std::string& name, const v1::Layout& layout) {
  std::vector<std::string> names{"All species"};
  for (const v1::Species& species : layout.species()) names.push_back(species.name());
  if (const auto chosen = combo("##species", name.empty() ? names[0] : name, names))
    name = *chosen == 0 ? "" : names[*chosen];
}

void swatch(Colour colour) {
  ImGui::Dummy({12, ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddCircleFilled(im(last_item().middle()), 5, im(colour));
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
}

bool colour_button(std::uint32_t& rgb) {
  std::array<float, 3> channels{};
  for (unsigned i = 0; i < 3; ++i)
    channels[i] = static_cast<float>((rgb >> (16 - 8 * i)) & 255U) / 255;
  // The picker that a click opens heeds Esc only under ImGui's keyboard navigation.
  ImGui::PushID("##colour");
  if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape)) && ImGui::BeginPopup("picker")) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopID();
  if (!ImGui::ColorEdit3("##colour", channels.data(), ImGuiColorEditFlags_NoInputs)) return false;
  rgb = 0;
  for (const float channel : channels)
    rgb = rgb << 8U | static_cast<std::uint32_t>(std::lround(channel * 255));
  return true;
}

bool wary_button(const char* label, float width) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(label);
  const bool is_armed = storage.GetBool(id);
  const bool pressed = blank_button(label, {width, ImGui::GetFrameHeight()},
                                    is_armed ? Colour{170, 44, 52} : button_colour);
  storage.SetBool(id, is_armed != pressed && ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(),
                                                                        ImGui::GetItemRectMax()));
  const std::string face = is_armed ? "Sure?" : label;
  draw_text(*ImGui::GetWindowDrawList(), last_item().middle() - size_of(face) * 0.5F, face,
            text_colour);
  return pressed && is_armed;
}

void show_feed(const Feed& feed) {
  for (const Feed::Notice& notice : feed.notices()) {
    ImGui::Dummy({10, ImGui::GetTextLineHeight()});
    if (notice.colour)
      ImGui::GetWindowDrawList()->AddCircleFilled(im(last_item().middle()), 4.5F,
                                                  im(Colour::of(*notice.colour)));
    ImGui::SameLine();
    text(notice.text, notice.is_error ? warning_colour : text_colour);
  }
}

}  // namespace boids::viewer::ui
