#pragma once

#include <memory>

#include "server/python/calls.hpp"
#include "server/sim/world/world.hpp"

namespace boids::python {

/// A copy of a world, from which a boids.State takes each group of its fields when one is first
/// read.
struct Snapshot {
  std::shared_ptr<const sim::World> world;
};

void bind_snapshot(py::module_& module);

}  // namespace boids::python
