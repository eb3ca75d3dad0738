#pragma once

#include <variant>

#include "boids/v1/protocol.pb.h"
#include "server/session/commands/requests.hpp"
#include "server/stream/view.hpp"

namespace boids::gateway {

/// An import chunk that was kept. It is acknowledged, but the session has nothing to do yet.
struct Incomplete {};

using Decoded = std::variant<session::Command, session::Read, Incomplete>;

/// The member's cursor, or none.
Result<std::optional<sim::Cursor>> decode_input(const v1::Input& input);

/// `view` may be null.
Result<std::optional<stream::View>> decode_view(const v1::View* view);

Result<session::Reset> decode_reset(const v1::Reset& reset);

/// Turns one connection's requests into checked values, and collects its import.
class Decoder {
 public:
  static constexpr int max_settings = 1000;

  /// Not for a request that concerns the server.
  Result<Decoded> decode(const v1::Request& request, std::uint64_t boid_limit);

 private:
  Result<Decoded> add_chunk(const v1::ImportBoids& chunk, std::uint64_t boid_limit);

  BoidTable import_;
};

}  // namespace boids::gateway
