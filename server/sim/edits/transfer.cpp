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
#include "server/sim/terrain/obstacles.hpp"
#include "server/sim/world/id_rows.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim {
namespace {

constexpr float max_imported_speed = 10'000;

struct Location {
  std::uint32_t id;
  std::uint32_t place;
};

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

Result<> check_position(const Settings& settings, const Point& given) {
  const Space space = settings.space();
  const Vec3 at = space.position_of(given);
  if (space.contains(at, settings.overshoot())) return Done{};
  const bool is_z_inside = space.contains({0, 0, at.z});
  return Error{
      outside_text(space, given) + (is_z_inside ? "; set world.width and world.height" : ""),
      "boids"};
}

bool is_allowed(const Space& space, Vec3 velocity) {
  return (velocity.z == 0 || space.has_depth()) && length(velocity) <= max_imported_speed;
}

Result<> check_velocity(const Space& space, Vec3 velocity) {
  if (is_allowed(space, velocity)) return Done{};
  if (velocity.z != 0 && !space.has_depth())
    return Error{"vz is not 0, but the world is flat; leave out vz, or set world.depth", "boids"};
  return Error{"the velocity " + point_text(space.point_at(velocity)) +
                   " is faster than the limit of " + number_text(max_imported_speed),
               "boids"};
}

Point point_of(const BoidColumns& boids, std::size_t row) {
  return {boids.x[row], boids.y[row],
          boids.has_depth() ? std::optional(boids.z[row]) : std::nullopt};
}

/// Adds a row to a flock of this space, which may have heights where the row has none, or lack
/// them.
void copy_row(const Space& space, const BoidColumns& from, std::size_t row, std::uint32_t id,
              Flock& flock) {
  flock.append(from, row, 1);
  flock.id.resize(flock.size());
  flock.id.back() = id;
  flock.z.resize(space.has_depth() ? flock.size() : 0);
  flock.vz.resize(flock.z.size());
  flock.set_position(flock.size() - 1, space.position_of(point_of(from, row)));
}

Error at_row(Error error, std::size_t row) {
  error.row = static_cast<std::uint32_t>(row);
  return error;
}

Result<> check_variables(const World& world, const BoidColumns& boids) {
  const std::vector<std::string> known = variables_in(world);
  for (const Variable& each : boids.variables) {
    if (std::ranges::count(known, each.name) == 0) {
      return Error{
          "unknown state variable " + in_quotes(each.name) + "; " +
              (known.empty() ? "declare it in formula.start" : "this world has " + joined(known)),
          "variables", Error::Code::not_found};
    }
    const auto bad =
        std::ranges::find_if(each.values, [](float value) { return std::isinf(value); });
    if (bad != each.values.end())
      return at_row({each.name + " must be a finite number", "variables"},
                    static_cast<std::size_t>(bad - each.values.begin()));
  }
  return Done{};
}

/// Checks each of the table's boids, and gives the index of its species.
Result<std::vector<std::uint8_t>> checked_species(const Settings& settings,
                                                  const BoidTable& table) {
  const Space space = settings.space();
  const Vec2 overshoot = settings.overshoot();
  const std::vector<std::string> names = names_in(settings, table.species_names);
  std::array<std::optional<std::uint8_t>, 256> known{};  // By the table's number for it.
  const auto check = [&](std::size_t row) -> Result<> {
    TRY(check_position(settings, point_of(table, row)));
    TRY(check_velocity(space, table.velocity(row)));
    const std::uint8_t number = table.species_of(row);
    if (!known[number])
      known[number] = static_cast<std::uint8_t>(TRY(species_of(settings, names, number)));
    return Done{};
  };
  std::vector<std::uint8_t> species(table.size());
  for (std::size_t row = 0; row < species.size(); ++row) {
    const std::optional<std::uint8_t>& index = known[table.species_of(row)];
    if (!index || !space.contains(table.position(row), overshoot) ||
        !is_allowed(space, table.velocity(row))) {
      if (const auto done = check(row); !done) return at_row(done.error(), row);
    }
    species[row] = index.value_or(0);
  }
  return species;
}

/// The table's boids by species, with their own ids or else the numbers of their rows. A species
/// that has all of them takes the columns of a table that is not const.
template <class Table>
Result<std::vector<Flock>> flocks_of(const World& world, Table& table, bool keep_ids) {
  const Space space = world.settings().space();
  TRY(check_variables(world, table));
  const auto species = TRY(checked_species(world.settings(), table));
  std::vector<Flock> flocks(world.settings().species.size());
  for (std::size_t index = 0; index < flocks.size(); ++index) {
    const auto count =
        static_cast<std::size_t>(std::ranges::count(species, static_cast<std::uint8_t>(index)));
    if (count == 0) continue;
    const bool has_all = count == species.size();
    std::vector<std::uint32_t> rows(has_all && keep_ids ? 0 : count);
    for (std::uint32_t row = 0, found = 0; found < rows.size(); ++row) {
      rows[found] = row;
      found += species[row] == index ? 1U : 0U;
    }
    const auto gather = [&](auto& from, auto& to) {
      if (from.empty() || has_all) {
        to = std::move(from);
        return;
      }
      to.resize(count);
      std::ranges::transform(rows, to.begin(), [&](std::uint32_t row) { return from[row]; });
    };
    Flock& flock = flocks[index];
    for_each_column([&](auto column) { gather(column.of(table), column.of(flock)); });
    for (auto& each : table.variables)
      gather(each.values, flock.variables.emplace_back(Variable{each.name}).values);
    if (!keep_ids) flock.id = std::move(rows);
    flock.z.resize(space.has_depth() ? count : 0, space.centre().z);
    flock.vz.resize(flock.z.size());
    note_births(flock, count, world.tick);
  }
  return flocks;
}

/// Whether settling would leave every boid where it is, given that all are in the world.
bool are_settled(const World& world) {
  const Vec3 lap = world.settings().space().lap(HUGE_VALF);
  const auto is_within = [](const PaddedColumn& values, float side) {
    const float least = std::isinf(side) ? -side : 0;
    return std::ranges::count_if(values, [=](float it) { return it < least || it >= side; }) == 0;
  };
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    const Flock& flock = world.flocks[i];
    if (!obstacles_of(world, i)->empty() || !is_within(flock.x, lap.x) ||
        !is_within(flock.y, lap.y) || !is_within(flock.z, lap.z))
      return false;
  }
  return true;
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
  for (const std::string& name : variables_in(world)) {
    const VariableValues values(world, name);
    std::ranges::transform(places, table.variable(name).begin(),
                           [&](std::uint32_t place) { return values(place & 7U, place >> 3U); });
  }
  table.species.resize(world.flocks.size() > 1 ? places.size() : 0);
  for (std::size_t i = 0; i < table.species.size(); ++i) table.species[i] = places[i] & 7U;
}

