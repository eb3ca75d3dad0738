#include "server/sim/world/id_rows.hpp"

#include <algorithm>
#include <bit>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

using IdLists = std::vector<std::vector<std::uint32_t>>;

/// With ids further apart than this on average, sorting them is quicker than a bit for each.
constexpr std::size_t widest_gap_for_bits = 512;

/// Replaces each id with the number of lower ones. All are from `lowest` to `lowest + range`.
BOIDS_WIDE_LOOPS void rank_by_bits(IdLists& lists, std::uint32_t lowest, std::size_t range) {
  struct Word {
    std::uint32_t bits = 0;
    std::uint32_t before = 0;
  };
  std::vector<Word> words(range / 32 + 1);
  for (const auto& ids : lists) {
    for (const std::uint32_t id : ids) words[(id - lowest) / 32].bits |= 1U << (id - lowest) % 32;
  }
  for (std::uint32_t total = 0; Word & word : words) {
    word.before = total;
    total += static_cast<std::uint32_t>(std::popcount(word.bits));
  }
  for (auto& ids : lists) {
    for (std::uint32_t& id : ids) {
      const Word word = words[(id - lowest) / 32];
      const std::uint32_t lower = word.bits & ((1U << (id - lowest) % 32) - 1);
      id = word.before + static_cast<std::uint32_t>(std::popcount(lower));
    }
  }
}

void rank_by_sorting(IdLists& lists) {
  std::vector<std::pair<std::uint32_t, std::uint32_t*>> all;
  for (auto& ids : lists) {
    for (std::uint32_t& id : ids) all.emplace_back(id, &id);
  }
  std::ranges::sort(all);
  for (std::uint32_t rank = 0; const auto& each : all) *each.second = rank++;
}

}  // namespace

IdRows::IdRows(const World& world) : world_(world) {
  const std::size_t count = world.boid_count();
  if (count == world.next_boid_id || count == 0) return;
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  for (const Flock& flock : world.flocks) {
    for (const std::uint32_t id : rows_.emplace_back(flock.id)) {
      lowest = std::min(lowest, id);
      highest = std::max(highest, id);
    }
  }
  const std::size_t range = highest - lowest;
  range <= widest_gap_for_bits* count ? rank_by_bits(rows_, lowest, range) : rank_by_sorting(rows_);
}

}  // namespace boids::sim
