#include "common/core/version.hpp"

namespace boids {

std::string version() { return BOIDS_VERSION; }

}  // namespace boids