/// Of all the living boids, in id order.
std::vector<Location> locations_in(const World& world) {
  std::vector<Location> locations(world.boid_count());
  const IdRows id_rows(world);
  for (std::uint32_t species = 0; species < world.flocks.size(); ++species) {
    const std::vector<std::uint32_t>& ids = world.flocks[species].id;
    const std::span<const std::uint32_t> rows = id_rows.of(species);
    for (std::uint32_t i = 0; i < ids.size(); ++i)
      locations[rows[i]] = {ids[i], packed_place(species, i)};
  }
  return locations;
}

/// The boids that an edit names, each at most once.
class NamedBoids {
 public:
  explicit NamedBoids(const World& world) : locations_(locations_in(world)) {
    for (const Flock& flock : world.flocks) is_named_.emplace_back(flock.size());
  }

  /// Gives the boid's species, and its index in that flock.
  Result<std::pair<std::size_t, std::size_t>> add(std::uint32_t id, const char* field) {
    const auto found = std::ranges::lower_bound(locations_, id, {}, &Location::id);
    if (found == locations_.end() || found->id != id)
      return Error{"no living boid has the id " + std::to_string(id), field,
                   Error::Code::not_found};
    const std::size_t species = found->place & 7U;
    const std::size_t index = found->place >> 3U;
    if (has(species, index)) return Error{"boid " + std::to_string(id) + " is named twice", field};
    is_named_[species][index] = true;
    return std::pair(species, index);
  }
  bool has(std::size_t species, std::size_t index) const { return is_named_[species][index]; }

 private:
  std::vector<Location> locations_;
  std::vector<std::vector<bool>> is_named_;
};

