#pragma once

#include <optional>
#include <variant>

#include "client/osc/packet.hpp"
#include "client/sdk/replica.hpp"

// What each OSC address means. docs/shows.md lists them.

namespace boids::osc {

/// A cursor that is absent is let go.
using Action = std::variant<v1::Setting, v1::Spawn, std::optional<v1::Cursor>>;

Result<Action> action_of(const Message& message, const sdk::Replica& replica);

}  // namespace boids::osc
