#pragma once

#include <memory>
#include <string>

namespace boids {

/// A serialised message. It never changes, so all its receivers and threads share one copy.
using Bytes = std::shared_ptr<const std::string>;

}  // namespace boids
