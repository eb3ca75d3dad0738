#pragma once

#include <cstddef>

#include "boids/v1/world.pb.h"
#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"

namespace boids::wire {

/// How many boids one message of an import or export holds.
inline constexpr std::size_t chunk_boids = 32768;

/// Writes up to `count` rows, starting at `first`.
void write_boids(const BoidTable& table, std::size_t first, std::size_t count, v1::Boids& out);

/// Checks that the columns agree and every number is finite, then adds them to the table.
Result<> append_boids(const v1::Boids& boids, BoidTable& table);

}  // namespace boids::wire
