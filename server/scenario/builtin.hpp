#pragma once

#include <span>
#include <string_view>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::scenario {

inline constexpr std::string_view default_scenario = "murmuration";

struct Builtin {
  std::string_view name;
  std::string_view title;
  std::string_view group;
  std::string_view toml;
};

std::span<const Builtin> builtins();

/// The error suggests the nearest name, or lists them all.
Result<Builtin> find_builtin(std::string_view name);
Result<sim::Scenario> load_builtin(std::string_view name);

}  // namespace boids::scenario
