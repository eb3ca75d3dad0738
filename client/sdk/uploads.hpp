#pragma once

#include <cstddef>
#include <string>

#include "boids/v1/requests.pb.h"
#include "common/core/result.hpp"

// Files of this machine, for a request. `max_message_bytes` is the replica's, less whatever else of
// any size the request holds. Pictures are shrunk to fit it.

namespace boids::sdk {

/// With the pictures that it names.
Result<v1::ScenarioFile> scenario_file(const std::string& path, std::size_t max_message_bytes);

/// For Drawing.picture.
Result<std::string> picture_file(const std::string& path, std::size_t max_message_bytes);

}  // namespace boids::sdk
