// Each measure is declared here, once, and docs/models.md defines it. New rows go last, since this
// is the order of the CSV columns.

#include "server/sim/measures/measure_table.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/text.hpp"
#include "server/sim/measures/standings.hpp"

namespace boids::sim {

MeasuredWorld::MeasuredWorld(const World& measured)
    : world(measured), order(measure_order(world)), zones(zone_counts(world)) {
  for (std::size_t i = 0; i < world.flocks.size(); ++i)
    species_orders.push_back(world.flocks.size() == 1 ? order : measure_order(world, i));
}

std::span<const Measure> measure_table() {
  using enum Measure::Unit;
  using enum Measure::Source;
  static const std::vector<Measure> table{
      {"kills", count, run,
       [](const auto& of, const auto&) { return static_cast<double>(of.world.kills); }},
      {"polarization", ratio, velocities,
       [](const auto& of, const auto&) { return of.order.polarization; }},
      {"milling", ratio, velocities, [](const auto& of, const auto&) { return of.order.milling; }},
      {"mean_speed", speed, velocities,
       [](const auto& of, const auto&) { return of.order.mean_speed; }},
      {"nearest_distance", length, positions,
       [](const auto& of, const auto&) { return mean_nearest_distance(of.world); }},
      {"flocks", count, positions,
       [](const auto& of, const auto&) -> double { return count_flocks(of.world); }},
      {"population", count, positions,
       [](const auto& of, const auto& column) {
         return static_cast<double>(of.world.flocks[column.index].size());
       },
       Measure::Each::species},
      {"species_polarization", ratio, velocities,
       [](const auto& of, const auto& column) {
         return of.species_orders[column.index].polarization;
       },
       Measure::Each::species},
      {"species_milling", ratio, velocities,
       [](const auto& of, const auto& column) { return of.species_orders[column.index].milling; },
       Measure::Each::species},
      {"neighbours", ratio, positions,
       [](const auto& of, const auto&) { return mean_neighbours(of.world); }, Measure::Each::world,
       /*on_request=*/true},
      {"correlation_length", length, velocities,
       [](const auto& of, const auto&) { return correlation_length(of.world); },
       Measure::Each::world, /*on_request=*/true},
      {"correlation_sample", count, velocities,
       [](const auto& of, const auto&) -> double {
         return of.world.boid_count() > max_correlated ? double{max_correlated} : NAN;
       },
       Measure::Each::world, /*on_request=*/true, /*comes_with=*/"correlation_length"},
      {"mean", ratio, run,
       [](const auto& of, const auto& column) { return mean_of(of.world, column.subject); },
       Measure::Each::variable},
      {"in", count, run,
       [](const auto& of, const auto& column) -> double { return of.zones[column.index].inside; },
       Measure::Each::zone},
      {"entered", count, run,
       [](const auto& of, const auto& column) {
         return static_cast<double>(of.zones[column.index].entered);
       },
       Measure::Each::zone},
      {"score", ratio, run,
       [](const auto& of, const auto& column) {
         return score_of_side(of.world, static_cast<std::uint32_t>(column.index));
       },
       Measure::Each::side},
      {"won", ratio, run,
       [](const auto& of, const auto& column) {
         return share_of_win(of.world, static_cast<std::uint32_t>(column.index));
       },
       Measure::Each::side},
      {"clusters", count, positions,
       [](const auto& of, const auto&) { return static_cast<double>(count_clusters(of.world)); },
       Measure::Each::world, /*on_request=*/true},
  };
  return table;
}

double MeasureColumn::value(const MeasuredWorld& measured) const {
  const World& world = measured.world;
  const std::size_t boids =
      measure->each == Measure::Each::species ? world.flocks[index].size() : world.boid_count();
  const bool has_enough = measure->unit == Measure::Unit::count || is_final() ||
                          boids >= (measure->unit == Measure::Unit::length ? 2 : 1);
  return has_enough ? measure->value(measured, *this) : NAN;
}

std::vector<std::string> costly_measures() {
  std::vector<std::string> keys;
  for (const Measure& measure : measure_table()) {
    if (measure.on_request && measure.comes_with.empty()) keys.emplace_back(measure.key);
  }
  return keys;
}

Result<Measures> chosen_measures(std::span<const std::string> requested) {
  for (const std::string& key : requested) {
    if (std::ranges::count(measure_table(), key, &Measure::key) > 0) continue;
    return Error{"there is no measure " + in_quotes(key) + "; those that can be added are " +
                     joined(costly_measures()),
                 "measures", Error::Code::not_found};
  }
  Measures chosen;
  for (const Measure& measure : measure_table()) {
    const std::string_view name = measure.comes_with.empty() ? measure.key : measure.comes_with;
    if (!measure.on_request || std::ranges::count(requested, name) > 0) chosen.push_back(&measure);
  }
  return chosen;
}

std::vector<MeasureColumn> columns_of(const Measures& measures, const Settings& settings,
                                      std::span<const std::string> variables) {
  std::vector<MeasureColumn> columns;
  for (const Measure* const measure : measures) {
    const std::string key(measure->key);
    const auto add = [&](std::size_t index, const std::string& subject) {
      columns.push_back({measure, index, std::string(key).append("_").append(subject), subject});
    };
    if (measure->each == Measure::Each::world) columns.push_back({measure, 0, key});
    for (std::size_t i = 0; measure->each == Measure::Each::species && i < settings.species.size();
         ++i)
      add(i, settings.species[i].name);
    for (std::size_t i = 0; measure->each == Measure::Each::variable && i < variables.size(); ++i)
      add(0, variables[i]);
    for (std::size_t i = 0; measure->each == Measure::Each::zone && i < settings.zones.size(); ++i)
      add(i, settings.zones[i].name);
    for (std::size_t i = 1; measure->each == Measure::Each::side && i <= measured_sides(settings);
         ++i)
      add(i, std::to_string(i));
  }
  return columns;
}

}  // namespace boids::sim
