#pragma once

#include <span>
#include <string_view>

#include "server/sim/measures/measures.hpp"

namespace boids::sim {

/// A world, with the sums that several measures share.
struct MeasuredWorld {
  const World& world;
  Order order = measure_order(world);
};

/// One row of the table from which a status and `simulate --measures` get their measures.
struct Measure {
  enum class Type : std::uint8_t { real, integer };

  /// The name of its CSV column, and of its field in the protocol's Measures.
  std::string_view key;
  Type type;
  /// `species` matters only for a measure that is per species.
  double (*value)(const MeasuredWorld& measured, std::size_t species);
  bool per_species = false;
};

std::span<const Measure> measure_table();

}  // namespace boids::sim
