#include "server/sim/index/survey.hpp"

#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>

#include "common/core/hash.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/index/survey.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/index/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

std::pair<float, float> range_on_target(std::span<const float> values) {
  Floats low = splat(values[0]);
  Floats high = low;
  const auto take = [&](Floats some) HWY_ATTR {
    low = hn::Min(low, some);
    high = hn::Max(high, some);
  };
  if (values.size() < width) {
    for (const float value : values) take(splat(value));
  } else {
    for (std::size_t i = 0; i < values.size(); i += width)
      take(hn::LoadU(floats, &values[std::min(i, values.size() - width)]));
  }
  // The sums turn -0 into 0, or it would depend on the order which of them is found.
  return {hn::GetLane(hn::MinOfLanes(floats, low)) + 0.0F,
          hn::GetLane(hn::MaxOfLanes(floats, high)) + 0.0F};
}

/// Adds the indexes of the boids whose lot, which follows from their id, is at most `highest`.
void draw_on_target(const std::uint32_t* ids, std::size_t begin, std::size_t end,
                    std::uint32_t highest, std::vector<std::uint32_t>& drawn) {
  constexpr std::uint32_t golden = 0x9e3779b1U;
  constexpr std::size_t batch = 1024;
  std::array<std::uint32_t, batch + width> found;
  std::size_t next = begin;
  while (next + width <= end) {
    std::size_t count = 0;
    for (const std::size_t last = std::min(next + batch, end); next + width <= last;
         next += width) {
      const Indexes lots = hn::Mul(hn::LoadU(indexes, ids + next), hn::Set(indexes, golden));
      const auto is_drawn = hn::Not(hn::Gt(lots, hn::Set(indexes, highest)));
      count += list_set_bits(bits_of(hn::RebindMask(floats, is_drawn)), next, &found[count]);
    }
    drawn.insert(drawn.end(), found.data(), found.data() + count);
  }
  for (; next < end; ++next) {
    if (ids[next] * golden <= highest) drawn.push_back(static_cast<std::uint32_t>(next));
  }
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(range_on_target);
HWY_EXPORT(draw_on_target);

std::pair<float, float> range_of(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(range_on_target)(values);
}

namespace {

Box box_round(const Flock& flock, std::size_t begin, std::size_t end) {
  const auto [left, right] = range_of({&flock.x[begin], end - begin});
  const auto [top, bottom] = range_of({&flock.y[begin], end - begin});
  if (!flock.has_depth()) return {{left, top}, {right, bottom}};
  const auto [floor, ceiling] = range_of({&flock.z[begin], end - begin});
  return {{left, top, floor}, {right, bottom, ceiling}};
}

}  // namespace

Survey survey(const Flock& flock, const Workers& workers) {
  if (flock.size() < small_flock) return {box_round(flock, 0, flock.size()), {}};
  const double share = std::min(2 / std::sqrt(static_cast<double>(flock.size())), 1.0);
  const auto highest = static_cast<std::uint32_t>(share * UINT32_MAX);
  Survey all{{flock.position(0), flock.position(0)}, {}};
  std::mutex mutex;
  workers.for_ranges(flock.size(), 32'768, [&](std::size_t begin, std::size_t end) {
    Survey part{box_round(flock, begin, end), {}};
    HWY_DYNAMIC_DISPATCH(draw_on_target)(flock.id.data(), begin, end, highest, part.sample);
    const std::scoped_lock lock(mutex);
    all.bounds = {least(all.bounds.min, part.bounds.min),
                  greatest(all.bounds.max, part.bounds.max)};
    all.sample.insert(all.sample.end(), part.sample.begin(), part.sample.end());
  });
  return all;
}

double side_like(float radius, const Flock& flock) {
  return radius * (flock.has_depth() ? 1.612 : std::sqrt(std::numbers::pi));
}

std::size_t pairs_within(double side, const Flock& flock, const Survey& found) {
  struct Square {
    std::uint64_t key;
    std::size_t boids;
  };
  // A hash table, at most half full, with linear probing.
  std::vector<Square> squares(std::bit_ceil(2 * found.sample.size()));
  const std::size_t mask = squares.size() - 1;
  std::size_t pairs = 0;
  for (const std::uint32_t i : found.sample) {
    const Vec3 at = flock.position(i) - found.bounds.min;
    const auto slice = [side](float way) {
      return static_cast<std::uint64_t>(std::min(way / side, 4e9));
    };
    const std::uint64_t layer = flock.has_depth() ? slice(at.z) * 0x9e3779b97f4a7c15U : 0;
    const std::uint64_t key = (slice(at.y) << 32U | slice(at.x)) + layer;
    std::size_t place = mix64(key) & mask;
    while (squares[place].boids > 0 && squares[place].key != key) place = (place + 1) & mask;
    squares[place].key = key;
    pairs += squares[place].boids++;
  }
  return pairs;
}

}  // namespace boids::sim
#endif
