#include "server/stream/snapshot.hpp"

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"
#include "server/sim/transfer.hpp"

namespace boids::stream {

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
    out.set_id(predator.id);
    *out.mutable_at() = wire::to_wire(predator.at);
    *out.mutable_velocity() = wire::to_wire(predator.velocity);
  }
  return wire::serialised(message);
}

}  // namespace boids::stream
