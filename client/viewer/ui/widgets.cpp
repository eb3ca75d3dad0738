#include "client/viewer/ui/widgets.hpp"

#include <algorithm>

#include <imgui_internal.h>

#include "client/viewer/draw/sheet.hpp"
#include "common/core/text.hpp"
#include "common/core/writing/bidi.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float rounding = 4;
constexpr float tooltip_width = 300;

ImFont* face_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }
float height_of(Font font) { return font_sizes[static_cast<std::size_t>(font)]; }

/// As it is under the pointer.
Colour lit(Colour colour) { return mixed(colour, text_colour, 0.12F); }

const char* kind_of(Colour text) { return im(text) == im(warning_colour) ? "warning" : "text"; }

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

void begin_pane(const char* id, const Rect& area, Vec2 padding, Overflow overflow) {
  ImGui::SetNextWindowPos(im(area.min));
  // ImGui rounds a window down to whole points, which would leave a gap at the far edges.
  ImGui::SetNextWindowSize({std::ceil(area.max.x) - std::floor(area.min.x),
                            std::ceil(area.max.y) - std::floor(area.min.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(padding));
  constexpr int no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing |
                   (overflow == Overflow::cut ? no_scrolling : 0));
  ImGui::PopStyleVar();
}

void text(const std::string& content, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, std::bit_cast<ImU32>(colour));
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(content.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  list_control(kind_of(colour), content, last_item());
}

void label(const std::string& content, Colour colour) {
  ImGui::AlignTextToFramePadding();
  text(content, colour);
}

void heading(const std::string& content) {
  ImGui::Dummy({0, 3});
  text(content, dim_colour);
}

void tooltip(const std::string& content) {
  if (content.empty()) return;
  list_control("tooltip", content, last_item());
  if (is_pointed_at()) show_tooltip(content, tooltip_width);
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
  if (is_listing_controls())
    list_control(kind_of(colour), content, {at, at + size_of(content, font, wrap_width)});
}

void draw_text(Vec2 at, const std::string& content, Colour colour, Font font, float wrap_width) {
  draw_text(*ImGui::GetWindowDrawList(), at, content, colour, font, wrap_width);
}

std::string grouped(std::uint64_t count, const std::string& noun) {
  std::string result = noun.empty() ? std::to_string(count) : counted(count, noun);
  for (std::size_t digits = std::to_string(count).size(); digits > 3;)
    result.insert(digits -= 3, ",");
  return result;
}

bool button(const char* name, float width, const std::string& tip) {
  const bool pressed = ImGui::Button(name, {width, 0});
  list_control("button", name, last_item());
  tooltip(tip);
  return pressed;
}

bool checkbox(const char* name, bool& is_on, const std::string& tip) {
  const bool pressed = ImGui::Checkbox(name, &is_on);
  list_control("checkbox", name, last_item(), is_on);
  tooltip(tip);
  return pressed;
}

bool blank_button(const char* id, Vec2 size, Colour colour) {
  const bool pressed = ImGui::InvisibleButton(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  const Rect area = last_item();
  list_control("button", "", area, im(colour) == im(accent_colour));
  ImGui::GetWindowDrawList()->AddRectFilled(
      im(area.min), im(area.max), im(ImGui::IsItemHovered() ? lit(colour) : colour), rounding);
  return pressed;
}

bool accent_button(const char* name, Vec2 size) {
  ImGui::PushStyleColor(ImGuiCol_Button, std::bit_cast<ImU32>(accent_colour));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, std::bit_cast<ImU32>(lit(accent_colour)));
  const bool pressed = ImGui::Button(name, im(size));
  list_control("button", name, last_item());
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
  draw_text(area.min + Vec2{7, 4}, fitted(name, width - unit_width - 14));
  draw_text({area.max.x - unit_width - 4, area.min.y + 6}, unit, {178, 188, 210}, Font::small);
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
  // ImGui 1.86 keeps a box's undo when its text is replaced from outside, and then aborts at
  // Ctrl+Y.
  ImGuiID& remembered = ImGui::GetCurrentContext()->InputTextState.ID;
  if (remembered == ImGui::GetID(id) && remembered != ImGui::GetActiveID()) remembered = 0;
  content.resize(std::max(content.size(), max_bytes) + 1);
  ImGui::InputTextWithHint(id, hint, content.data(), content.size(), flags);
  content.resize(content.find('\0'));
  list_control("box", content.empty() ? hint : content.c_str(), last_item());
  return ImGui::IsItemDeactivated() && ImGui::IsKeyDown(key_of(ImGuiKey_Enter));
}

std::optional<std::size_t> combo(const char* id, const std::string& shown,
                                 const std::vector<std::string>& choices,
                                 const std::vector<std::string>& hints, Hints place) {
  const std::string preview = fitted(shown, ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - 8);
  std::optional<std::size_t> chosen;
  if (ImGui::BeginCombo(id, preview.c_str(), ImGuiComboFlags_HeightLarge)) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
      ImGui::PushID(static_cast<int>(i));
      if (ImGui::Selectable(printable(choices[i]).c_str(), choices[i] == shown)) chosen = i;
      list_control("line", choices[i], last_item(), choices[i] == shown);
      if (i < hints.size() && place == Hints::in_lines) {
        ImGui::SameLine(84);
        ImGui::TextDisabled("%s", fitted(hints[i], window_size().x - 120).c_str());
      } else if (i < hints.size()) {
        tooltip_beside_list(printable(hints[i]));
      }
      ImGui::PopID();
    }
    if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  list_control("list", shown, last_item());
  return chosen;
}

