#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"

namespace boids::session {

/// Copies a world into the memory of an earlier copy that nobody holds any more. For a large world,
/// the system's fresh pages would cost several times what the copying does. It keeps the boids'
/// memory of one copy at most, and only while the world stays about that size.
class WorldCopier : public std::enable_shared_from_this<WorldCopier> {
 public:
  /// The world is as it was afterwards, also after bad_alloc. It cannot be interrupted. Any thread
  /// may let go of the copy.
  std::shared_ptr<const sim::World> copy_of(sim::World& world, const sim::Workers& workers);

 private:
  void take_back(sim::World& copy);

  std::mutex mutex_;
  std::size_t boids_ = 0;  ///< In the newest copy.
  std::vector<sim::Flock> spare_;
};

}  // namespace boids::session
