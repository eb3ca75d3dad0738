#include "server/stream/snapshot.hpp"

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"
#include "server/sim/transfer.hpp"

namespace boids::stream {
namespace {

static_assert(v1::Cursor::MODE_LURE == static_cast<int>(sim::CursorMode::lure) + 1);

template <class Mover, class Message>
void write_motion(const Mover& mover, Message& out) {
  out.set_id(mover.id);
  *out.mutable_at() = wire::to_wire(mover.at);
  *out.mutable_velocity() = wire::to_wire(mover.velocity);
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
    write_motion(predator, out);
    if (world.settings().hunger_enabled) out.set_hunger(static_cast<float>(predator.hunger));
    if (predator.target) out.set_target(*predator.target);
  }
  for (const sim::Leader& leader : world.leaders) write_motion(leader, *snapshot.add_leaders());
  for (const sim::Cursor& cursor : frame.cursors) {
    const sim::CursorMode mode = cursor.mode_in(world.settings());
    if (mode == sim::CursorMode::off && cursor.leader == 0) continue;
    v1::Cursor& out = *snapshot.add_cursors();
    out.set_member(cursor.member);
    *out.mutable_at() = wire::to_wire(cursor.at);
    out.set_mode(static_cast<v1::Cursor::Mode>(static_cast<int>(mode) + 1));
    out.set_leader(cursor.leader);
  }
  return wire::serialised(message);
}

}  // namespace boids::stream
