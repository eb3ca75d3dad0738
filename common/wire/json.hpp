#pragma once

#include <string>
#include <string_view>

#include "boids/v1/protocol.pb.h"
#include "common/core/result.hpp"

// The protocol's messages in protobuf's JSON form.

namespace boids::wire {

inline constexpr std::string_view binary_subprotocol = "boids.v1";
inline constexpr std::string_view json_subprotocol = "boids.v1.json";
/// The protocol's deepest message has seven levels of objects and lists.
inline constexpr std::size_t max_json_depth = 16;
/// Each takes long to parse. The largest request that is allowed has about 2,000.
inline constexpr std::size_t max_json_objects = 2500;

/// One line, in which zero, false and empty lists are present.
std::string json_of(v1::ServerMessage message);

/// An unknown field is an error, since it is most likely a typo. The error may quote the text.
Result<> parse_json(std::string_view text, v1::ClientMessage& message);

/// Of text that parse_json() refused: the id of the request that it was meant to be, or 0.
std::uint64_t request_id_in(std::string_view text);

}  // namespace boids::wire
