#pragma once

#include <cstddef>
#include <string>

#include "common/core/boid_table.hpp"
#include "common/core/files.hpp"

namespace boids::csv {

/// Writes x,y,vx,vy,id,species, with every digit that a float needs to read back the same.
void write_boids(const BoidTable& boids, OutputFile& file);

}  // namespace boids::csv
