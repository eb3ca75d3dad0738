#include "server/stream/selector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "common/core/wide_loops.hpp"
#include "server/stream/region_filter.hpp"

namespace boids::stream {
namespace {

double share_at(int thinning) { return std::exp2(-thinning / 4.0); }

}  // namespace

std::size_t Selector::filter_all(const sim::World& world, const Region& region,
                                 std::uint32_t budget, int thinning) {
  const auto last_hash = static_cast<std::int32_t>(share_at(thinning) * INT32_MAX);
  rows_.resize(world.flocks.size());
  counts_.clear();
  selection_.in_region = 0;
  std::size_t kept = 0;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const FilterCounts counts =
        filter_boids(world.flocks[species], region, last_hash, budget, rows_[species]);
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
  std::size_t kept = filter_all(world, region, budget, thinning);
  const double crowd = selection_.in_region;
  if (kept > budget || (thinning > 0 && crowd * share_at(thinning) < 0.65 * budget)) {
    thinning =
        std::max(0, static_cast<int>(std::ceil(4 * std::log2(std::max(crowd, 1.0) / budget))));
    while ((kept = filter_all(world, region, budget, thinning)) > budget) ++thinning;
  }

  selection_.boids.id.clear();
  ranks_.resize(kept);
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
    rank_by_bitmap(world, first_id, world.next_boid_id - first_id);
  } else {
    rank_by_sorting(world);
  }
  copy_to_ranks(world);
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

/// A bitmap has the kept ids, and a boid's rank is the number of bits before its own.
BOIDS_WIDE_LOOPS void Selector::rank_by_bitmap(const sim::World& world, std::uint32_t first_id,
                                               std::size_t range) {
  std::vector<std::uint64_t> present(range / 64 + 1);
  std::uint32_t* rank = ranks_.data();
  for (std::size_t species = 0; species < counts_.size(); ++species) {
    const std::uint32_t* const ids = world.flocks[species].id.data();
    for (const std::int32_t row : kept_rows(species)) {
      const std::uint32_t bit = *rank++ = ids[row] - first_id;
      present[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  }
  std::vector<std::uint32_t> before(present.size());
  std::vector<std::uint32_t>& ids = selection_.boids.id;
  for (std::uint32_t word = 0; word < present.size(); ++word) {
    before[word] = static_cast<std::uint32_t>(ids.size());
    for (std::uint64_t bits = present[word]; bits != 0; bits &= bits - 1)
      ids.push_back(first_id + 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }
  for (std::uint32_t& bit : ranks_) {
    const std::uint64_t lower = present[bit / 64] & ((std::uint64_t{1} << (bit % 64)) - 1);
    bit = before[bit / 64] + static_cast<std::uint32_t>(std::popcount(lower));
  }
}

void Selector::rank_by_sorting(const sim::World& world) {
  std::vector<std::uint64_t> keys;
  for (std::size_t species = 0; species < counts_.size(); ++species) {
    for (const std::int32_t row : kept_rows(species))
      keys.push_back(std::uint64_t{world.flocks[species].id[static_cast<std::size_t>(row)]} << 32U |
                     keys.size());
  }
  std::ranges::sort(keys);
  std::vector<std::uint32_t>& ids = selection_.boids.id;
  for (const std::uint64_t key : keys) {
    const auto id = static_cast<std::uint32_t>(key >> 32U);
    if (ids.empty() || ids.back() != id) ids.push_back(id);
    ranks_[static_cast<std::uint32_t>(key)] = static_cast<std::uint32_t>(ids.size() - 1);
  }
}

/// One column at a time, so that the one being written at random stays in the cache.
void Selector::copy_to_ranks(const sim::World& world) {
  BoidTable& boids = selection_.boids;
  const auto fill = [&](auto& column, bool is_used, auto value_of) {
    column.resize(is_used ? boids.id.size() : 0);
    auto* const target = column.data();
    const std::uint32_t* rank = ranks_.data();
    for (std::size_t species = 0; species < counts_.size() && is_used; ++species) {
      for (const std::int32_t row : kept_rows(species))
        target[*rank++] = value_of(species, static_cast<std::size_t>(row));
    }
  };
  for_each_public_column([&](auto column) {
    const auto has_it = [&](const sim::Flock& flock) { return !column.of(flock).empty(); };
    fill(column.of(boids), std::ranges::any_of(world.flocks, has_it),
         [&](std::size_t species, std::size_t row) {
           const sim::Flock& flock = world.flocks[species];
           return column.use == ColumnUse::required || has_it(flock) ? column.of(flock)[row] : 0;
         });
  });
  fill(boids.species, world.flocks.size() > 1,
       [](std::size_t species, std::size_t) { return static_cast<std::uint8_t>(species); });
}

}  // namespace boids::stream
