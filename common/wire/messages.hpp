#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "boids/v1/protocol.pb.h"
#include "common/core/bytes.hpp"
#include "common/core/result.hpp"
#include "common/core/vec2.hpp"

namespace boids::wire {

inline constexpr std::uint32_t protocol_version = 1;
inline constexpr std::size_t max_client_message_bytes = std::size_t{2} << 20U;
inline constexpr std::size_t max_server_message_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::uint32_t max_step_ticks = 10'000'000;
inline constexpr std::size_t max_scenario_bytes = std::size_t{1} << 20U;

Bytes serialised(const google::protobuf::MessageLite& message);
/// False if the bytes are not such a message. Unlike protobuf's own parser, it logs nothing.
bool parse(std::string_view bytes, google::protobuf::MessageLite& message);

v1::Point to_wire(Vec2 point);
Vec2 from_wire(const v1::Point& point);

v1::Error to_wire(const Error& error);
Error from_wire(const v1::Error& error);

/// The value as a person would type it.
std::string value_text(const v1::Value& value);

/// "ada set noise to 0.2".
std::string event_text(const v1::Event& event);

}  // namespace boids::wire
