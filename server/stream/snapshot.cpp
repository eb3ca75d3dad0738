#include "server/stream/snapshot.hpp"

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"
#include "server/sim/transfer.hpp"

namespace boids::stream {
namespace {

static_assert(v1::Cursor::MODE_LURE == static_cast<int>(sim::CursorMode::lure) + 1);

void write_cursors(const Frame& frame, v1::Snapshot& snapshot) {
  for (const bool acting : {true, false}) {
    for (const sim::Cursor& cursor : frame.cursors) {
      const sim::CursorMode mode = cursor.mode_in(frame.world->settings());
      if (acting != (mode != sim::CursorMode::off || cursor.leader != 0)) continue;
      if (snapshot.cursors_size() == max_shown_cursors) return;
      v1::Cursor& out = *snapshot.add_cursors();
      out.set_member(cursor.member);
      *out.mutable_at() = wire::to_wire(cursor.at);
      out.set_mode(static_cast<v1::Cursor::Mode>(static_cast<int>(mode) + 1));
      out.set_leader(cursor.leader);
    }
  }
}

}  // namespace

Bytes encode_snapshot(const Frame& frame) {
  const sim::World& world = *frame.world;
  v1::ServerMessage message;
  v1::Snapshot& snapshot = *message.mutable_snapshot();
  snapshot.set_epoch(world.epoch);
  snapshot.set_tick(world.tick);
  snapshot.set_time_us(
      static_cast<std::uint64_t>(frame.time.time_since_epoch() / std::chrono::microseconds(1)));
  snapshot.set_sequence(frame.sequence);
  snapshot.set_paused(frame.paused);
  snapshot.set_total_boids(static_cast<std::uint32_t>(world.boid_count()));
  const BoidTable boids = sim::export_boids(world, snapshot_budget);
  wire::write_boids(boids, 0, boids.size(), *snapshot.mutable_plain());
  for (const sim::Predator& predator : world.predators) {
    v1::Predator& out = *snapshot.add_predators();
    wire::write_motion(predator, out);
    if (world.settings().hunger_enabled) out.set_hunger(static_cast<float>(predator.hunger));
    if (predator.target) out.set_target(*predator.target);
  }
  for (const sim::Leader& leader : world.leaders)
    wire::write_motion(leader, *snapshot.add_leaders());
  write_cursors(frame, snapshot);
  return wire::serialised(message);
}

}  // namespace boids::stream
