#pragma once

#include "common/core/rect.hpp"

namespace boids::viewer::ui {

/// Where the controls go, in points. Those that are hidden are empty.
struct Layout {
  /// The controls shrink if the window has fewer points than this.
  static constexpr Vec2 smallest{640, 480};

  Rect top{};
  Rect tools{};
  Rect panel{};
  Rect bottom{};
  Rect world{};
  Rect editor{};

  static Layout of(Vec2 size, bool controls, bool with_panel, bool with_tools) {
    if (!controls) return {.world = {{}, size}};
    const Rect world{{with_tools ? 64.0F : 0.0F, 38},
                     {size.x - (with_panel ? 336.0F : 0.0F), size.y - 32}};
    return {{{}, {size.x, world.min.y}},
            {{0, world.min.y}, {world.min.x, world.max.y}},
            {{world.max.x, world.min.y}, {size.x, world.max.y}},
            {{0, world.max.y}, size},
            world};
  }

  /// Takes the editor's room from the bottom of the world, and in a narrow window of the panel too.
  void add_editor() {
    const bool is_narrow = world.size().x < 700;
    editor = {{world.min.x, world.max.y - 276}, {is_narrow ? top.max.x : world.max.x, world.max.y}};
    world.max.y = editor.min.y;
    if (is_narrow) panel.max.y = editor.min.y;
  }
};

}  // namespace boids::viewer::ui
