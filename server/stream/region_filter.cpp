// Every stream looks at every boid of the world, so this runs on vectors.
#include "server/stream/region_filter.hpp"

#include <algorithm>

#include "common/core/hash.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/stream/region_filter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boids::stream::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

FilterCounts filter_on_target(const sim::Flock& flock, const Region& region, std::int32_t last_hash,
                              std::size_t most, std::int32_t* rows) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToUnsigned<decltype(floats)> words;
  const hn::RebindToSigned<decltype(floats)> ints;
  const float* const xs = flock.x.data();
  const float* const ys = flock.y.data();
  const bool cuts_z = region.floor > -Region::everything || region.ceiling < Region::everything;
  const float* const zs = cuts_z && flock.has_depth() ? flock.z.data() : nullptr;
  const std::uint32_t* const ids = flock.id.data();
  const std::size_t count = flock.size();
  const auto left = hn::Set(floats, region.left);
  const auto right = hn::Set(floats, region.right);
  const auto top = hn::Set(floats, region.top);
  const auto bottom = hn::Set(floats, region.bottom);
  FilterCounts counts;
  std::size_t i = 0;
  for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats)) {
    // A flock is nearly in order of y, so most vectors end at this test, without reading x.
    const auto y = hn::LoadU(floats, ys + i);
    auto level = hn::And(hn::Ge(y, top), hn::Le(y, bottom));
    if (hn::AllFalse(floats, level)) continue;
    if (zs != nullptr) {
      const auto z = hn::LoadU(floats, zs + i);
      level = hn::And(level, hn::And(hn::Ge(z, hn::Set(floats, region.floor)),
                                     hn::Le(z, hn::Set(floats, region.ceiling))));
    }
    const auto x = hn::LoadU(floats, xs + i);
    const auto inside =
        hn::RebindMask(ints, hn::And(level, hn::And(hn::Ge(x, left), hn::Le(x, right))));
    if (hn::AllFalse(ints, inside)) continue;
    auto hash = hn::LoadU(words, ids + i);  // mix32.
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), hn::Set(words, 0x85ebca6bU));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<13>(hash)), hn::Set(words, 0xc2b2ae35U));
    hash = hn::ShiftRight<1>(hn::Xor(hash, hn::ShiftRight<16>(hash)));
    const auto kept = hn::AndNot(hn::Gt(hn::BitCast(ints, hash), hn::Set(ints, last_hash)), inside);
    // By hand, because Highway's Compress is slow on AVX2 with g++ 12.
    std::uint64_t bits = 0;
    hn::StoreMaskBits(ints, kept, reinterpret_cast<std::uint8_t*>(&bits));
    std::int32_t* row = rows + std::min(counts.kept, most);
    for (std::size_t lane = 0; lane < hn::Lanes(floats); ++lane) {
      *row = static_cast<std::int32_t>(i + lane);
      row += bits >> lane & 1U;
    }
    counts.kept += hn::CountTrue(ints, kept);
    counts.inside += hn::CountTrue(ints, inside);
  }
  for (; i < count; ++i) {
    if (xs[i] < region.left || xs[i] > region.right || ys[i] < region.top || ys[i] > region.bottom)
      continue;
    if (zs != nullptr && (zs[i] < region.floor || zs[i] > region.ceiling)) continue;
    ++counts.inside;
    if (static_cast<std::int32_t>(mix32(ids[i]) >> 1U) <= last_hash)
      rows[std::min(counts.kept++, most)] = static_cast<std::int32_t>(i);
  }
  return counts;
}

}  // namespace boids::stream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::stream {

HWY_EXPORT(filter_on_target);

FilterCounts filter_boids(const sim::Flock& flock, const Region& region, std::int32_t last_hash,
                          std::size_t most, std::vector<std::int32_t>& rows) {
  constexpr std::size_t most_lanes = 64;
  rows.resize(std::max(rows.size(), std::min(flock.size(), most) + most_lanes));
  return HWY_DYNAMIC_DISPATCH(filter_on_target)(flock, region, last_hash, most, rows.data());
}

}  // namespace boids::stream
#endif
