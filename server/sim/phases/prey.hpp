#pragma once

#include <optional>
#include <vector>

#include "server/sim/tick/tick.hpp"

namespace boids::sim {

struct Prey {
  BoidPlace place;
  std::uint32_t id = 0;
  Vec3 offset;
};

/// Of any species. `spans` is scratch space.
inline std::optional<Prey> nearest_prey(const Tick& tick, Vec3 from, float limit,
                                        std::vector<Span>& spans) {
  std::optional<Prey> prey;
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    const Group& group = tick.groups[species];
    if (const auto found = group.index.nearest(from, limit, spans)) {
      prey = Prey{{species, found->index}, group.boids->id[found->index], found->offset};
      limit = std::sqrt(found->squared);
    }
  }
  return prey;
}

}  // namespace boids::sim
