#pragma once

#include <string>
#include <variant>

namespace boids::sim {

/// A parameter's value outside the simulation. Text is read as whatever type is needed.
using Value = std::variant<double, bool, std::string>;

/// A bare key stands for all species, and `species.NAME.KEY` for one.
struct Assignment {
  std::string key;
  Value value;

  friend bool operator==(const Assignment&, const Assignment&) = default;
};

}  // namespace boids::sim
