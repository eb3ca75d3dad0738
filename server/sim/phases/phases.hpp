#pragma once

#include "server/sim/tick.hpp"

// The phases of a tick, in the order that Engine::step calls them. One that is off returns at once.

namespace boids::sim {

void part_twins(Tick& tick);
void push_from_margins(Tick& tick);
void flee(Tick& tick);

void flock(Tick& tick);
void add_noise(Tick& tick);

void move_predators(Tick& tick);
void move_boids(Tick& tick);

}  // namespace boids::sim
