#pragma once

#include "server/sim/tick.hpp"

// The phases of a tick, in the order that Engine::step calls them. One that is off returns at once.

namespace boids::sim {

void pull_home(Tick& tick);
void hold_height(Tick& tick);
void push_from_margins(Tick& tick);
void avoid_other_species(Tick& tick);
void flee(Tick& tick);
void attract(Tick& tick);
void follow_leaders(Tick& tick);

void flock(Tick& tick);
void part_twins(Tick& tick);
void add_noise(Tick& tick);
void collide(Tick& tick);
void avoid_obstacles(Tick& tick);
void avoid_floor_and_ceiling(Tick& tick);

void move_leaders(Tick& tick);
void move_predators(Tick& tick);
void move_boids(Tick& tick);

void remove_dead_boids(Tick& tick);
void replace_dead_boids(Tick& tick);
void starve(Tick& tick);

void restart_if_due(World& world);

}  // namespace boids::sim
