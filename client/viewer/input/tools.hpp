#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/core/thing_kinds.hpp"

namespace boids::viewer {

enum class Tool : std::uint8_t {
  spawn,
  erase,
  predator,
  lightbulb,
  circle,
  wall,
  move,
  scare,
  lure,
  pilot,
  inspect
};

struct ToolInfo {
  Tool tool;
  char key;
  const char* name;
  const char* hint;
  std::optional<ThingKind> places{};
};

/// In the order of the enumeration, and of the toolbar.
inline constexpr auto tools = std::to_array<ToolInfo>({
    {Tool::spawn, 'B', "Spawn", "Click or drag to add boids."},
    {Tool::erase, 'E', "Erase", "Drag over boids and placed things to remove them."},
    {Tool::predator, 'P', "Predator", "Click to release a predator. Right-click one to remove it.",
     ThingKind::predator},
    {Tool::lightbulb, 'L', "Light", "Click to place a lightbulb, which draws boids in.",
     ThingKind::lightbulb},
    {Tool::circle, 'C', "Circle", "Click to place a round obstacle, or drag to choose its size.",
     ThingKind::circle},
    {Tool::wall, 'W', "Wall", "Drag from one end of the wall to the other.", ThingKind::wall},
    {Tool::move, 'V', "Move", "Drag a placed thing to move it, or the sky to look around."},
    {Tool::scare, 'S', "Scare", "Move your pointer through the flock, and the boids flee it."},
    {Tool::lure, 'U', "Lure", "Move your pointer near the flock, and the boids come to it."},
    {Tool::pilot, 'G', "Pilot",
     "Click to take a leader, which chases your pointer. Click to let go."},
    {Tool::inspect, 'I', "Inspect",
     "Click a boid to follow it and see what it senses. N picks any."},
});

inline const ToolInfo& info(Tool tool) { return tools[static_cast<std::size_t>(tool)]; }

}  // namespace boids::viewer
