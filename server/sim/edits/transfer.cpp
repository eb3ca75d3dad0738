#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <span>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/assignments.hpp"

namespace boids::sim {
namespace {

constexpr float max_imported_speed = 10'000;

struct Location {
  std::uint32_t id;
  std::uint32_t place;
};

/// A radix sort, which is several times as fast as std::sort.
void sort_by_id(std::vector<Location>& locations, std::uint32_t id_limit) {
  constexpr unsigned digit_bits = 11;
  constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
  std::vector<Location> sorted(locations.size());
  for (unsigned shift = 0; shift < 32 && id_limit >> shift != 0; shift += digit_bits) {
    std::vector<std::uint32_t> next(digit_mask + 2);
    for (const Location& each : locations) ++next[((each.id >> shift) & digit_mask) + 1];
    for (std::size_t digit = 1; digit < next.size(); ++digit) next[digit] += next[digit - 1];
    for (const Location& each : locations) sorted[next[(each.id >> shift) & digit_mask]++] = each;
    locations.swap(sorted);
  }
}

/// A species is given by its name or its index; a blank is the first.
Result<std::size_t> species_of(const Settings& settings, std::span<const std::string> names,
                               std::size_t number) {
  if (names.empty() && number == 0) return std::size_t{0};
  if (number >= names.size())
    return Error{"species " + std::to_string(number) + " has no name", "species"};
  const std::string& name = names[number];
  const auto index = name.empty() ? 0 : parse_unsigned(name);
  if (index && *index < settings.species.size()) return static_cast<std::size_t>(*index);
  return find_species(settings, name);
}

/// The table's names, spelt as the world's are where they differ only in case.
std::vector<std::string> names_in(const Settings& settings, std::vector<std::string> names) {
  for (std::string& name : names) {
    for (const Species& species : settings.species) {
      if (case_folded(species.name) == case_folded(name)) name = species.name;
    }
  }
  return names;
}

Result<> import_row(const World& world, const BoidTable& table, std::span<const std::string> names,
                    std::uint32_t row, std::uint32_t id, std::vector<Flock>& flocks) {
  const Settings& settings = world.settings();
  const Space space = settings.space();
  const Point given{table.x[row], table.y[row],
                    table.has_depth() ? std::optional(table.z[row]) : std::nullopt};
  const Vec3 at = space.position_of(given);
  const Vec3 velocity = table.velocity(row);
  if (!space.contains(at, settings.overshoot())) {
    const bool is_z_inside = space.contains({0, 0, at.z});
    return Error{
        outside_text(space, given) + (is_z_inside ? "; set world.width and world.height" : ""),
        "boids"};
  }
  if (velocity.z != 0 && !space.has_depth())
    return Error{"vz is not 0, but the world is flat; leave out vz, or set world.depth", "boids"};
  if (!(length(velocity) <= max_imported_speed)) {
    return Error{"the velocity " + point_text(space.point_at(velocity)) +
                     " is faster than the limit of " + number_text(max_imported_speed),
                 "boids"};
  }
  const auto species = TRY(species_of(settings, names, table.species_of(row)));
  Flock& flock = flocks[species];
  flock.append(table, row, 1);
  flock.id.resize(flock.size());
  flock.id.back() = id;
  flock.z.resize(space.has_depth() ? flock.size() : 0);
  flock.vz.resize(flock.z.size());
  flock.set_position(flock.size() - 1, at);
  return Done{};
}

/// Where a boid is in a world, in one word: its index in its flock, above three bits of species.
std::uint32_t packed_place(std::size_t species, std::size_t index) {
  static_assert(max_boids < 1U << 29U && max_species == 8);
  return static_cast<std::uint32_t>(index << 3U | species);
}

/// Fills the table's public columns and its species from the boids at these packed places. It takes
/// one column at a time, so that the one being read at random stays in the cache.
void copy_boids(const World& world, std::span<const std::uint32_t> places, BoidTable& table) {
  for_each_public_column([&](auto column) {
    std::array<const float*, max_species> sources{};
    bool is_used = false;
    for (std::size_t species = 0; species < world.flocks.size(); ++species) {
      if (column.of(world.flocks[species]).empty()) continue;
      sources[species] = column.of(world.flocks[species]).data();
      is_used = true;
    }
    column.of(table).resize(is_used ? places.size() : 0);
    for (const std::uint32_t* place = places.data(); float& value : column.of(table)) {
      const float* const source = sources[*place & 7U];
      value = column.use == ColumnUse::required || source != nullptr ? source[*place >> 3U] : 0;
      ++place;
    }
  });
  table.species.resize(world.flocks.size() > 1 ? places.size() : 0);
  for (std::size_t i = 0; i < table.species.size(); ++i) table.species[i] = places[i] & 7U;
}

}  // namespace

BoidTable export_boids(const World& world) {
  BoidTable table;
  std::vector<Location> locations;
  locations.reserve(world.boid_count());
  for (std::uint32_t species = 0; species < world.flocks.size(); ++species) {
    table.species_names.push_back(world.settings().species[species].name);
    const std::vector<std::uint32_t>& ids = world.flocks[species].id;
    for (std::uint32_t i = 0; i < ids.size(); ++i)
      locations.push_back({ids[i], packed_place(species, i)});
  }
  sort_by_id(locations, world.next_boid_id);
  std::vector<std::uint32_t> places;
  places.reserve(locations.size());
  table.id.reserve(locations.size());
  for (const Location& each : std::exchange(locations, {})) {
    table.id.push_back(each.id);
    places.push_back(each.place);
  }
  copy_boids(world, places, table);
  return table;
}

Result<Change> import_boids(World& world, const BoidTable& table) {
  const bool keep_ids =
      !table.id.empty() && table.id.back() < std::numeric_limits<std::uint32_t>::max() &&
      std::ranges::adjacent_find(table.id, std::greater_equal{}) == table.id.end();
  std::vector<Flock> flocks(world.flocks.size());
  const std::vector<std::string> names = names_in(world.settings(), table.species_names);
  for (std::uint32_t row = 0; row < table.size(); ++row) {
    if (auto done = import_row(world, table, names, row, keep_ids ? table.id[row] : row, flocks);
        !done) {
      Error error = done.error();
      error.row = row;
      return error;
    }
  }
  world.flocks = std::move(flocks);
  for (Predator& predator : world.predators) predator.target.reset();
  Change change{.rewrites_boids = true};
  for (std::size_t i = 0; i < world.flocks.size(); ++i)
    change += set_count(world, i, world.flocks[i].size());
  world.next_boid_id = keep_ids ? table.id.back() + 1 : static_cast<std::uint32_t>(table.size());
  ++world.epoch;
  settle(world);
  return change;
}

}  // namespace boids::sim
