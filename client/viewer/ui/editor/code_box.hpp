#pragma once

#include <optional>
#include <string>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/result.hpp"

namespace boids::viewer::ui {

/// A box for several lines of text, which can mark a stretch of one. The caller may change the text
/// between frames, even while the box is typed in.
class CodeBox {
 public:
  /// True when Ctrl+Enter is pressed.
  bool show(std::string& text, Vec2 size, std::size_t max_bytes, std::optional<Error::Place> mark);

  /// Takes the keyboard, with the caret before this byte.
  void focus_at(std::size_t byte);
  std::size_t caret() const { return caret_; }

 private:
  static int on_frame(ImGuiInputTextCallbackData* box);

  const std::string* replacement_ = nullptr;  ///< Only within show().
  std::string shown_;
  std::size_t caret_ = 0;
  std::optional<std::size_t> wanted_caret_;
  bool wants_focus_ = false;
  bool has_caret_moved_ = false;
};

/// Where a place begins in the text that it is of.
std::size_t byte_at(const std::string& text, Error::Place place);

}  // namespace boids::viewer::ui
