// The processor's vectors, and lists of the lanes that a mask picks. Highway includes this once for
// each instruction set, hence the unusual guard.
#if defined(BOIDS_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_SIMD_INL
#undef BOIDS_SIMD_INL
#else
#define BOIDS_SIMD_INL
#endif

#include <array>
#include <bit>
#include <cstring>

#include <hwy/highway.h>

#include "server/sim/index/grid.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, column_padding> floats;
inline constexpr std::uint32_t width = hn::MaxLanes(floats);
inline constexpr hn::RebindToSigned<decltype(floats)> ints;
inline constexpr hn::RebindToUnsigned<decltype(floats)> indexes;
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Indexes = hn::Vec<decltype(indexes)>;
using Mask = hn::Mask<decltype(floats)>;

HWY_INLINE Floats splat(float value) { return hn::Set(floats, value); }

/// The numbers from `first` up. Highway's Iota goes through memory, unless they are constants.
HWY_INLINE Indexes series_from(std::size_t first) {
  return hn::Add(hn::Set(indexes, static_cast<std::uint32_t>(first)), hn::Iota(indexes, 0));
}

/// A bit for each lane, with the first lowest.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(floats, mask, bytes.data());
  std::conditional_t<(width > 8), std::uint16_t, std::uint8_t> bits;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}
HWY_INLINE Mask mask_of(std::size_t bits) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{bits});
  return hn::LoadMaskBits(floats, bytes.data());
}
/// The lowest `count` bits, but at most 16.
HWY_INLINE unsigned first_bits(std::size_t count) {
  return (1U << std::min<std::size_t>(count, 16)) - 1;
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

/// Highway's Compress clears the other lanes, and on AMD's processors that waits for whatever was
/// last in the register.
HWY_INLINE Indexes places_of(std::size_t bits, std::size_t first) {
  const Indexes all = series_from(first);
  return {_mm512_mask_compress_epi32(all.raw, static_cast<__mmask16>(bits), all.raw)};
}

#else

/// For each mask of eight bits, the places of those that are set.
inline constexpr auto set_bits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (unsigned mask = 0; mask < 256; ++mask) {
    for (std::uint8_t bit = 0, found = 0; bit < 8; ++bit) {
      if ((mask >> bit & 1U) != 0) table[mask][found++] = bit;
    }
  }
  return table;
}();

/// Here Highway 1.0's Compress would copy its table at each call.
HWY_INLINE Indexes places_of(std::size_t bits, std::size_t first) {
  constexpr hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  return hn::Add(hn::Set(indexes, static_cast<std::uint32_t>(first)),
                 hn::PromoteTo(indexes, hn::LoadU(bytes, set_bits[bits].data())));
}

#endif

/// `bits` has one for each lane. Writes `first` plus the place of each that is set, and returns how
/// many that is. It needs room for a whole vector.
HWY_INLINE std::size_t list_set_bits(std::size_t bits, std::size_t first, std::uint32_t* out) {
  hn::StoreU(places_of(bits, first), indexes, out);
  return hwy::PopCount(bits);
}

/// As Slices::signed_at.
HWY_INLINE Ints slices_at(const Slices& slices, Floats values) {
  const Floats place = hn::Mul(hn::Sub(values, splat(slices.origin)), splat(slices.per_unit));
  return hn::ConvertTo(ints, hn::Min(hn::Max(place, splat(0)), splat(slices.last)));
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
