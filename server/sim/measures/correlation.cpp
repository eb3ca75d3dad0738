// The measure correlation_length. measures.hpp declares it.
//
// Going outward through the pairs, the running sum of their products rises while the correlation is
// positive, and falls after that. So it peaks where the correlation crosses zero. There are too
// many pairs to sort, so they are added up in bins. Within a bin the sum can rise by no more than
// its positive products. The bins that could hold the peak are split, until each is one distance.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "common/core/hash.hpp"
#include "common/core/wide_loops.hpp"
#include "server/sim/index/grid.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// Up to max_correlated boids, chosen and ordered by their ids alone, less their mean velocity.
Flock fluctuations_in(const World& world) {
  std::vector<std::tuple<std::uint32_t, const Flock*, std::size_t>> ranked;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i)
      ranked.emplace_back(mix32(flock.id[i]), &flock, i);
  }
  const std::span chosen(ranked.data(), std::min(ranked.size(), max_correlated));
  std::ranges::nth_element(ranked, ranked.begin() + std::ssize(chosen));
  std::ranges::sort(chosen);
  Flock boids;
  for (PaddedColumn* axis : {&boids.z, &boids.vz}) axis->resize(chosen.size());
  boids.resize(chosen.size());
  for (std::size_t place = 0; const auto& [rank, flock, i] : chosen) {
    boids.set_position(place, flock->position(i));
    boids.set_velocity(place++, flock->velocity(i));
  }
  for (PaddedColumn* axis : {&boids.vx, &boids.vy, &boids.vz}) {
    const double mean =
        std::accumulate(axis->begin(), axis->end(), 0.0) / static_cast<double>(boids.size());
    for (float& value : *axis) value = static_cast<float>(value - mean);
  }
  return boids;
}

/// A key is the bits of a squared distance, which are in the distances' order, less those of a
/// floor that only a distance of 0 is below.
struct KeyRange {
  explicit KeyRange(const Flock& boids) {
    float least = 1;
    float most = 0;
    for (const PaddedColumn* axis : {&boids.x, &boids.y, &boids.z}) {
      const auto [low, high] = range_of(*axis);
      most += (high - low) * (high - low);
      for (const float value : *axis) least = std::min(least, value != 0 ? std::abs(value) : 1);
    }
    const float step = least * 0x1p-26F;  // Below the last place of any coordinate.
    floor = std::bit_cast<std::uint32_t>(step * step);
    last = of(most);
  }

  std::uint32_t of(float squared) const {
    return std::max(std::bit_cast<std::uint32_t>(squared), floor) - floor;
  }
  float squared_of(std::uint32_t key) const {
    return key == 0 ? 0 : std::bit_cast<float>(key + floor);
  }

  std::uint32_t floor = 0;
  std::uint32_t last = 0;
};

/// Pairs one boid with each before it. `lap` is the world's size, or if it does not wrap infinite.
BOIDS_WIDE_LOOPS void pair_with_earlier(const Flock& boids, std::size_t i, Vec3 lap, KeyRange range,
                                        std::uint32_t* __restrict keys,
                                        float* __restrict products) {
  const auto apart = [](float a, float b, float round) {
    return std::min(std::abs(a - b), round - std::abs(a - b));
  };
  const Vec3 at = boids.position(i);
  const Vec3 velocity = boids.velocity(i);
  for (std::size_t j = 0; j < i; ++j) {
    const Vec3 way{apart(at.x, boids.x[j], lap.x), apart(at.y, boids.y[j], lap.y),
                   apart(at.z, boids.z[j], lap.z)};
    keys[j] = range.of(dot(way, way));
    products[j] = dot(velocity, {boids.vx[j], boids.vy[j], boids.vz[j]});
  }
}

/// Sets a byte to 1 for each key from `low` to `high`, and to 0 for each other.
BOIDS_WIDE_LOOPS void mark_between(std::span<const std::uint32_t> keys, std::uint32_t low,
                                   std::uint32_t high, std::uint8_t* __restrict marks) {
  for (std::size_t i = 0; i < keys.size(); ++i)
    marks[i] = static_cast<std::uint8_t>(keys[i] - low <= high - low);
}

class PeakFinder {
 public:
  PeakFinder(const Flock& boids, const Space& space)
      : boids_(boids),
        lap_(space.lap(std::numeric_limits<float>::infinity())),
        keys_(boids),
        // The more pairs there are, the narrower the first bins.
        first_shift_(23 - std::min(static_cast<unsigned>(std::bit_width(boids.size() / 2)), 13U)) {}

  float squared_at_peak() {
    std::vector<BinSums> bins((keys_.last >> first_shift_) + 1);
    for_each_row([sums = bins.data(), shift = first_shift_](auto keys, const float* products) {
      for (std::size_t j = 0; j < keys.size(); ++j) sums[keys[j] >> shift].add(products[j]);
    });
    look_into(bins, std::array{OpenBin{}}, first_shift_, nullptr);
    return keys_.squared_of(key_at_peak_);
  }

 private:
  static constexpr unsigned bits_per_split = 5;
  /// These two bound the memory. Past either, it takes more passes over all pairs.
  static constexpr std::size_t most_split_at_once = 1U << 15U;
  static constexpr std::size_t most_pairs_kept = 1U << 20U;

  struct Pair {
    std::uint32_t key;
    float product;
  };
  using Pairs = std::vector<Pair>;

  struct BinSums {
    double net = 0;
    double sizes = 0;  ///< Of the products' absolute values.

