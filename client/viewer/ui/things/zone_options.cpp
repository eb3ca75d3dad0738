#include "client/viewer/ui/things/zone_options.hpp"

#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {

bool does_combo(v1::Zone::Does& does, float width) {
  constexpr float dot_width = 12;
  std::vector<std::string> names;
  std::vector<std::string> hints;
  for (const ZoneKind& kind : zone_kinds()) {
    names.push_back(kind.name);
    hints.push_back(kind.hint);
  }
  const ZoneKind& shown = viewer::kind_of(does);
  ImGui::Dummy({dot_width, ImGui::GetFrameHeight()});
  ImGui::GetWindowDrawList()->AddCircleFilled(im(last_item().middle()), 5, im(shown.colour));
  ImGui::SameLine();
  ImGui::SetNextItemWidth(width - dot_width - 6);
  const auto chosen = combo("##does", shown.name, names, hints);
  tooltip("What the zone does. " + shown.hint);
  if (chosen) does = zone_kinds()[*chosen].does;
  return chosen && does != shown.does;
}

Rect ZoneOptions::show(const Rect& world) {
  const float width = std::min(world.size().x - 16, 560.0F);
  return card_.show("zone", {world.middle().x - width / 2, world.min.y + 8}, width, [this] {
    {
      const Disabled disabled(!remote_.replica().may_edit() || !remote_.client().connected());
      show_sources();
    }
    show_outcome();
  });
}

bool ZoneOptions::is_prompting() const {
  // ImGui goes on wanting text for a frame after the box has lost the keyboard.
  return word_.empty() && ImGui::GetFrameCount() <= focused_in_ + 2 &&
         !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
}

void ZoneOptions::show_sources() {
  constexpr float does_width = 108;
  constexpr float form_width = 56;
  const bool is_narrow = free_width() < 420;
  const float picture_width = is_narrow ? 80 : 116;
  if (does_combo(maker_.does, is_narrow ? free_width() - picture_width - 6 : does_width)) prompt();
  const auto show_picture_button = [&] {
    ImGui::SameLine();
    const Disabled busy(maker_.is_busy());
    if (!button(is_narrow ? "Picture…" : "Open picture…", picture_width,
                "Its dark or opaque part becomes the zone"))
      return;
    chooser_.open({"Open a picture for the flock to form",
                   {".png", ".jpg", ".jpeg"},
                   "",
                   [this](const std::string& path) -> Result<> {
                     maker_.form_picture(path);
                     return Done{};
                   }});
  };
  is_narrow ? show_picture_button() : ImGui::SameLine();

  ImGui::SetNextItemWidth(-form_width - 6 - (is_narrow ? 0 : picture_width + 6));
  if (ImGui::IsWindowAppearing()) {
    prompt();
  } else if (!ImGui::IsAnyMouseDown() && std::exchange(wants_focus_, false)) {
    focus_next_item();
  }
  ImGui::PushID(refusals_);  // A box that has the keyboard takes no text from outside.
  bool is_asked = text_box("##word", word_, "Type a word", 400, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopID();
  if (ImGui::IsItemActive()) focused_in_ = ImGui::GetFrameCount();
  ImGui::SameLine();
  is_asked = accent_button("Form", {form_width, 0}) || is_asked;
  tooltip("Make a zone of the word (Enter)");
  if (is_asked) form();
  if (!is_narrow) show_picture_button();
}

void ZoneOptions::form() {
  if (maker_.is_busy() || trimmed(word_).empty()) return prompt();
  const std::string word = std::exchange(word_, "");
  // One that is refused comes back, to be mended.
  maker_.form_word(word, [this, word] {
    if (!word_.empty()) return;
    word_ = word;
    ++refusals_;
    prompt();
  });
}

void ZoneOptions::show_outcome() {
  constexpr float button_width = 116;
  const v1::Thing* const zone = maker_.replaced();
  if (!remote_.replica().may_edit())
    return text(remote_.replica().rights().why_not_edit(), warning_colour);
  if (zone == nullptr) {
    return label(maker_.is_busy() ? "Tracing…" : "Or draw round a shape, or click for a disc.",
                 dim_colour);
  }
  const float room = free_width() - button_width;
  const float button_x = ImGui::GetCursorPosX() + room;
  const std::string name = in_quotes(zone->zone().name());
  const std::string whole = "The next word or picture replaces " + name + ".";
  label(fitted(maker_.is_busy()              ? "Tracing…"
               : size_of(whole).x < room - 6 ? whole
                                             : "Replaces " + name,
               room - 6),
        dim_colour);
  ImGui::SameLine(button_x);
  if (!button("Add another", button_width, "Keep this zone, and make a new one of the next"))
    return;
  selection_.drop();
  prompt();
}

}  // namespace boids::viewer::ui
