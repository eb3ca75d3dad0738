#pragma once

#include "boids/v1/requests.pb.h"
#include "common/core/result.hpp"

namespace boids::gateway {

/// Whether a token's role and scope allow a request. A session's lock is for the session to check.
Result<> check_permission(const v1::Token& token, const v1::Request& request);

}  // namespace boids::gateway