    void add(double product) { *this = {net + product, sizes + std::abs(product)}; }
  };

  /// One that could hold the peak.
  struct OpenBin {
    std::size_t index = 0;
    std::uint32_t first_key = 0;
    double before = 0;  ///< The running sum at its start.
  };

  /// How some bins are split. The parts of each are consecutive among the finer bins.
  struct Split {
    static constexpr std::uint16_t closed = UINT16_MAX;
    std::vector<std::uint16_t> ranks;  ///< For each bin, its place among those that are split.
    unsigned bits;                     ///< Of a key, which choose the part.
    unsigned shift;                    ///< How many bits come after those.
  };

  /// Calls `visit(keys, products)` for each boid, with its pairs with those before it.
  template <class Visit>
  void for_each_row(Visit visit) const {
    std::vector<std::uint32_t> keys(boids_.size());
    std::vector<float> products(boids_.size());
    for (std::size_t i = 0; i < boids_.size(); ++i) {
      pair_with_earlier(boids_, i, lap_, keys_, keys.data(), products.data());
      visit(std::span(keys).first(i), products.data());
    }
  }

  template <class Visit>
  void for_each_pair_between(std::uint32_t low, std::uint32_t high, Visit visit) const {
    std::vector<std::uint8_t> marks(boids_.size() + 64);  // Rows grow, so it is 0 past each.
    for_each_row([&](std::span<const std::uint32_t> keys, const float* products) {
      mark_between(keys, low, high, marks.data());
      for (std::size_t first = 0; first < keys.size(); first += 64) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < 64; i += 8) {
          std::uint64_t eight = 0;
          std::memcpy(&eight, &marks[first + i], sizeof eight);
          bits |= eight * 0x0102040810204080U >> 56U << i;  // Gathers a bit from each byte.
        }
        for (; bits != 0; bits &= bits - 1) {
          const std::size_t j = first + static_cast<std::size_t>(std::countr_zero(bits));
          visit(Pair{keys[j], products[j]});
        }
      }
    });
  }

  /// The bins are the parts of `wholes`, each 2^shift keys wide. `pairs` has all that are in them,
  /// unless it is null.
  void look_into(std::span<const BinSums> bins, std::span<const OpenBin> wholes, unsigned shift,
                 const Pairs* pairs) {
    const auto for_each_rising = [&, parts = bins.size() / wholes.size()](auto visit) {
      for (std::size_t index = 0; const OpenBin& whole : wholes) {
        double sum = whole.before;
        for (std::uint32_t part = 0; part < parts; ++part, ++index) {
          if (bins[index].sizes == 0) continue;
          if (bins[index].sizes > -bins[index].net)
            visit(OpenBin{index, whole.first_key + (part << shift), sum}, bins[index]);
          sum += bins[index].net;
        }
      }
    };
    double reached = peak_;
    for_each_rising([&](const OpenBin& bin, const BinSums& sums) {
      if (sums.net <= 0 || bin.before + sums.net <= reached) return;
      reached = bin.before + sums.net;
      if (shift == 0) std::tie(peak_, key_at_peak_) = std::pair(reached, bin.first_key);
    });
    if (shift == 0) return;
    std::vector<OpenBin> open;
    for_each_rising([&](const OpenBin& bin, const BinSums& sums) {
      if (bin.before + (sums.net + sums.sizes) / 2 >= reached) open.push_back(bin);
    });
    for (std::size_t first = 0; first < open.size(); first += most_split_at_once) {
      split(std::span(open).subspan(first, std::min(open.size() - first, most_split_at_once)),
            bins.size(), shift, pairs);
    }
  }

  void split(std::span<const OpenBin> open, std::size_t all, unsigned shift, const Pairs* pairs) {
    const unsigned bits = std::min(shift, bits_per_split);
    splits_.push_back({std::vector(all, Split::closed), bits, shift - bits});
    for (std::uint16_t rank = 0; const OpenBin& bin : open)
      splits_.back().ranks[bin.index] = rank++;
    std::vector<BinSums> parts(open.size() << bits);
    Pairs kept;
    const auto add = [&](Pair pair) {
      std::size_t bin = pair.key >> first_shift_;
      for (const Split& each : splits_) {
        const std::size_t rank = each.ranks[bin];
        if (rank == Split::closed) return;
        bin = rank << each.bits | (pair.key >> each.shift & ((1U << each.bits) - 1));
      }
      parts[bin].add(pair.product);
      if (kept.size() < most_pairs_kept) kept.push_back(pair);
    };
    if (pairs != nullptr) {
      std::ranges::for_each(*pairs, add);
    } else {
      for_each_pair_between(open.front().first_key, open.back().first_key + (1U << shift) - 1, add);
    }
    look_into(parts, open, shift - bits, kept.size() < most_pairs_kept ? &kept : nullptr);
    splits_.pop_back();
  }

  const Flock& boids_;
  Vec3 lap_;
  KeyRange keys_;
  unsigned first_shift_;
  std::vector<Split> splits_;  ///< From the first bins down to those that are being looked into.
  double peak_ = 0;
  std::uint32_t key_at_peak_ = 0;
};

}  // namespace

double correlation_length(const World& world) {
  if (world.boid_count() < 2) return 0;
  const Flock boids = fluctuations_in(world);
  return std::sqrt(double{PeakFinder(boids, world.settings().space()).squared_at_peak()});
}

}  // namespace boids::sim
