#pragma once

#include <span>
#include <string_view>

namespace boids::sim::formula {

struct Example {
  std::string_view title;
  std::string_view key;
  std::string_view text;
};

/// What editors offer to start from. A test holds them to the cookbook in docs/formulas.md.
std::span<const Example> examples();

}  // namespace boids::sim::formula
