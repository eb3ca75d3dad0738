#include "client/sdk/playback.hpp"

#include <algorithm>

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"

namespace boids::sdk {
namespace {

constexpr Duration longest_interval = std::chrono::seconds(2);
/// About 140 years, which keeps sums of times from overflowing.
constexpr std::uint64_t max_time_us = std::uint64_t{1} << 52U;

template <class Mover>
Body body_of(const Mover& mover) {
  return {mover.id(), wire::from_wire(mover.at()), wire::from_wire(mover.velocity())};
}

void decode_others(const v1::Snapshot& snapshot, Scene& scene) {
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

Result<Scene> decode(const v1::Snapshot& snapshot) {
  BoidTable table;
  if (auto read = wire::append_boids(snapshot.plain(), table); !read) return read.error();
  if (table.id.size() != table.size()) return Error{"a snapshot's boids have no ids"};
  if (snapshot.time_us() > max_time_us) return Error{"a snapshot's time is out of range"};
  Scene scene{snapshot.epoch(), snapshot.tick(), snapshot.total_boids()};
  scene.boids.reserve(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    scene.boids.push_back(
        {table.id[i], {table.x[i], table.y[i]}, {table.vx[i], table.vy[i]}, table.species_of(i)});
  }
  decode_others(snapshot, scene);
  return scene;
}

/// Whatever is in `to`, part of the way from where it was in `from`.
template <class Kind>
void blend(const std::vector<Kind>& from, const std::vector<Kind>& to, float part,
           const Space& space, std::vector<Kind>& result) {
  result = to;
  auto before = from.begin();
  for (Body& body : result) {
    while (before != from.end() && before->id < body.id) ++before;
    if (before == from.end() || before->id != body.id) continue;
    // The shortest way, so that a boid leaves by one edge instead of streaking to the other.
    body.at = before->at + space.offset(before->at, body.at) * part;
    if (space.wraps) body.at = space.wrapped(body.at);
    body.velocity = before->velocity + (body.velocity - before->velocity) * part;
  }
}

}  // namespace

Result<> Playback::add(const v1::Snapshot& snapshot, Time arrived) {
  auto scene = decode(snapshot);
  if (!scene) return scene.error();
  const Duration time = std::chrono::microseconds(snapshot.time_us());
  const Duration offset = arrived.time_since_epoch() - time;
  if (keys_.empty() || offset < offset_) {
    offset_ = offset;
  } else {
    offset_ += (offset - offset_) / 20;  // Follows a slower link, or a clock that drifts.
  }
  if (!keys_.empty()) {
    Key& last = keys_.back();
    if (last.paused) {
      // Nothing moved during the pause, so the motion starts one interval before this snapshot.
      last.time = std::max(last.time, time - snapshot_interval);
    } else {
      interval_ +=
          (std::clamp(time - last.time, snapshot_interval, longest_interval) - interval_) / 4;
    }
  }
  if (keys_.size() == max_snapshots) keys_.pop_front();
  keys_.push_back({std::move(*scene), time, snapshot.paused()});
  return Done{};
}

const Scene& Playback::scene_at(Time now, const Space& space) {
  if (keys_.empty()) return blended_;
  const Duration behind = delay + 2 * (interval_ - snapshot_interval);
  shown_time_ = std::clamp(now.time_since_epoch() - offset_ - behind,
                           std::min(shown_time_, keys_.back().time), keys_.back().time);
  while (keys_.size() > 1 && keys_[1].time <= shown_time_) keys_.pop_front();
  const Key& from = keys_.front();
  if (keys_.size() == 1 || shown_time_ <= from.time || keys_[1].scene.epoch != from.scene.epoch) {
    return from.scene;
  }
  const Key& to = keys_[1];
  const auto part =
      static_cast<float>(to_seconds(shown_time_ - from.time) / to_seconds(to.time - from.time));
  blended_.epoch = to.scene.epoch;
  blended_.tick = to.scene.tick;
  blended_.total_boids = to.scene.total_boids;
  blend(from.scene.boids, to.scene.boids, part, space, blended_.boids);
  blend(from.scene.predators, to.scene.predators, part, space, blended_.predators);
  blend(from.scene.leaders, to.scene.leaders, part, space, blended_.leaders);
  blend(from.scene.cursors, to.scene.cursors, part, space, blended_.cursors);
  return blended_;
}

}  // namespace boids::sdk
