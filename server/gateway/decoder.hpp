#pragma once

#include <variant>

#include "boids/v1/protocol.pb.h"
#include "server/session/requests.hpp"

namespace boids::gateway {

/// An import chunk that was kept. It is acknowledged, but the session has nothing to do yet.
struct Incomplete {};

using Decoded = std::variant<session::Command, session::Read, Incomplete>;

/// The member's cursor, or none.
Result<std::optional<sim::Cursor>> decode_input(const v1::Input& input, std::uint32_t member);

/// Turns one connection's requests into checked values, and collects its import.
class Decoder {
 public:
  static constexpr int max_settings = 1000;

  Result<Decoded> decode(const v1::Request& request);

 private:
  Result<Decoded> add_chunk(const v1::ImportBoids& chunk);

  BoidTable import_;
};

}  // namespace boids::gateway
