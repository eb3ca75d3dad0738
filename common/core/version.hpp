#pragma once

#include <string>

namespace boids {

/// The release, such as "0.1.0".
std::string version();

}  // namespace boids
