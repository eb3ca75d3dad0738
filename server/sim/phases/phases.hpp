#pragma once

#include "server/sim/tick/tick.hpp"

// The phases of a tick, in the order that Engine::step calls them. One that is off returns at once.

namespace boids::sim {

/// For a group that has its species. Cheap unless one of its formulas has changed.
void prepare_formulas(const Tick& tick, std::size_t species);
/// Adds the reaches of the formulas' sums that a species' index should suit.
void add_formula_rules(const Tick& tick, std::size_t species, std::vector<Rule>& rules);
/// Fills in Tick::searched.
void index_for_formulas(Tick& tick);
void catch_prey(Tick& tick);

/// It comes first, since it sets each push where the others add to it.
void run_formulas(Tick& tick);
void add_given_pushes(Tick& tick);
void pull_home(Tick& tick);
void hold_height(Tick& tick);
void push_from_margins(Tick& tick);
void avoid_other_species(Tick& tick);
/// The hunters, and the cursors that scare.
std::vector<Point> threats_in(const World& world, std::span<const Cursor> cursors);
inline Vec3 push_of_threat(Vec3 from_threat, const Species& species) {
  return unit(from_threat) * species.flee_strength;
}
void flee(Tick& tick);
void attract(Tick& tick);
/// A follower aims to close the gap in this many ticks, so it trails a moving leader, and slows
/// as it reaches a still one.
inline constexpr float ticks_to_catch_up = 30;
/// Steering toward a velocity damps itself, where a plain pull would swing ever wider.
template <class Vector>
Vector pull_of_leader(Vector from_leader, Vector velocity, float top_speed, float most) {
  return capped(capped(from_leader * (-1 / ticks_to_catch_up), top_speed) - velocity, most);
}
std::vector<Point> leaders_in(const World& world);
void follow_leaders(Tick& tick);

void flock(Tick& tick);
void part_twins(Tick& tick);
void add_noise(Tick& tick);
void collide(Tick& tick);
void steer_by_zones(Tick& tick);
void avoid_obstacles(Tick& tick);
void avoid_floor_and_ceiling(Tick& tick);

void move_leaders(Tick& tick);
void move_predators(Tick& tick);
void move_boids(Tick& tick);

void decide_fates(Tick& tick);
void count_entries(Tick& tick);
void remove_dead_boids(Tick& tick);
void give_birth(Tick& tick, const BirthCheck& allows);
void emit_boids(Tick& tick, const BirthCheck& allows);
void replace_dead_boids(Tick& tick);
void starve(Tick& tick);
/// Warns of each formula once, until its text changes.
void warn_of_formulas(Tick& tick);

void restart_if_due(World& world);

}  // namespace boids::sim
