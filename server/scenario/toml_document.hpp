#pragma once

#include <optional>
#include <string>
#include <vector>

#include <toml++/toml.h>

#include "common/core/result.hpp"
#include "server/sim/settings/value.hpp"

namespace boids::scenario {

/// From UTF-8. An error starts with LABEL:LINE. Only for this folder.
Result<toml::table> parse_toml(const std::string& text, const std::string& label);

/// Tables within tables are followed until their joined key is this long.
inline constexpr std::size_t max_key_bytes = 200;

struct Entry {
  std::string key;
  const toml::node* node;
};

/// A table's entries in the order that they were written.
std::vector<Entry> entries_of(const toml::table& table);

/// None unless it is a number, true, false or text.
std::optional<sim::Value> value_of(const toml::node& node);
Result<sim::Assignment> assignment_of(const std::string& key, const toml::node& node);

}  // namespace boids::scenario
