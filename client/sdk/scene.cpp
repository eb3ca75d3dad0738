#include "client/sdk/scene.hpp"

#include <cmath>

#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"

namespace boids::sdk {
namespace {

template <class Mover>
Body body_of(const Mover& mover) {
  return {mover.id(), wire::vector_of(mover.at()), wire::vector_of(mover.velocity())};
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
  for (const v1::Leader& leader : snapshot.leaders())
    scene.leaders.push_back({body_of(leader), leader.pilot()});
  for (const v1::Cursor& cursor : snapshot.cursors()) {
    scene.cursors.push_back(
        {{cursor.member(), wire::vector_of(cursor.at())}, cursor.mode(), cursor.at().has_z()});
  }
  std::ranges::sort(scene.predators, {}, &Body::id);
  std::ranges::sort(scene.leaders, {}, &Body::id);
  std::ranges::sort(scene.cursors, {}, &Body::id);
}

/// From a picture or a plain message. Each list is empty, or has a level for each boid.
void set_looks(const auto& shades, const auto& sizes, std::vector<Body>& boids) {
  for (auto boid = boids.begin(); const std::uint32_t shade : shades)
    boid++->shade = static_cast<std::uint8_t>(std::min(shade, max_shades - 1));
  for (auto boid = boids.begin(); const std::uint32_t size : sizes)
    boid++->size = static_cast<std::uint16_t>(std::min(size, 255U) * Body::size_steps / usual_size);
}

Result<> decode_bodies(const v1::CompactBoids& compact, wire::CompactDecoder& decoder,
                       std::vector<Body>& bodies) {
  TRY(decoder.decode(compact));
  bodies.resize(decoder.picture().size());
  decoder.for_each_boid([out = bodies.data()](std::uint32_t id, Vec3 at, Vec3 velocity,
                                              std::uint8_t species) mutable {
    *out++ = {id, at, velocity, species};
  });
  set_looks(decoder.picture().shades, decoder.picture().sizes, bodies);
  return Done{};
}

Result<> decode_bodies(const v1::Boids& plain, std::vector<Body>& bodies) {
  BoidTable table;
  TRY(wire::append_boids(plain, table));
  for (const int levels : {plain.shades_size(), plain.sizes_size()}) {
    if (levels != 0 && levels != plain.x_size())
      return Error{"a snapshot's shades or sizes are not one for each boid"};
  }
  if (table.id.size() != table.size()) return Error{"a snapshot's boids have no ids"};
  bodies.resize(table.size());
  for (std::size_t i = 0; i < table.size(); ++i)
    bodies[i] = {table.id[i], table.position(i), table.velocity(i), table.species_of(i)};
  set_looks(plain.shades(), plain.sizes(), bodies);
  return Done{};
}

/// For lists whose members are more than bodies.
template <class Kind>
void blend_each(const std::vector<Kind>& from, const std::vector<Kind>& to, const Space& space,
                float part, std::vector<Kind>& result) {
  result = to;
  for (Body& body : result) {
    const Body after = body;
    if (const Body* const before = find_body(from, body.id))
      blend_bodies({before, 1}, {&after, 1}, space, part, &body);
  }
}

}  // namespace

std::uint32_t colour_of(const v1::Species& species, std::uint8_t shade) {
  if (species.shades().empty()) return species.colour();
  return species.shades(std::min<int>(shade, species.shades_size() - 1));
}

void blend(const Scene& from, const Scene& to, Duration start, Duration now, const Space& space,
           Scene& result) {
  const auto part = static_cast<float>(to_seconds(now - start) / to_seconds(to.time - start));
  static_cast<Moment&>(result) = to;
  result.time = now;
  const auto ticks = static_cast<float>(to.tick - std::min(from.tick, to.tick));
  result.ticks_to_go = ticks * (1 - part);
  result.shot = Shot::between(from.shot, to.shot, ticks * part, result.ticks_to_go);
  result.boids.blend(from.boids, to.boids, space, part);
  blend_each(from.predators, to.predators, space, part, result.predators);
  blend_each(from.leaders, to.leaders, space, part, result.leaders);
  blend_each(from.creatures, to.creatures, space, part, result.creatures);
  blend_each(from.cursors, to.cursors, space, part, result.cursors);
}

void SceneDecoder::make_keyframe(v1::Snapshot& snapshot) const {
  const auto replace = [](v1::CompactBoids& message, const wire::CompactDecoder& decoder) {
    if (!message.keyframe()) message = keyframe_of(decoder.picture(), message.all_headings());
  };
  if (snapshot.has_compact()) replace(*snapshot.mutable_compact(), boids_);
  if (snapshot.has_compact_creatures()) replace(*snapshot.mutable_compact_creatures(), creatures_);
}

Result<> SceneDecoder::decode(const v1::Snapshot& snapshot, Scene& scene) {
  TRY(snapshot.has_compact() ? decode_bodies(snapshot.compact(), boids_, scene.boids.edit())
                             : decode_bodies(snapshot.plain(), scene.boids.edit()));
  TRY(snapshot.has_compact_creatures()
          ? decode_bodies(snapshot.compact_creatures(), creatures_, scene.creatures)
          : decode_bodies(snapshot.plain_creatures(), scene.creatures));
  const auto time = TRY(wire::server_time(snapshot.time_us()));
  static_cast<Moment&>(scene) = {
      snapshot.epoch(),
      snapshot.tick(),
      time,
      snapshot.sequence(),
      snapshot.paused(),
      snapshot.total_boids(),
      snapshot.boids_in_view(),
      snapshot.readings(),
      snapshot.has_compact() ? picture().has_depth : !snapshot.plain().z().empty()};
  scene.shot = Shot::of(snapshot.shot());
  decode_others(snapshot, scene);
  return Done{};
}

}  // namespace boids::sdk
