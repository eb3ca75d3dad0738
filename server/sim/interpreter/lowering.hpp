#pragma once

#include <array>

#include "server/sim/formula/parser.hpp"
#include "server/sim/interpreter/graph.hpp"

namespace boids::sim::formula {

/// A vector's x, y and z. A number is the same step three times.
using Axes = std::array<Graph::Id, 3>;

/// Adds the steps of a tree that has a result. `output` indexes `outputs`.
Axes lower(const Tree& tree, std::uint32_t output, bool has_depth, Graph& graph);

}  // namespace boids::sim::formula
