// Vec2's arithmetic for a vector of boids. Highway includes this once for each instruction set,
// hence the unusual guard. Only exactly rounded operations belong here: no inexact MulAdd and no
// approximate reciprocal, since those differ between processors.
#if defined(BOIDS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_VECTORS_INL
#undef BOIDS_VECTORS_INL
#else
#define BOIDS_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "server/sim/kernel/block.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, packet_size> floats;
inline constexpr std::uint32_t width = hn::MaxLanes(floats);
inline constexpr hn::RebindToSigned<decltype(floats)> ints;
inline constexpr hn::RebindToUnsigned<decltype(floats)> indexes;
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;
using Mask = hn::Mask<decltype(floats)>;

struct Pair {
  Floats x;
  Floats y;
};

HWY_INLINE Floats splat(float value) { return hn::Set(floats, value); }
HWY_INLINE Pair splat(Vec2 value) { return {splat(value.x), splat(value.y)}; }
HWY_INLINE Pair zero_pair() { return splat(Vec2{}); }

HWY_INLINE Floats load(const Lanes& from, std::size_t lane) {
  return hn::LoadU(floats, &from[lane]);
}
HWY_INLINE Pair load(const LaneVectors& from, std::size_t lane) {
  return {load(from.x, lane), load(from.y, lane)};
}
HWY_INLINE void store(Floats value, Lanes& to, std::size_t lane) {
  hn::StoreU(value, floats, &to[lane]);
}
HWY_INLINE void store(Pair value, LaneVectors& to, std::size_t lane) {
  store(value.x, to.x, lane);
  store(value.y, to.y, lane);
}

HWY_INLINE Pair operator+(Pair a, Pair b) { return {hn::Add(a.x, b.x), hn::Add(a.y, b.y)}; }
HWY_INLINE Pair operator-(Pair a, Pair b) { return {hn::Sub(a.x, b.x), hn::Sub(a.y, b.y)}; }
HWY_INLINE Pair operator*(Pair a, Floats scale) {
  return {hn::Mul(a.x, scale), hn::Mul(a.y, scale)};
}
HWY_INLINE void add_to(Lanes& sum, std::size_t lane, Floats value) {
  store(hn::Add(load(sum, lane), value), sum, lane);
}
HWY_INLINE void add_to(LaneVectors& sum, std::size_t lane, Pair value) {
  store(load(sum, lane) + value, sum, lane);
}
HWY_INLINE Floats dot(Pair a, Pair b) { return hn::Add(hn::Mul(a.x, b.x), hn::Mul(a.y, b.y)); }

/// These two are for numbers that are not negative, whose bits are in the same order as they are.
/// Processors have more units that compare integers than floats.
HWY_INLINE Mask is_less(Floats a, Floats b) {
  return hn::RebindMask(floats, hn::Lt(hn::BitCast(ints, a), hn::BitCast(ints, b)));
}
HWY_INLINE Floats greater(Floats a, Floats b) {
  return hn::BitCast(floats, hn::Max(hn::BitCast(ints, a), hn::BitCast(ints, b)));
}

/// A bit for each lane, with the first lowest.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(floats, mask, bytes.data());
  return bytes[0];
}

HWY_INLINE Pair select(Mask where, Pair yes, Pair no) {
  return {hn::IfThenElse(where, yes.x, no.x), hn::IfThenElse(where, yes.y, no.y)};
}

/// All forms give the same bits for a sum that started at +0; each is the fastest on its targets. A
/// product with 0 or 1 is exact, so this is the one place where fusing it with the sum changes
/// nothing.
HWY_INLINE Floats add_where(Mask where, Floats sum, Floats value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::IfThenElse(where, hn::Add(sum, value), sum);
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  return hn::MulAdd(hn::IfThenElseZero(where, splat(1)), value, sum);
#else
  return hn::Add(sum, hn::IfThenElseZero(where, value));
#endif
}
HWY_INLINE Pair add_where(Mask where, Pair sum, Pair value) {
  return {add_where(where, sum.x, value.x), add_where(where, sum.y, value.y)};
}

HWY_INLINE Mask has_direction(Pair a) { return hn::Gt(dot(a, a), splat(negligible_squared)); }

/// Scaled to a length, or zero if `a` has no direction.
HWY_INLINE Pair with_length(Pair a, Floats length) {
  const Floats actual = hn::Sqrt(hn::Max(dot(a, a), splat(negligible_squared)));
  return select(has_direction(a), a * hn::Div(length, actual), zero_pair());
}

HWY_INLINE Pair unit(Pair a) { return with_length(a, splat(1)); }

HWY_INLINE Pair capped(Pair a, Floats max_length) {
  const Floats actual = hn::Sqrt(hn::Max(dot(a, a), splat(negligible_squared)));
  return a * hn::Min(hn::Div(max_length, actual), splat(1));
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
