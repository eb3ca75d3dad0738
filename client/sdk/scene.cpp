#include "client/sdk/scene.hpp"

#include <algorithm>

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"

namespace boids::sdk {
namespace {

/// About 140 years, which keeps sums of times from overflowing.
constexpr std::uint64_t max_time_us = std::uint64_t{1} << 52U;

template <class Mover>
Body body_of(const Mover& mover) {
  return {mover.id(), wire::from_wire(mover.at()), wire::from_wire(mover.velocity())};
}

void decode_others(const v1::Snapshot& snapshot, Scene& scene) {
  scene.predators.clear();
  scene.leaders.clear();
  scene.cursors.clear();
  for (const v1::Predator& predator : snapshot.predators()) {
    Predator& added = scene.predators.emplace_back(Predator{body_of(predator)});
    if (predator.has_hunger()) added.hunger = predator.hunger();
    if (predator.has_target()) added.target = predator.target();
  }
  for (const v1::Leader& leader : snapshot.leaders()) scene.leaders.push_back(body_of(leader));
  for (const v1::Cursor& cursor : snapshot.cursors()) {
    scene.cursors.push_back({{cursor.member(), wire::from_wire(cursor.at())}, cursor.mode()});
  }
  std::ranges::sort(scene.predators, {}, &Body::id);
  std::ranges::sort(scene.leaders, {}, &Body::id);
  std::ranges::sort(scene.cursors, {}, &Body::id);
}

}  // namespace

Result<> SceneDecoder::decode_boids(const v1::Snapshot& snapshot, std::vector<Body>& boids) {
  if (snapshot.has_compact()) {
    if (auto read = compact_.decode(snapshot.compact()); !read) return read;
    boids.resize(compact_.picture().size());
    compact_.for_each_boid([out = boids.data()](std::uint32_t id, Vec2 at, Vec2 velocity,
                                                std::uint8_t species) mutable {
      *out++ = {id, at, velocity, species};
    });
    return Done{};
  }
  BoidTable table;
  if (auto read = wire::append_boids(snapshot.plain(), table); !read) return read;
  if (table.id.size() != table.size()) return Error{"a snapshot's boids have no ids"};
  boids.resize(table.size());
  for (std::size_t i = 0; i < table.size(); ++i)
    boids[i] = {
        table.id[i], {table.x[i], table.y[i]}, {table.vx[i], table.vy[i]}, table.species_of(i)};
  return Done{};
}

Result<> SceneDecoder::decode(const v1::Snapshot& snapshot, Scene& scene) {
  if (auto read = decode_boids(snapshot, scene.boids); !read) return read;
  if (snapshot.time_us() > max_time_us) return Error{"a snapshot's time is out of range"};
  static_cast<Moment&>(scene) = {
      snapshot.epoch(),        snapshot.tick(),   std::chrono::microseconds(snapshot.time_us()),
      snapshot.sequence(),     snapshot.paused(), snapshot.total_boids(),
      snapshot.boids_in_view()};
  decode_others(snapshot, scene);
  return Done{};
}

}  // namespace boids::sdk
