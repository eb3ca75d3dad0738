#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/parameters/parameters.hpp"

namespace boids::sim {

/// What a key names.
struct Target {
  const Parameter* parameter = nullptr;
  std::optional<std::size_t> owner;  ///< The index of a species or a zone. None for a bare key.
};

Result<Target> resolve(const Settings& settings, const std::string& key);
/// Whether a key has the form species.NAME.KEY or zone.NAME.KEY.
bool names_an_owner(std::string_view key);

/// The key that names one species' or zone's value, or else the parameter's own.
std::string key_of(const Parameter& parameter, const Settings& settings, std::size_t owner);

/// Every parameter at its default, with one species named "boid".
Settings default_settings();

/// Appends a species with the values of `like` and a colour of its own.
Result<> append_species(Settings& settings, const std::string& name, Species like);

/// Applies the assignments in order. If any fails, the result is only its error.
Result<Settings> assigned(Settings settings, std::span<const Assignment> assignments);

/// Every key with its value. A bare key of zones, or one on which species differ, is left out, but
/// for `count`, which is their total.
std::vector<Assignment> list_settings(const Settings& settings);

/// The part of that list with one key, or with the keys that start with it and a dot.
Result<std::vector<Assignment>> find_settings(const Settings& settings, const std::string& key);

Result<std::size_t> find_species(const Settings& settings, std::string_view name);

/// Splits a total among the species, in proportion to their counts, or evenly if all are zero.
std::vector<std::uint32_t> shares(const Settings& settings, std::uint32_t total);

/// What these assignments do, for people: "noise to 0.2, count to 100".
std::string describe(std::span<const Assignment> assignments);

}  // namespace boids::sim
