#pragma once

#include "boids/v1/requests.pb.h"
#include "server/gateway/decoder.hpp"
#include "server/session/peer.hpp"

namespace boids::gateway {

class Gateway;

/// Carries out a request that concerns the server, for a caller who has permission, and replies.
/// `session` is the caller's, and empty in the lobby.
void serve_hosting(Gateway& gateway, const session::Caller& caller, const v1::Token& token,
                   const std::string& session, const HostingRequest& request);

}  // namespace boids::gateway
