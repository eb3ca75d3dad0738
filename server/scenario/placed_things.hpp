#pragma once

#include "server/scenario/scenario_file.hpp"
#include "server/scenario/toml_document.hpp"
#include "server/sim/edits/zones.hpp"

namespace boids::scenario {

/// What a [[place]] table says. Only for this folder.
struct Placed {
  sim::Thing thing;
  /// It can be fitted only once the world's size is known.
  std::optional<sim::Drawing> drawing{};
};

Result<Placed> read_thing(const toml::table& table, const Pictures& pictures);

/// Starts an error with the line of the table's key that it names, or else of the table.
Result<> at_its_field(const toml::table& table, const Result<>& result);

}  // namespace boids::scenario
