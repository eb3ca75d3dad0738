#include "server/stream/selector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "server/sim/edits/transfer.hpp"
#include "server/stream/region_filter.hpp"

namespace boids::stream {
namespace {

double share_at(int thinning) { return std::exp2(-thinning / 4.0); }

}  // namespace

std::size_t Selector::filter_all(const sim::World& world, const Region& region, int thinning) {
  const auto last_hash = static_cast<std::int32_t>(share_at(thinning) * INT32_MAX);
  rows_.resize(world.flocks.size());
  counts_.clear();
  selection_.in_region = 0;
  std::size_t kept = 0;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const FilterCounts counts =
        filter_boids(world.flocks[species], region, last_hash, rows_[species]);
    counts_.push_back(counts.kept);
    selection_.in_region += static_cast<std::uint32_t>(counts.inside);
    kept += counts.kept;
  }
  return kept;
}

const Selector::Selection& Selector::select(const sim::World& world, const Region& region,
                                            std::uint32_t budget, int& thinning) {
  if (region == Region() && world.flocks.size() == 1 && world.next_boid_id == world.boid_count() &&
      world.boid_count() <= budget) {
    thinning = 0;
    take_all(world.flocks[0]);
    return selection_;
  }
  std::size_t kept = filter_all(world, region, thinning);
  const double crowd = selection_.in_region;
  if (kept > budget || (thinning > 0 && crowd * share_at(thinning) < 0.65 * budget)) {
    thinning =
        std::max(0, static_cast<int>(std::ceil(4 * std::log2(std::max(crowd, 1.0) / budget))));
    while ((kept = filter_all(world, region, thinning)) > budget) ++thinning;
  }

  selection_.boids.id.resize(kept);
  places_.resize(kept);
  // Usually few boids have died, and then ids are dense from 0.
  const auto is_dense = [&](std::size_t range) { return range <= 3 * world.boid_count() + 65536; };
  std::uint32_t first_id = 0;
  if (!is_dense(world.next_boid_id)) {
    first_id = world.next_boid_id;
    for (std::size_t species = 0; species < counts_.size(); ++species) {
      for (std::size_t i = 0; i < counts_[species]; ++i)
        first_id = std::min(first_id,
                            world.flocks[species].id[static_cast<std::size_t>(rows_[species][i])]);
    }
  }
  if (is_dense(world.next_boid_id - first_id)) {
    order_by_table(world, first_id, world.next_boid_id - first_id);
  } else {
    order_by_sorting(world);
  }
  selection_.boids.id.resize(places_.size());
  sim::copy_boids(world, places_, selection_.boids);
  return selection_;
}

/// The commonest case: a whole flock of which none has died, so that each id is its own row.
void Selector::take_all(const sim::Flock& flock) {
  BoidTable& boids = selection_.boids;
  selection_.in_region = static_cast<std::uint32_t>(flock.size());
  boids.species.clear();
  boids.id.resize(flock.size());
  std::iota(boids.id.begin(), boids.id.end(), 0U);
  for_each_public_column([&](auto column) {
    column.of(boids).resize(column.of(flock).size());
    float* const target = column.of(boids).data();
    for (const std::uint32_t* id = flock.id.data(); const float value : column.of(flock))
      target[*id++] = value;
  });
}

/// Each boid goes straight to its id's entry, and a bitmap says which entries to read back.
void Selector::order_by_table(const sim::World& world, std::uint32_t first_id, std::size_t range) {
  table_.resize(std::max(table_.size(), range));
  present_.assign(range / 64 + 1, 0);
  for (std::uint32_t species = 0; species < counts_.size(); ++species) {
    const std::uint32_t* const ids = world.flocks[species].id.data();
    for (const std::int32_t row : std::span(rows_[species].data(), counts_[species])) {
      const std::uint32_t entry = ids[row] - first_id;
      table_[entry] = sim::packed_place(species, static_cast<std::size_t>(row));
      present_[entry / 64] |= std::uint64_t{1} << (entry % 64);
    }
  }
  std::size_t count = 0;
  for (std::uint32_t word = 0; word < present_.size(); ++word) {
    for (std::uint64_t bits = present_[word]; bits != 0; bits &= bits - 1) {
      const std::uint32_t entry = 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits));
      selection_.boids.id[count] = first_id + entry;
      places_[count++] = table_[entry];
    }
  }
  places_.resize(count);  // A stored world could hold one id twice.
}

void Selector::order_by_sorting(const sim::World& world) {
  std::vector<std::uint64_t> keys;
  for (std::size_t species = 0; species < counts_.size(); ++species) {
    for (const std::int32_t row : std::span(rows_[species].data(), counts_[species])) {
      const auto i = static_cast<std::size_t>(row);
      keys.push_back(std::uint64_t{world.flocks[species].id[i]} << 32U |
                     sim::packed_place(species, i));
    }
  }
  std::ranges::sort(keys);
  places_.clear();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i > 0 && keys[i] >> 32U == keys[i - 1] >> 32U) continue;
    selection_.boids.id[places_.size()] = static_cast<std::uint32_t>(keys[i] >> 32U);
    places_.push_back(static_cast<std::uint32_t>(keys[i]));
  }
}

}  // namespace boids::stream
