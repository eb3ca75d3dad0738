#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"

namespace boids::scenario {

struct FlatEntry {
  std::string key;    ///< With the tables that it is in, joined by dots.
  std::string value;  ///< As it would be typed after a flag.
  std::size_t line = 0;
  bool in_list = false;   ///< Each element of a list is an entry.
  bool is_empty = false;  ///< A table or a list with nothing in it, and so no value.
};

/// Any TOML file's values, in the order written. Errors start with LABEL:LINE.
Result<std::vector<FlatEntry>> read_flat_toml(std::string_view content, const std::string& label);

}  // namespace boids::scenario
