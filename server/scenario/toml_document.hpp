#pragma once

#include <string>

#include <toml++/toml.h>

#include "common/core/result.hpp"

namespace boids::scenario {

/// From UTF-8. An error starts with LABEL:LINE. Only for this folder.
Result<toml::table> parse_toml(const std::string& text, const std::string& label);

}  // namespace boids::scenario
