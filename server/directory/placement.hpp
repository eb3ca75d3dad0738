#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/directory/cluster_state.hpp"
#include "server/store/interfaces/registry.hpp"

namespace boids::directory {

/// Gives sessions that have no live owner to the server with the least load. Each call waits for
/// the registry, and one thread calls at a time.
class Placement {
 public:
  /// What to do with a session whose owner's lease has expired.
  enum class IfLapsed : std::uint8_t { leave, reassign };

  Placement(store::Archive& archive, store::Registry& registry)
      : archive_(archive), registry_(registry) {}

  Result<ClusterState> read_state();
  /// The session's owner, which it is given first if it has none.
  Result<store::Registry::Owner> locate(const std::string& name, IfLapsed if_lapsed);
  /// Gives each of these that runs on to a live server. The others sleep until they are asked for.
  Result<> reassign(const std::vector<std::string>& orphans);

 private:
  store::Archive& archive_;
  store::Registry& registry_;
  std::set<std::string> reported_as_damaged_;
};

}  // namespace boids::directory
