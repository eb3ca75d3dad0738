#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::scenario {

/// The newest version of the file format. A file that names none is of version 1.
inline constexpr std::int64_t format_version = 1;

/// Reads TOML as docs/files.md describes it. `label` is the file's name: it starts each error, as
/// LABEL:LINE, and its stem names the scenario. No file is opened.
Result<sim::Scenario> parse_scenario(std::string_view content, const std::string& label);

}  // namespace boids::scenario
