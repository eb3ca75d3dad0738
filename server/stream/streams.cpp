#include "server/stream/streams.hpp"

#include <algorithm>
#include <utility>

#include "common/wire/boids.hpp"
#include "common/wire/measures.hpp"
#include "common/wire/messages.hpp"
#include "server/stream/selector.hpp"
#include "server/stream/shot.hpp"

namespace boids::stream {
namespace {

static_assert(v1::Cursor::MODE_LURE == static_cast<int>(sim::CursorMode::lure) + 1);

constexpr std::uint64_t ticks_between_measurings = 15;
/// A few milliseconds of writing to sockets. A smaller audience is not worth waking a thread for.
constexpr std::size_t recipients_per_thread = 1024;

/// The one that the cursor claims, unless that has another pilot.
std::uint32_t granted_leader(const sim::World& world, const sim::Cursor& cursor) {
  if (cursor.leader == 0) return 0;
  const auto leader = std::ranges::find(world.leaders, cursor.leader, &sim::Leader::id);
  const bool is_taken =
      leader != world.leaders.end() && leader->pilot != 0 && leader->pilot != cursor.member;
  return is_taken ? 0 : cursor.leader;
}

std::optional<BoidTable> creatures_of(const sim::World& world) {
  if (world.settings().creature() == sim::Creature::none) return std::nullopt;
  BoidTable creatures;
  for (const sim::Player* const player : sim::creatures_in(world))
    creatures.add(player->id, player->at, player->velocity, world.settings().space().has_depth());
  return creatures;
}

void write_cursors(const SnapshotSource& source, v1::Snapshot& snapshot) {
  for (const bool acting : {true, false}) {
    for (const sim::Cursor& cursor : source.cursors) {
      const sim::CursorMode mode = cursor.mode_in(source.world->settings());
      const std::uint32_t leader = granted_leader(*source.world, cursor);
      if (acting != (mode != sim::CursorMode::off || leader != 0)) continue;
      if (snapshot.cursors_size() == max_shown_cursors) return;
      v1::Cursor& out = *snapshot.add_cursors();
      out.set_member(cursor.member);
      *out.mutable_at() = wire::to_wire(cursor.at);
      out.set_mode(static_cast<v1::Cursor::Mode>(static_cast<int>(mode) + 1));
      out.set_leader(leader);
    }
  }
}

v1::Snapshot without_boids(const SnapshotSource& source) {
  const sim::World& world = *source.world;
  v1::Snapshot snapshot;
  snapshot.set_epoch(world.epoch);
  snapshot.set_tick(world.tick);
  snapshot.set_time_us(wire::microseconds_of(source.time));
  snapshot.set_sequence(source.sequence);
  snapshot.set_paused(source.paused);
  snapshot.set_total_boids(static_cast<std::uint32_t>(world.boid_count()));
  wire::write_movers(world, snapshot);
  write_cursors(source, snapshot);
  *snapshot.mutable_shot() = shot_of(world);
  return snapshot;
}

/// The picture that follows `before`, which may be null.
std::shared_ptr<const Shown> write_compact(const Shown* before, const sim::World& world,
                                           const wire::EncoderInput& input,
                                           const std::optional<BoidTable>& creatures,
                                           v1::Snapshot& out) {
  Shown next{.epoch = world.epoch, .tick = world.tick};
  for (const sim::Species& species : world.settings().species) next.species.push_back(species.name);
  // Removing a species renumbers the others, which a picture cannot follow.
  const bool follows =
      before != nullptr && before->epoch == next.epoch && before->species == next.species;
  const std::uint64_t ticks = follows ? next.tick - before->tick : 0;
  next.picture =
      encode_compact(follows ? &before->picture : nullptr, ticks, input, *out.mutable_compact());
  if (creatures) {
    next.creatures =
        encode_compact(follows && before->creatures ? &*before->creatures : nullptr, ticks,
                       {*creatures, input.space, input.step_exponent, input.paused, input.compress},
                       *out.mutable_compact_creatures());
  }
  return std::make_shared<const Shown>(std::move(next));
}

Selector& own_selector() {
  static thread_local Selector selector;
  return selector;
}

std::size_t steady_bytes_of(const v1::Snapshot& snapshot, std::size_t bytes) {
  const v1::CompactBoids& boids = snapshot.compact();
  if (boids.keyframe()) return 0;
  return bytes - boids.newcomers().ByteSizeLong() - boids.places().ByteSizeLong() -
         boids.motions().ByteSizeLong() - boids.leavers().ByteSizeLong() -
         boids.depth().newcomers().ByteSizeLong();
}

}  // namespace

std::size_t Streams::serve(const SnapshotSource& source, std::uint64_t number,
                           std::span<const std::shared_ptr<Viewer>> viewers, Time now) {
  audience_ = viewers.size();
  std::map<Key, Recipients> streams;
  for (const auto& viewer : viewers)
    assign_stream(*viewer, source.world->settings().space(), number, now, streams);
  if (streams.empty()) return 0;

  prepare(source, number);
  encoded_boids_ = 0;
  std::map<Key, int> thinnings;
  std::vector<const Key*> keys;
  for (const auto& [key, recipients] : streams) {
    const auto known = thinnings_.find(key);
    thinnings[key] = known != thinnings_.end() ? known->second : 0;
    keys.push_back(&key);
  }
  std::atomic<std::size_t> encodings = 0;
  workers_.for_ranges(keys.size(), 4, [&](std::size_t begin, std::size_t end) {
    for (const Key* key : std::span(keys).subspan(begin, end - begin))
      encodings += serve_stream(source, *key, streams.at(*key), thinnings.at(*key), now);
  });
  thinnings_ = std::move(thinnings);
  if (encoded_boids_ > max_encoded_boids) ceiling_ = std::max(ceiling_ / 2, Throttle::least_budget);
  if (encoded_boids_ < max_encoded_boids / 3)
    ceiling_ = std::min(ceiling_ * 2, wire::max_snapshot_boids);
  return encodings;
}

v1::Snapshot Streams::whole_world(const SnapshotSource& source, double pixels_per_unit,
                                  std::uint32_t budget, Take& take) {
  prepare(source, 1);
  const Space space = source.world->settings().space();
  const Selector::Selection& selection =
      own_selector().select(*source.world, {}, budget, take.thinning, {looks_, false});
  v1::Snapshot snapshot = common_;
  snapshot.set_boids_in_view(selection.in_region);
  take.shown =
      write_compact(take.shown.get(), *source.world,
                    {selection.boids, space, wire::step_exponent_for(pixels_per_unit, space)},
                    creatures_, snapshot);
  return snapshot;
}

void Streams::prepare(const SnapshotSource& source, std::uint64_t number) {
  common_ = without_boids(source);
  write_readings(source, number, *common_.mutable_readings());
  looks_ = stylist_.looks_of(*source.world, source.cursors, workers_);
  creatures_ = creatures_of(*source.world);
}

void Streams::write_readings(const SnapshotSource& source, std::uint64_t number,
                             v1::Readings& out) {
  const sim::World& world = *source.world;
  if (measured_.source == 0 || (source.paused && number != measured_.source) ||
      world.epoch != measured_.epoch || world.tick >= measured_.tick + ticks_between_measurings)
    measured_ = {sim::measure_order(world), number, world.epoch, world.tick};
  out.set_polarization(static_cast<float>(measured_.order.polarization));
  out.set_milling(static_cast<float>(measured_.order.milling));
  out.set_mean_speed(static_cast<float>(measured_.order.mean_speed));
  out.set_kills(world.kills);
  for (const sim::Flock& flock : world.flocks)
    out.add_population(static_cast<std::uint32_t>(flock.size()));
  wire::write_named_values(source.means, *out.mutable_means());
  for (const sim::ZoneCount& zone : source.zones) {
    v1::ZoneReading& reading = *out.add_zones();
    reading.set_id(zone.id);
    reading.set_inside(zone.inside);
    reading.set_entered(zone.entered);
  }
  out.set_ticks_per_second(static_cast<float>(source.ticks_per_second));
  out.set_ms_per_tick(static_cast<float>(source.ms_per_tick));
}

void Streams::assign_stream(Viewer& viewer, const Space& space, std::uint64_t number, Time now,
                            std::map<Key, Recipients>& streams) const {
  Viewer::Progress& served = viewer.served;
  const std::lock_guard lock(viewer.mutex);
  if (viewer.is_suspended) {
    served = {};
    return;
  }
  if (served.source == number && served.view == viewer.view &&
      served.keyframes_asked == viewer.keyframes_asked)
    return;
  const Throttle::Turn turn = viewer.throttle.begin_turn(now, audience_);
  if (served.keyframes_asked != viewer.keyframes_asked ||
      (!turn.send && now > served.time + picture_lifetime))
    served.shown.reset();
  if (!turn.send) {
    if (turn.probe) viewer.deliver(turn.probe, nullptr, std::nullopt);
    return;
  }
  served = {served.shown, number, viewer.view, viewer.keyframes_asked, now};
  const View view = viewer.view.value_or(View());
  Key key{padded(view.window, space), view.budget};
  if (viewer.view)
    key.budget = std::min({view.budget, ceiling_, rounded_budget(viewer.throttle.budget())});
  key.budget = std::min(key.budget, viewer.max_boids);
  key.compress = viewer.encoding != v1::ENCODING_COMPACT_UNCOMPRESSED;
  if (viewer.encoding != v1::ENCODING_PLAIN)
    key.step_exponent = wire::step_exponent_for(view.pixels_per_unit, space);
  streams[key].push_back({&viewer, turn.probe});
}

std::size_t Streams::serve_stream(const SnapshotSource& source, const Key& key,
                                  Recipients& recipients, int& thinning, Time now) {
  const sim::World& world = *source.world;
  // The ceiling takes effect only with the next source. This bounds the work if many new views come
  // at once.
  const std::uint32_t budget =
      encoded_boids_ > 2 * max_encoded_boids ? std::min(key.budget, 1024U) : key.budget;
  const Selector::Selection& selection =
      own_selector().select(world, key.region, budget, thinning, {looks_, !key.step_exponent});
  const std::size_t boids = selection.boids.size();
  v1::ServerMessage message;
  v1::Snapshot& snapshot = *message.mutable_snapshot() = common_;
  snapshot.set_boids_in_view(selection.in_region);

  std::map<std::shared_ptr<const Shown>, Encoded> by_picture;
  for (Recipient& recipient : recipients)
    recipient.encoded = &by_picture[recipient.viewer->served.shown];
  std::vector<std::shared_ptr<const Shown>> results;
  for (auto& [before, encoded] : by_picture) {
    std::shared_ptr<const Shown>& next = encoded.shown;
    snapshot.clear_boids();
    snapshot.clear_creatures();
    if (key.step_exponent) {
      next = write_compact(before.get(), world,
                           {selection.boids, world.settings().space(), *key.step_exponent,
                            source.paused, key.compress},
                           creatures_, snapshot);
      const auto same = std::ranges::find_if(results, [&](const auto& each) {
        return each->picture == next->picture && each->creatures == next->creatures;
      });
      next = same != results.end() ? *same : results.emplace_back(next);
    } else {
      wire::write_boids(selection.boids, 0, boids, *snapshot.mutable_plain());
      if (creatures_)
        wire::write_boids(*creatures_, 0, creatures_->size(), *snapshot.mutable_plain_creatures());
    }
    encoded_boids_ += boids;
    encoded.bytes = wire::serialised(message);
    encoded.steady_bytes = steady_bytes_of(snapshot, encoded.bytes->size());
    encoded.boids = boids;
  }
  // Last, since a thread that waits here may take on another stream, and so use its selector.
  workers_.for_ranges(recipients.size(), recipients_per_thread,
                      [&](std::size_t begin, std::size_t end) {
                        for (std::size_t i = begin; i < end; ++i) deliver(recipients[i], now);
                      });
  return by_picture.size();
}

void Streams::deliver(const Recipient& recipient, Time now) const {
  Viewer& viewer = *recipient.viewer;
  const Encoded& encoded = *recipient.encoded;
  viewer.served.shown = encoded.shown;
  const Bytes own = viewer.converted(encoded.bytes);
  const std::size_t steady_bytes = encoded.steady_bytes * own->size() / encoded.bytes->size();
  const std::lock_guard lock(viewer.mutex);
  viewer.deliver(recipient.ping, own,
                 viewer.throttle.sent(now, own->size(), steady_bytes, encoded.boids, audience_));
}

}  // namespace boids::stream
