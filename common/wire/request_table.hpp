#pragma once

#include <cstdint>
#include <string>

#include "boids/v1/requests.pb.h"
#include "common/wire/locks.hpp"

namespace boids::wire {

/// Who may make a request, and how it is treated. The gateway, sessions and clients all go by this.
struct RequestRules {
  enum class Scope : std::uint8_t {
    session,   ///< It concerns the connection's session.
    anywhere,  ///< It works in the lobby too.
    server,    ///< It concerns sessions or tokens. The server does not recognise a repeat of it.
    whole_server,  ///< Like `server`, and it needs a token that is for every session.
  };
  enum class Access : std::uint8_t { read, write };
  /// An urgent request is a way out of a world that is too heavy, so it interrupts slow edits.
  enum class Urgency : std::uint8_t { normal, urgent };

  const char* action;  ///< For a refusal: "replacing the world is only for admins".
  v1::Role role;       ///< The lowest that may make it.
  Scope scope;
  Access access;
  /// The weakest lock that keeps a player from making it. Unspecified if no lock does.
  v1::Policy::Lock lock;
  Urgency urgency;

  bool concerns_server() const { return scope == Scope::server || scope == Scope::whole_server; }
  bool is_barred_by(v1::Policy::Lock present) const {
    return lock != v1::Policy::LOCK_UNSPECIFIED && lock_info(present).rank >= lock_info(lock).rank;
  }
};

RequestRules rules_of(v1::Request::KindCase kind);

/// The name of its field in Request, such as "spawn". Empty for KIND_NOT_SET.
std::string request_name(v1::Request::KindCase kind);

/// A request whose message has no fields set, such as a pause.
v1::Request bare_request(v1::Request::KindCase kind);

}  // namespace boids::wire
