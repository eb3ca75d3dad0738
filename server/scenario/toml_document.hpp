#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <toml++/toml.h>

#include "common/core/result.hpp"
#include "server/sim/settings/settings.hpp"

namespace boids::scenario {

/// From UTF-8. An error starts with LABEL:LINE. Only for this folder.
Result<toml::table> parse_toml(const std::string& text, const std::string& label);

/// Starts an error with the LABEL:LINE of the node.
Error at(const toml::node& node, const Error& error);
template <class T>
Result<T> at(const toml::node& node, Result<T> result) {
  if (!result) return at(node, result.error());
  return result;
}

struct KeyedNode {
  std::string key;
  const toml::node* node;
};

/// In the order that they were written.
std::vector<KeyedNode> members_of(const toml::table& table);
/// The values and empty tables in and under a node, in that order, with their keys joined by dots.
std::vector<KeyedNode> leaves_of(const std::string& key, const toml::node& node);
bool is_empty_table(const toml::node& node);

/// -1 unless it is a whole number.
std::int64_t whole_number_of(const toml::node& node);
/// None unless it is a number, true, false or text.
std::optional<sim::Value> value_of(const toml::node& node);

/// The nodes that have given each key its value.
using GivenKeys = std::map<std::string, const toml::node*>;
/// Adds the key to `given`, and refuses one that is there already.
Result<sim::Assignment> read_assignment(const KeyedNode& leaf, GivenKeys& given);

}  // namespace boids::scenario
