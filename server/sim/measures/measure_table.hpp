#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {

/// A world, with the sums that several measures share.
struct MeasuredWorld {
  explicit MeasuredWorld(const World& measured);

  const World& world;
  Order order;
  std::vector<Order> species_orders;
  std::vector<ZoneCount> zones;
};

struct MeasureColumn;

/// One row of the table from which a status and every CSV file get their measures.
struct Measure {
  enum class Unit : std::uint8_t { count, ratio, length, speed };
  /// What it is worked out from. Tracks of animals may lack velocities, and always lack a run.
  enum class Source : std::uint8_t { positions, velocities, run };

  /// For what it gives a number.
  enum class Each : std::uint8_t { world, species, variable, zone, side };

  /// The name of its CSV column, and of its field in the protocol's Measures.
  std::string_view key;
  Unit unit;
  Source source;
  double (*value)(const MeasuredWorld& measured, const MeasureColumn& column);
  Each each = Each::world;
  bool on_request = false;        ///< It is costly, so it is left out unless it is asked for.
  std::string_view comes_with{};  ///< Asking for that one asks for this one too.
};

std::span<const Measure> measure_table();

/// The keys of the measures that are worked out only on request.
std::vector<std::string> costly_measures();

/// The usual measures and the requested ones, in the table's order.
using Measures = std::vector<const Measure*>;
Result<Measures> chosen_measures(std::span<const std::string> requested);

/// One number that a measure gives.
struct MeasureColumn {
  const Measure* measure;
  std::size_t index;      ///< Of its species or its zone, or its side's number.
  std::string name;       ///< KEY, or KEY_SUBJECT.
  std::string subject{};  ///< The name of its species, state variable or zone.

  /// Whether a run is summed up by its last value, and not by its mean.
  bool is_final() const { return measure->each == Measure::Each::side; }
  /// NaN if it has none, as where there are too few boids.
  double value(const MeasuredWorld& measured) const;
};

std::vector<MeasureColumn> columns_of(const Measures& measures, const Settings& settings,
                                      std::span<const std::string> variables = {});

}  // namespace boids::sim
