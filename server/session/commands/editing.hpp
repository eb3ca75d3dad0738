#pragma once

#include <string>

#include "boids/v1/requests.pb.h"
#include "server/session/commands/requests.hpp"

namespace boids::session {

struct Outcome {
  std::string summary;  ///< For the event: "spawned 5 boids".
  v1::Reply reply{};
};

/// Applies the edit whole, or leaves the world as it was.
Result<Outcome> apply_edit(sim::World& world, const Edit& edit);

}  // namespace boids::session
