#pragma once

#include <span>
#include <string>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// docs/models.md defines them. With too few boids these functions give 0, and a MeasureColumn
/// gives no value.
struct Order {
  double polarization = 0;
  double milling = 0;
  double mean_speed = 0;
};

Order measure_order(const World& world);
/// Of one species, round its own centre.
Order measure_order(const World& world, std::size_t species);

/// The mean distance from a boid to the nearest other, of any species.
double mean_nearest_distance(const World& world);

/// Groups of touching, occupied grid cells that hold at least 2% of the boids.
std::uint32_t count_flocks(const World& world);

inline float measuring_radius(const Settings& settings) {
  return settings.measure_radius > 0 ? settings.measure_radius
                                     : settings.species[0].alignment_radius;
}

/// The mean number of other boids within the measuring radius.
double mean_neighbours(const World& world);

/// The groups that are joined by steps shorter than the measuring radius. A lone boid is one.
std::size_t count_clusters(const World& world);

inline constexpr std::size_t max_correlated = 20'000;

/// The distance at which the correlation of the velocities' fluctuations crosses zero. Of more than
/// max_correlated boids, it is that of a sample of so many.
double correlation_length(const World& world);

struct VariableValue {
  std::string name;
  double value = 0;
};

/// The mean of all values, to the same last digit in any order. No column may be empty.
double mean_in_any_order(std::span<const PaddedColumn* const> columns);

/// The mean of a state variable, over the species that declare it. NaN if those have no boids.
double mean_of(const World& world, std::string_view variable);
std::vector<VariableValue> variable_means(const World& world);

struct ZoneCount {
  std::uint32_t id = 0;
  std::string name;
  std::uint32_t inside = 0;
  std::uint64_t entered = 0;
};

/// In the order of Settings::zones.
std::vector<ZoneCount> zone_counts(const World& world);
/// A boid that is in several of the zones counts once.
std::uint32_t boids_inside(const World& world, std::span<const Thing* const> zones);

/// The mean position of the boids. On a wrapped axis it is the circular mean.
Vec3 flock_centre(const World& world);

/// 16 hexadecimal digits that change with any bit of anything that moves, but not with the order
/// of boids in memory.
std::string state_hash(const World& world);

}  // namespace boids::sim
