#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::scenario {

/// The newest version of the file format. A file that names none is of version 1.
inline constexpr std::int64_t format_version = 1;

/// The content of the pictures that a scenario names.
using Pictures = std::map<std::string, std::string>;

/// Reads TOML as docs/files.md describes it. `label` is the file's name: it starts each error, as
/// LABEL:LINE, and its stem names the scenario. No file is opened. `warnings` gets what is
/// odd about a file that loads all the same, in the same form.
Result<sim::Scenario> parse_scenario(std::string_view content, const std::string& label,
                                     std::vector<std::string>* warnings = nullptr,
                                     const Pictures& pictures = {});

/// Whether a table of this name can hold parameters, as cohesion and species.swift.flee can.
bool is_parameter_table(std::string_view key);

/// What becomes of a lightbulb whose place nobody chose.
enum class Scattered : std::uint8_t {
  where_seen,      ///< For a world that has started, in which the user sees it somewhere.
  as_before_start  ///< The seed will draw its place.
};

/// A scenario file that lists every value, so it means the same even if a default changes.
std::string to_toml(const sim::Scenario& scenario, Scattered scattered = Scattered::where_seen);

}  // namespace boids::scenario
