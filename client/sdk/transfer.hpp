#pragma once

#include "client/sdk/client.hpp"
#include "common/core/boid_table.hpp"

// Whole flocks, in as many chunks as they need. Both run the client's loop until they are done.

namespace boids::sdk {

struct Export {
  BoidTable boids;
  std::uint64_t tick = 0;
};

Result<Export> export_boids(Client& client);
Result<v1::Reply> import_boids(Client& client, const BoidTable& boids);

}  // namespace boids::sdk
