#include "server/stream/selector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "server/stream/sieve.hpp"

namespace boids::stream {
namespace {

double share_at(int thinning) { return std::exp2(-thinning / 4.0); }

}  // namespace

std::size_t Selector::sift_all(const sim::World& world, const Area& area, int thinning) {
  const auto last_hash = static_cast<std::int32_t>(share_at(thinning) * INT32_MAX);
  rows_.resize(world.flocks.size());
  counts_.clear();
  selection_.in_area = 0;
  std::size_t kept = 0;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const Sifted sifted = sift(world.flocks[species], area, last_hash, rows_[species]);
    counts_.push_back(sifted.kept);
    selection_.in_area += static_cast<std::uint32_t>(sifted.inside);
    kept += sifted.kept;
  }
  return kept;
}

const Selector::Selection& Selector::select(const sim::World& world, const Area& area,
                                            std::uint32_t budget, int& thinning) {
  std::size_t kept = sift_all(world, area, thinning);
  const double crowd = selection_.in_area;
  if (kept > budget || (thinning > 0 && crowd * share_at(thinning) < 0.65 * budget)) {
    thinning =
        std::max(0, static_cast<int>(std::ceil(4 * std::log2(std::max(crowd, 1.0) / budget))));
    while ((kept = sift_all(world, area, thinning)) > budget) ++thinning;
  }

  BoidTable& boids = selection_.boids;
  for (auto* column : {&boids.x, &boids.y, &boids.vx, &boids.vy}) column->resize(kept);
  boids.id.resize(kept);
  boids.species.resize(world.flocks.size() > 1 ? kept : 0);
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
  return selection_;
}

/// Each boid goes straight to its id's place, and a bitmap says which places to read back.
void Selector::order_by_table(const sim::World& world, std::uint32_t first_id, std::size_t range) {
  BoidTable& boids = selection_.boids;
  const bool mixed = !boids.species.empty();
  table_.resize(std::max(table_.size(), range));
  if (mixed) species_.resize(table_.size());
  present_.assign(range / 64 + 1, 0);
  for (std::size_t species = 0; species < counts_.size(); ++species) {
    const sim::Flock& flock = world.flocks[species];
    const std::span rows(rows_[species].data(), counts_[species]);
    for (const std::int32_t row : rows) {
      const auto i = static_cast<std::size_t>(row);
      const std::uint32_t slot = flock.id[i] - first_id;
      table_[slot] = {flock.x[i], flock.y[i], flock.vx[i], flock.vy[i]};
      present_[slot / 64] |= std::uint64_t{1} << (slot % 64);
    }
    for (const std::int32_t row : mixed ? rows : rows.first(0))
      species_[flock.id[static_cast<std::size_t>(row)] - first_id] =
          static_cast<std::uint8_t>(species);
  }
  std::size_t count = 0;
  for (std::uint32_t word = 0; word < present_.size(); ++word) {
    for (std::uint64_t bits = present_[word]; bits != 0; bits &= bits - 1)
      boids.id[count++] = first_id + 64 * word + static_cast<std::uint32_t>(std::countr_zero(bits));
  }
  // A stored world could hold one id twice, and then fewer come back than went in.
  for (auto* column : {&boids.x, &boids.y, &boids.vx, &boids.vy}) column->resize(count);
  boids.id.resize(count);
  boids.species.resize(mixed ? count : 0);
  for (std::size_t i = 0; i < count; ++i) {
    const Row row = table_[boids.id[i] - first_id];
    boids.x[i] = row.x;
    boids.y[i] = row.y;
    boids.vx[i] = row.vx;
    boids.vy[i] = row.vy;
  }
  for (std::size_t i = 0; i < boids.species.size(); ++i)
    boids.species[i] = species_[boids.id[i] - first_id];
}

void Selector::order_by_sorting(const sim::World& world) {
  static_assert(max_boids < 1U << 29U && max_species <= 8);
  std::vector<std::uint64_t> keys;
  for (std::size_t species = 0; species < counts_.size(); ++species) {
    for (const std::int32_t row : std::span(rows_[species].data(), counts_[species])) {
      const auto i = static_cast<std::size_t>(row);
      keys.push_back(std::uint64_t{world.flocks[species].id[i]} << 32U | i << 3U | species);
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys, {}, [](std::uint64_t key) { return key >> 32U; }).begin(),
             keys.end());
  BoidTable& boids = selection_.boids = {};
  for (const std::uint64_t key : keys) {
    const sim::Flock& flock = world.flocks[key & 7U];
    const std::size_t i = static_cast<std::uint32_t>(key) >> 3U;
    boids.x.push_back(flock.x[i]);
    boids.y.push_back(flock.y[i]);
    boids.vx.push_back(flock.vx[i]);
    boids.vy.push_back(flock.vy[i]);
    boids.id.push_back(flock.id[i]);
    if (world.flocks.size() > 1) boids.species.push_back(static_cast<std::uint8_t>(key & 7U));
  }
}

}  // namespace boids::stream
