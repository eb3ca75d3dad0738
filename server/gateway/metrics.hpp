#pragma once

#include <string>

namespace boids::gateway {

class Gateway;

/// In Prometheus's text format. docs/hosting.md lists the names.
std::string metrics_text(Gateway& gateway);

}  // namespace boids::gateway
