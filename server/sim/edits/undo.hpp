#pragma once

#include "common/core/result.hpp"
#include "server/sim/edits/change.hpp"

// Taking a change back, in a world that has flown on and had other edits since.

namespace boids::sim {

/// The parts that revert() takes back. Counts are left out, since they follow from the boids and
/// things that come and go.
Change undoable(Change change);
/// Roughly, what it takes in memory.
std::size_t bytes_of(const Change& change);
/// Drops the parts that would also undo the later change, which was someone else's.
void yield_to(const Change& later, Change& change);

/// Takes it back whole, or returns an error and changes nothing. Boids come back with their own
/// ids, where they were removed. Those that have died since stay dead.
Result<Change> revert(World& world, const Change& undoable);

}  // namespace boids::sim
