#pragma once

#include <string>

#include "common/core/result.hpp"
#include "common/net/websocket/socket.hpp"

// A server that needs tokens leaves a note in its owner's state directory, named after its address,
// that says where its admin token is. That is how the owner's own clients get in.

namespace boids::net {

/// Where the note for a server on this address goes. Empty if there is no state directory.
std::string owner_note_path(const Address& listening);

Result<> leave_owner_note(const Address& listening, const std::string& token_file);

/// The admin token of the server at the other end, if this user is running it on this machine.
std::string owners_token(const RemoteEndpoint& server);

}  // namespace boids::net