void species_combo(std::string& name, const v1::Layout& layout) {
  std::vector<std::string> names{"All species"};
  for (const v1::Species& species : layout.species()) names.push_back(species.name());
  if (const auto chosen = combo("##species", name.empty() ? names[0] : name, names))
    name = *chosen == 0 ? "" : names[*chosen];
}

void swatch(Colour colour, const std::string& name) {
  ImGui::Dummy({12, ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddCircleFilled(im(last_item().middle()), 5, im(colour));
  ImGui::SameLine();
  label(from_left_to_right(name));
}

bool colour_button(std::uint32_t& rgb) {
  std::array<float, 3> channels{};
  for (unsigned i = 0; i < 3; ++i)
    channels[i] = static_cast<float>((rgb >> (16 - 8 * i)) & 255U) / 255;
  const bool is_changed =
      ImGui::ColorEdit3("##colour", channels.data(), ImGuiColorEditFlags_NoInputs);
  list_control("colour", "", last_item());
  ImGui::PushID("##colour");
  if (ImGui::BeginPopup("picker")) {
    const Vec2 corner = vec(ImGui::GetWindowPos());
    list_control("picker", "", {corner, corner + vec(ImGui::GetWindowSize())});
    // By itself, the picker heeds Esc only under ImGui's keyboard navigation.
    if (ImGui::IsKeyDown(key_of(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  ImGui::PopID();
  if (!is_changed) return false;
  rgb = 0;
  for (const float channel : channels)
    rgb = rgb << 8U | static_cast<std::uint32_t>(std::lround(channel * 255));
  return true;
}

bool single_button(const char* name, float width, const std::string& tip) {
  return button(name, width, tip) && !is_repeated_click();
}

bool is_committed() {
  const bool is_left = ImGui::IsKeyDown(key_of(ImGuiKey_Enter)) ||
                       ImGui::IsKeyDown(key_of(ImGuiKey_Tab)) || ImGui::IsAnyMouseDown();
  return ImGui::IsItemDeactivatedAfterEdit() && is_left;
}

bool wary_button(const char* name, float width) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(name);
  const bool is_armed = storage.GetBool(id);
  const bool pressed = blank_button(name, {width, ImGui::GetFrameHeight()},
                                    is_armed ? Colour{170, 44, 52} : button_colour) &&
                       !is_repeated_click();
  storage.SetBool(id, is_armed != pressed && last_item().contains(vec(ImGui::GetMousePos())));
  const std::string face = is_armed ? "Sure?" : name;
  draw_text(last_item().middle() - size_of(face) * 0.5F, face);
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