/// Copies of the boids that are to change, with their new values, by their new species.
Result<std::vector<Flock>> changed_boids(const World& world, const BoidTable& changed,
                                         NamedBoids& named) {
  const Settings& settings = world.settings();
  const std::vector<std::string> names = names_in(settings, changed.species_names);
  TRY(check_variables(world, changed));
  std::vector<Flock> flocks(world.flocks.size());
  Flock boid;
  const auto take = [&](std::size_t row) -> Result<> {
    auto [species, index] = TRY(named.add(changed.id[row], "changed"));
    boid.resize(0);
    boid.append(world.flocks[species], index, 1);
    for_each_public_column([&](auto column) {
      if (!column.of(changed).empty()) column.of(boid).assign(1, column.of(changed)[row]);
    });
    for (const Variable& each : changed.variables) {
      float& value = boid.variable(each.name)[0];
      if (std::exchange(value, each.values[row]) != each.values[row] && has_large_ids(world))
        boid.variable(rest_of(each.name))[0] = 0;
    }
    if (!changed.x.empty() || !changed.y.empty() || !changed.z.empty())
      TRY(check_position(settings, point_of(boid, 0)));
    TRY(check_velocity(settings.space(), boid.velocity(0)));
    if (!changed.species.empty()) species = TRY(species_of(settings, names, changed.species[row]));
    copy_row(settings.space(), boid, 0, changed.id[row], flocks[species]);
    return Done{};
  };
  for (std::size_t row = 0; row < changed.id.size(); ++row) {
    if (const auto done = take(row); !done) return at_row(done.error(), row);
  }
  return flocks;
}

template <class Table>
Result<Change> replace_boids(World& world, Table& table, bool keep_counts) {
  const bool keep_ids =
      !table.id.empty() && table.id.back() < std::numeric_limits<std::uint32_t>::max() &&
      std::ranges::adjacent_find(table.id, std::greater_equal{}) == table.id.end();
  const auto next_id = keep_ids ? table.id.back() + 1 : static_cast<std::uint32_t>(table.size());
  world.flocks = TRY(flocks_of(world, table, keep_ids));
  for (Predator& predator : world.predators) predator.target.reset();
  Change change{.rewrites_boids = true};
  for (std::size_t i = 0; i < world.flocks.size() && !keep_counts; ++i)
    change += set_count(world, i, world.flocks[i].size());
  world.next_boid_id = next_id;
  ++world.epoch;
  are_settled(world) ? settle(world, Change()) : settle(world);
  return change;
}

}  // namespace

BoidTable export_boids(const World& world) {
  BoidTable table;
  for (const Species& species : world.settings().species)
    table.species_names.push_back(species.name);
  std::vector<Location> locations = locations_in(world);
  std::vector<std::uint32_t> places(locations.size());
  table.id.resize(locations.size());
  std::ranges::transform(locations, table.id.begin(), &Location::id);
  std::ranges::transform(std::exchange(locations, {}), places.begin(), &Location::place);
  copy_boids(world, places, table);
  return table;
}

Result<Change> import_boids(World& world, const BoidTable& table, bool keep_counts) {
  return replace_boids(world, table, keep_counts);
}

Result<Change> import_boids(World& world, BoidTable&& table, bool keep_counts) {
  return replace_boids(world, table, keep_counts);
}

Result<Change> edit_boids(World& world, const BoidEdit& edit) {
  NamedBoids named(world);
  auto changed = TRY(changed_boids(world, edit.changed, named));
  for (const std::uint32_t id : edit.removed) TRY(named.add(id, "removed"));
  auto added = TRY(flocks_of(world, edit.added, false));
  const std::size_t kept =
      edit.removes_others ? edit.changed.id.size() : world.boid_count() - edit.removed.size();
  if (kept + edit.added.size() > max_boids)
    return Error::over_limit("a world holds at most " + counted(max_boids, "boid"));

  Change change{.keeps_counts = true};
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    change += remove_boids(
        world, i, [&](std::size_t index) { return edit.removes_others || named.has(i, index); });
    change += append_boids(world, i, std::move(changed[i]));
  }
  change.rewrites_boids = make_room_for_ids(world, edit.added.size());
  for (std::size_t i = 0; i < world.flocks.size(); ++i) {
    for (std::uint32_t& id : added[i].id) id += world.next_boid_id;
    change += append_boids(world, i, std::move(added[i]));
  }
  world.next_boid_id += static_cast<std::uint32_t>(edit.added.size());
  settle(world, change);
  return change;
}

}  // namespace boids::sim
