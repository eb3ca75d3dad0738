#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/core/bytes.hpp"
#include "common/core/clock.hpp"
#include "common/core/outline.hpp"
#include "common/core/result.hpp"
#include "common/core/space.hpp"
#include "common/core/thing_kinds.hpp"

namespace boids::wire {

inline constexpr std::uint32_t protocol_version = 1;

inline constexpr std::size_t max_server_message_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::uint32_t max_step_ticks = 10'000'000;
inline constexpr double max_return_minutes = 10'000;
inline constexpr double slowest_speed = 0.1;
inline constexpr double fastest_speed = 10;
inline constexpr std::size_t max_scenario_bytes = std::size_t{1} << 20U;

Bytes serialised(const google::protobuf::MessageLite& message);
/// False if the bytes are not such a message. Unlike protobuf's own parser, it logs nothing.
bool parse(std::string_view bytes, google::protobuf::MessageLite& message);

v1::Point to_wire(const Point& point);
Point from_wire(const v1::Point& point);
/// For a position or a velocity that the server gave, in which no z means 0.
inline Vec3 vector_of(const v1::Point& point) { return {point.x(), point.y(), point.z()}; }

v1::Path to_wire(const Path& path);
/// An odd number at the end is left out.
Path from_wire(const v1::Path& path);
Outline outline_of(const v1::Zone& zone);

v1::Box to_wire(const Rect& box);
Rect from_wire(const v1::Box& box);

v1::Zone::Does to_wire(Does does);
/// One that is unspecified or unknown counts.
Does from_wire(v1::Zone::Does does);

v1::Thing::Kind to_wire(ThingKind kind);
/// None for a kind that this release does not know.
std::optional<ThingKind> from_wire(v1::Thing::Kind kind);
/// This release's table of kinds, as the protocol states it.
const std::vector<v1::ThingTraits>& thing_traits();

/// For a predator or a leader.
template <class Mover, class Message>
void write_motion(const Mover& mover, const Space& space, Message& out) {
  out.set_id(mover.id);
  *out.mutable_at() = to_wire(space.point_at(mover.at));
  *out.mutable_velocity() = to_wire(space.point_at(mover.velocity));
}

/// The predators and leaders of the server's world, into a Snapshot or a State.
template <class World, class Message>
void write_movers(const World& world, Message& out) {
  const Space space = world.settings().space();
  for (const auto& predator : world.predators) {
    v1::Predator& written = *out.add_predators();
    write_motion(predator, space, written);
    if (world.settings().hunger_enabled) written.set_hunger(static_cast<float>(predator.hunger));
    if (predator.target) written.set_target(*predator.target);
  }
  for (const auto& leader : world.leaders) {
    v1::Leader& written = *out.add_leaders();
    write_motion(leader, space, written);
    written.set_pilot(leader.pilot);
  }
}

/// On the steady clock of the machine that says it.
inline std::uint64_t microseconds_of(Time time) {
  return static_cast<std::uint64_t>(time.time_since_epoch() / std::chrono::microseconds(1));
}

/// A time that a server has named. An error if it is so large that sums of times would overflow.
Result<Duration> server_time(std::uint64_t microseconds);

inline double speed_of(const v1::Policy& policy) { return policy.has_speed() ? policy.speed() : 1; }

v1::Error to_wire(const Error& error);
Error from_wire(const v1::Error& error);

/// The value as a person would type it.
std::string value_text(const v1::Value& value);

/// As people type it: "play".
std::string role_name(v1::Role role);

/// "ada set noise to 0.2". With no `deed`, the summary follows the name.
std::string event_text(const v1::Event& event, const std::string& deed = "");

/// The line for an event that is otherwise finished. With no `caption`, its text is the summary.
/// The server sends it, and a viewer works it out for an event of a recording that has none.
v1::FeedLine feed_line_of(const v1::Event& event, const std::string& caption = "");

}  // namespace boids::wire
