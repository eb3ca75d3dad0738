#pragma once

#include <deque>
#include <optional>
#include <string>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/result.hpp"

namespace boids::viewer::ui {

/// A box for several lines of text, which can mark a stretch of one. The caller may change the text
/// between frames, even while the box is typed in, and Ctrl+Z takes that back too.
class CodeBox {
 public:
  static constexpr std::size_t max_undos = 500;

  /// True when Ctrl+Enter is pressed.
  bool show(std::string& text, Vec2 size, std::size_t max_bytes, std::optional<Error::Place> mark);

  /// Takes the keyboard, with the caret before this byte and so many after it selected.
  void focus_at(std::size_t byte, std::size_t selected = 0);
  std::size_t caret() const { return shown_ ? shown_->caret : 0; }

 private:
  struct State {
    std::string text;
    std::size_t caret = 0;
  };
  using History = std::deque<State>;

  static int on_frame(ImGuiInputTextCallbackData* box);
  void remember(const std::string& text);
  void travel(History& from, History& to, std::string& text);

  std::optional<State> shown_;
  History undos_;
  History redos_;
  /// While the box has the keyboard, ImGui edits a copy of the text, which only on_frame can
  /// change.
  bool is_copy_stale_ = false;
  std::optional<std::pair<std::size_t, std::size_t>> wanted_selection_;
  bool wants_focus_ = false;
  int frames_to_scroll_ = 0;
};

/// Where a place begins in the text that it is of.
std::size_t byte_at(const std::string& text, Error::Place place);

}  // namespace boids::viewer::ui
