#pragma once

#include <functional>

#include "common/core/rect.hpp"

namespace boids::viewer::ui {

/// A small pane that floats over the world, and is as tall as its content.
class Card {
 public:
  /// Of the content as it last was.
  float height() const { return height_; }
  /// Returns the area that it covers.
  Rect show(const char* id, Vec2 corner, float width, const std::function<void()>& content);

 private:
  float height_ = 60;
};

}  // namespace boids::viewer::ui
