// Each measure is declared here, once, and docs/models.md defines it. New rows go last, since this
// is the order of the CSV columns.

#include "server/sim/measures/measure_table.hpp"

#include <vector>

namespace boids::sim {

std::span<const Measure> measure_table() {
  using enum Measure::Type;
  static const std::vector<Measure> table{
      {"kills", integer, [](const auto& of, auto) { return static_cast<double>(of.world.kills); }},
      {"polarization", real, [](const auto& of, auto) { return of.order.polarization; }},
      {"milling", real, [](const auto& of, auto) { return of.order.milling; }},
      {"mean_speed", real, [](const auto& of, auto) { return of.order.mean_speed; }},
      {"nearest_distance", real,
       [](const auto& of, auto) { return mean_nearest_distance(of.world); }},
      {"flocks", integer, [](const auto& of, auto) -> double { return count_flocks(of.world); }},
      {"population", integer,
       [](const auto& of, auto species) {
         return static_cast<double>(of.world.flocks[species].size());
       },
       /*per_species=*/true},
  };
  return table;
}

}  // namespace boids::sim
