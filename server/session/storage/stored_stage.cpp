#include "common/core/require.hpp"
#include "common/wire/columns.hpp"
#include "server/session/storage/stored_game.hpp"
#include "server/session/storage/stored_world.hpp"

namespace boids::session {
namespace {

/// Appends a field that holds a message, whose bytes `write()` appends. Its length is filled in
/// afterwards, so it always takes five bytes.
void append_message(int field, std::string& bytes, const auto& write) {
  constexpr int has_length = 2;
  constexpr std::size_t length_bytes = 5;
  bytes += static_cast<char>(field << 3 | has_length);
  const std::size_t start = bytes.append(length_bytes, 0).size();
  write();
  for (std::size_t i = 0, length = bytes.size() - start; i < length_bytes; ++i, length >>= 7U)
    bytes[start - length_bytes + i] =
        static_cast<char>((length & 127U) | (i + 1 < length_bytes ? 128U : 0U));
}

void append_flock(const sim::Flock& flock, std::string& bytes) {
  constexpr std::size_t boids_at_a_time = 16384;
  for (std::size_t first = 0; first < flock.size(); first += boids_at_a_time) {
    v1::StoredFlock part;
    wire::write_columns(flock, first, boids_at_a_time, part);
    require(part.AppendToString(&bytes), "a part of a flock is under 2 GB");
  }
}

}  // namespace

void append_stage(int field, const Stage& stage, std::string& bytes) {
  const sim::World& world = *stage.world;
  v1::StoredStage stored;
  write_world(world, {}, *stored.mutable_world());
  write_game(world, *stored.mutable_world());
  write_scenario(world.scenario, *stored.mutable_world()->mutable_scenario());
  stored.mutable_world()->clear_flocks();
  write_scenario(*stage.home, *stored.mutable_home());
  stored.set_paused(stage.paused);
  if (stage.origin && stage.origin->settings != stage.home->settings)
    write_scenario({.settings = stage.origin->settings}, *stored.mutable_origin());

  std::size_t size = bytes.size() + stored.ByteSizeLong() + 1024;
  for (const sim::Flock& flock : world.flocks)
    size += ((column_count + flock.variables.size()) * sizeof(float) + 1) * flock.size();
  bytes.reserve(size);
  append_message(field, bytes, [&] {
    require(stored.AppendToString(&bytes), "a world without its boids is under 2 GB");
    append_message(v1::StoredStage::kWorldFieldNumber, bytes, [&] {
      for (const sim::Flock& flock : world.flocks)
        append_message(v1::StoredWorld::kFlocksFieldNumber, bytes,
                       [&] { append_flock(flock, bytes); });
    });
  });
}

}  // namespace boids::session
