// Each parameter is declared here, once. Keys are a public interface: add them, never rename them.
#include <initializer_list>

#include "common/core/boid_table.hpp"
#include "server/sim/parameters.hpp"

namespace boids::sim {
namespace {

using Range = Parameter::Range;
using Table = std::vector<Parameter>;

constexpr Range no_range{};
constexpr Range world_size{1, max_world_size, 10'000};
constexpr Range distance{0, max_world_size, 400};
constexpr Range weight{0, 100, 5};
constexpr Range speed{0, 1000, 12};
constexpr Range force{0, 100, 2};
constexpr Range things{0, max_things_of_a_kind, 50};
constexpr double full_turn = 6.2832;  // Rounded up, so that every spelling of 2 pi is in range.

void add(Table& table, const char* group, std::initializer_list<Parameter> rows) {
  for (const Parameter& row : rows) table.emplace_back(row).group = group;
}

// clang-format off
// A row: key, field, default, range, unit, help, choices.

void add_flocking(Table& table) {
  add(table, "Rules", {
    {"separation.weight", &Species::separation_weight, 1.5, weight, "",
     "How hard a boid steers away from close neighbours."},
    {"separation.radius", &Species::separation_radius, 25.0, distance, "units",
     "Neighbours nearer than this are too close."},
    {"alignment.weight", &Species::alignment_weight, 1.0, weight, "",
     "How hard a boid matches its neighbours' heading."},
    {"alignment.radius", &Species::alignment_radius, 50.0, distance, "units",
     "How far a boid looks for headings to match."},
    {"cohesion.weight", &Species::cohesion_weight, 1.0, weight, "",
     "How hard a boid steers toward its neighbours."},
    {"cohesion.radius", &Species::cohesion_radius, 50.0, distance, "units",
     "How far a boid looks for company."},
    {"flee.strength", &Species::flee_strength, 0.4, force, "units/tick²",
     "The push away from the nearest predator, the same at any distance."},
    {"flee.radius", &Species::flee_radius, 100.0, distance, "units",
     "A boid flees from a predator nearer than this."},
  });
  add(table, "Boids", {
    {"count", &Species::count, 500.0, {0, max_boids, 20'000}, "boids",
     "How many boids a world starts with. Setting it adds or removes boids at once. The bare key is "
     "the total of all species."},
    {"model", &Species::model, "steering", no_range, "",
     "How a boid turns what it sees into motion.", {"steering"}},
    {"max_speed", &Species::max_speed, 2.0, speed, "units/tick",
     "The top speed."},
    {"max_force", &Species::max_force, 0.28, force, "units/tick²",
     "The cap on each rule's force, before its weight. Lower gives wider turns."},
    {"noise", &Species::noise, 0.0, {0, full_turn, full_turn}, "radians",
     "Each tick turns each heading by a random angle of up to half this, either way."},
    {"colour", &Species::colour, "#56b4e9", no_range, "",
     "The colour of the species."},
    {"boid.radius", &Settings::boid_radius, 4.0, {0.001, 1000, 20}, "units",
     "The size of a boid's body."},
  });
}

void add_hunting(Table& table) {
  add(table, "Predators", {
    {"predator.count", &Settings::predator_count, 0.0, things, "predators",
     "How many predators a world starts with. Setting it adds or removes them at once."},
    {"predator.strategy", &Settings::predator_strategy, "nearest", no_range, "",
     "nearest chases the nearest boid.", {"nearest"}},
    {"predator.speed", &Settings::predator_speed, 3.0, speed, "units/tick",
     "A predator's top speed."},
    {"predator.force", &Settings::predator_force, 0.08, force, "units/tick²",
     "How hard a predator can turn. Lower makes it overshoot and sweep round."},
  });
}

void add_world(Table& table) {
  add(table, "World", {
    {"world.width", &Settings::width, 1600.0, world_size, "units",
     "The world reaches from x = 0 to this."},
    {"world.height", &Settings::height, 900.0, world_size, "units",
     "The world reaches from y = 0, at the top, down to this."},
    {"world.edges", &Settings::edges, "wrap", no_range, "",
     "wrap joins opposite edges; margin pushes boids back in.", {"wrap", "margin"}},
    {"margin.width", &Settings::margin_width, 100.0, {0.01, max_world_size, 500}, "units",
     "How far inside the edge the push begins. A boid can overshoot the edge by as much."},
    {"margin.push", &Settings::margin_push, 0.3, force, "units/tick²",
     "The inward push at the edge. It grows evenly from nothing where the margin begins."},
    {"spawn.radius", &Settings::spawn_radius, 0.0, distance, "units",
     "Boids start within this distance of the centre; 0 means everywhere."},
  });
}

// clang-format on

}  // namespace

std::span<const Parameter> parameters() {
  static const Table table = [] {
    Table rows;
    add_flocking(rows);
    add_hunting(rows);
    add_world(rows);
    return rows;
  }();
  return table;
}

}  // namespace boids::sim
