#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "boids/v1/world.pb.h"

namespace boids::viewer {

/// In the order of client/shared.json, and of the toolbar.
enum class Tool : std::uint8_t {
  spawn,
  erase,
  predator,
  lightbulb,
  circle,
  wall,
  zone,
  move,
  scare,
  lure,
  pilot,
  inspect
};

struct ToolInfo {
  Tool tool;
  char key;
  std::string name;
  std::string hint;
  std::string needs;  ///< The right to use it: "edits", "play", or empty for none.
  std::optional<v1::Thing::Kind> places{};
};

const std::vector<ToolInfo>& tools();
inline const ToolInfo& info(Tool tool) { return tools()[static_cast<std::size_t>(tool)]; }

}  // namespace boids::viewer
