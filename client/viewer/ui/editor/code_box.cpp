// ImGui does not say how far its own box is scrolled. So that box is made as large as the text, and
// scrolls within a pane, where the place of each letter is known.
#include "client/viewer/ui/editor/code_box.hpp"

#include <algorithm>
#include <utility>

namespace boids::viewer::ui {
namespace {

constexpr Colour mistake_colour{255, 92, 92};

/// From the first letter's top left corner to this one's.
Vec2 offset_of(const std::string& text, std::size_t byte) {
  const std::string before = text.substr(0, byte);
  return {size_of(before.substr(before.rfind('\n') + 1)).x,
          ImGui::GetTextLineHeight() * static_cast<float>(std::ranges::count(before, '\n'))};
}

void draw_mark(const std::string& text, Error::Place place, Vec2 origin) {
  const std::size_t first = byte_at(text, place);
  const Vec2 corner = origin + offset_of(text, first);
  const Vec2 end = corner + Vec2{std::max(size_of(text.substr(first, place.length)).x, 8.0F),
                                 ImGui::GetTextLineHeight()};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(corner), im(end), im(mistake_colour.faded(0.3F)));
  list.AddRectFilled({corner.x, end.y - 1}, {end.x, end.y + 1}, im(mistake_colour));
}

/// `at` counts from the top left corner of the pane's content.
void scroll_to(Vec2 at) {
  const Vec2 margin{120, 2 * ImGui::GetTextLineHeight()};
  const Vec2 least = at + margin - vec(ImGui::GetWindowSize());
  ImGui::SetScrollX(std::max(std::min(ImGui::GetScrollX(), at.x - margin.x), least.x));
  ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), at.y), least.y));
}

}  // namespace

std::size_t byte_at(const std::string& text, Error::Place place) {
  std::size_t start = 0;
  for (std::uint32_t line = 1; line < place.line && start < text.size(); ++line)
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return std::min(start + std::max(place.column, 1U) - 1, text.size());
}

void CodeBox::focus_at(std::size_t byte, std::size_t selected) {
  wanted_selection_ = {byte, byte + selected};
  wants_focus_ = true;
}

int CodeBox::on_frame(ImGuiInputTextCallbackData* box) {
  CodeBox& self = *static_cast<CodeBox*>(box->UserData);
  // Esc leaves the box, and ImGui would also take back all that was typed.
  if (ImGui::IsKeyPressed(key_of(ImGuiKey_Escape))) return 0;
  if (self.is_copy_stale_) {
    box->DeleteChars(0, box->BufTextLen);
    box->InsertChars(0, self.shown_->text.c_str());
  }
  if (const auto wanted = std::exchange(self.wanted_selection_, std::nullopt)) {
    box->SelectionStart = std::min(static_cast<int>(wanted->first), box->BufTextLen);
    box->CursorPos = box->SelectionEnd =
        std::min(static_cast<int>(wanted->second), box->BufTextLen);
  }
  self.remember(box->Buf);
  const auto caret = static_cast<std::size_t>(box->CursorPos);
  // The pane takes two frames to grow with the text.
  if (std::exchange(self.shown_->caret, caret) != caret) self.frames_to_scroll_ = 3;
  return 0;
}

/// ImGui's own undo would not know of the caller's changes, and would garble the text.
void CodeBox::remember(const std::string& text) {
  if (text == shown_->text) return;
  undos_.push_back(*shown_);
  if (undos_.size() > max_undos) undos_.pop_front();
  redos_.clear();
  shown_ = {text, std::min(shown_->caret, text.size())};
}

void CodeBox::travel(History& from, History& to, std::string& text) {
  if (from.empty()) return;
  to.push_back(*std::exchange(shown_, from.back()));
  from.pop_back();
  text = shown_->text;
  is_copy_stale_ = true;
  wanted_selection_ = {shown_->caret, shown_->caret};
}

bool CodeBox::show(std::string& text, Vec2 size, std::size_t max_bytes,
                   std::optional<Error::Place> mark) {
  if (!shown_) shown_ = {text};
  is_copy_stale_ = is_copy_stale_ || text != shown_->text;
  remember(text);
  ImGui::PushStyleColor(ImGuiCol_ChildBg, im(field_colour));
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  ImGui::BeginChild("pane", im(size), false, ImGuiWindowFlags_HorizontalScrollbar);
  const Vec2 padding = vec(ImGui::GetStyle().FramePadding);
  if (mark) draw_mark(text, *mark, vec(ImGui::GetCursorScreenPos()) + padding);

  const Vec2 needed = size_of(text + "\n\n") + padding * 2 + Vec2{20, 0};
  const Vec2 room = vec(ImGui::GetContentRegionAvail());
  std::string buffer = text;  // What is typed comes back through on_frame.
  buffer.resize(std::max(text.size(), max_bytes) + 1);
  if (std::exchange(wants_focus_, false)) focus_next_item();
  const bool is_entered = ImGui::InputTextMultiline(
      "##text", buffer.data(), buffer.size(),
      {std::max(needed.x, room.x), std::max(needed.y, room.y)},
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways |
          ImGuiInputTextFlags_NoHorizontalScroll | ImGuiInputTextFlags_NoUndoRedo,
      on_frame, this);
  is_copy_stale_ = false;
  text = shown_->text;
  if (ImGui::IsItemActive() && ImGui::GetIO().KeyCtrl) {
    const bool has_z = ImGui::IsKeyPressed(key_of(ImGuiKey_Z));
    if (has_z && !ImGui::GetIO().KeyShift) {
      travel(undos_, redos_, text);
    } else if (has_z || ImGui::IsKeyPressed(key_of(ImGuiKey_Y))) {
      travel(redos_, undos_, text);
    }
  }
  if (frames_to_scroll_ > 0) {
    --frames_to_scroll_;
    scroll_to(offset_of(text, caret()));
  }
  if (is_entered) focus_at(caret());
  ImGui::EndChild();
  list_control("code", text, last_item());
  ImGui::PopStyleColor(2);
  return is_entered;
}

}  // namespace boids::viewer::ui
