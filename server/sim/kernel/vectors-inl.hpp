// Vec3's arithmetic for a vector of boids. Highway includes this once for each instruction set,
// hence the unusual guard. Only exactly rounded operations belong here: no inexact MulAdd and no
// approximate reciprocal, since those differ between processors.
#if defined(BOIDS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_VECTORS_INL
#undef BOIDS_VECTORS_INL
#else
#define BOIDS_VECTORS_INL
#endif

#include "server/sim/index/simd-inl.hpp"
#include "server/sim/kernel/block.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// A Vec3 for each lane. Unless `Deep`, z stays zero and costs nothing.
template <bool Deep>
struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

template <bool Deep>
HWY_INLINE Vectors<Deep> splat(Vec3 value) {
  return {splat(value.x), splat(value.y), splat(Deep ? value.z : 0)};
}
template <bool Deep>
HWY_INLINE Vectors<Deep> zeros() {
  return {splat(0), splat(0), splat(0)};
}

/// A flock's positions or its velocities.
template <bool Deep>
struct Columns {
  const float* x;
  const float* y;
  const float* z;

  static Columns positions(const Flock& of) { return {of.x.data(), of.y.data(), of.z.data()}; }
  static Columns velocities(const Flock& of) { return {of.vx.data(), of.vy.data(), of.vz.data()}; }

  /// One boid's, in every lane.
  HWY_INLINE Vectors<Deep> splat_of(std::size_t boid) const {
    return {splat(x[boid]), splat(y[boid]), splat(Deep ? z[boid] : 0)};
  }
  /// Those of consecutive boids.
  HWY_INLINE Vectors<Deep> from(std::size_t first) const {
    return {hn::LoadU(floats, x + first), hn::LoadU(floats, y + first),
            Deep ? hn::LoadU(floats, z + first) : splat(0)};
  }
};

HWY_INLINE Floats load(const Lanes& from, std::size_t lane) {
  return hn::LoadU(floats, &from[lane]);
}
template <bool Deep>
HWY_INLINE Vectors<Deep> load(const LaneVectors& from, std::size_t lane) {
  return {load(from.x, lane), load(from.y, lane), Deep ? load(from.z, lane) : splat(0)};
}
HWY_INLINE void store(Floats value, Lanes& to, std::size_t lane) {
  hn::StoreU(value, floats, &to[lane]);
}
template <bool Deep>
HWY_INLINE void store(Vectors<Deep> value, LaneVectors& to, std::size_t lane) {
  store(value.x, to.x, lane);
  store(value.y, to.y, lane);
  if constexpr (Deep) store(value.z, to.z, lane);
}

template <bool Deep>
HWY_INLINE Vectors<Deep> operator+(Vectors<Deep> a, Vectors<Deep> b) {
  return {hn::Add(a.x, b.x), hn::Add(a.y, b.y), Deep ? hn::Add(a.z, b.z) : a.z};
}
template <bool Deep>
HWY_INLINE Vectors<Deep> operator-(Vectors<Deep> a, Vectors<Deep> b) {
  return {hn::Sub(a.x, b.x), hn::Sub(a.y, b.y), Deep ? hn::Sub(a.z, b.z) : a.z};
}
template <bool Deep>
HWY_INLINE Vectors<Deep> operator*(Vectors<Deep> a, Floats scale) {
  return {hn::Mul(a.x, scale), hn::Mul(a.y, scale), Deep ? hn::Mul(a.z, scale) : a.z};
}
HWY_INLINE void add_to(Lanes& sum, std::size_t lane, Floats value) {
  store(hn::Add(load(sum, lane), value), sum, lane);
}
template <bool Deep>
HWY_INLINE void add_to(LaneVectors& sum, std::size_t lane, Vectors<Deep> value) {
  store(load<Deep>(sum, lane) + value, sum, lane);
}
template <bool Deep>
HWY_INLINE Floats dot(Vectors<Deep> a, Vectors<Deep> b) {
  const Floats level = hn::Add(hn::Mul(a.x, b.x), hn::Mul(a.y, b.y));
  return Deep ? hn::Add(level, hn::Mul(a.z, b.z)) : level;
}

/// These two are for numbers that are not negative, whose bits are in the same order as they are.
/// Processors have more units that compare integers than floats.
HWY_INLINE Mask is_less(Floats a, Floats b) {
  return hn::RebindMask(floats, hn::Lt(hn::BitCast(ints, a), hn::BitCast(ints, b)));
}
HWY_INLINE Floats greater(Floats a, Floats b) {
  return hn::BitCast(floats, hn::Max(hn::BitCast(ints, a), hn::BitCast(ints, b)));
}

template <bool Deep>
HWY_INLINE Vectors<Deep> select(Mask where, Vectors<Deep> yes, Vectors<Deep> no) {
  return {hn::IfThenElse(where, yes.x, no.x), hn::IfThenElse(where, yes.y, no.y),
          Deep ? hn::IfThenElse(where, yes.z, no.z) : no.z};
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
template <bool Deep>
HWY_INLINE Vectors<Deep> add_where(Mask where, Vectors<Deep> sum, Vectors<Deep> value) {
  return {add_where(where, sum.x, value.x), add_where(where, sum.y, value.y),
          Deep ? add_where(where, sum.z, value.z) : sum.z};
}

template <bool Deep>
HWY_INLINE Mask has_direction(Vectors<Deep> a) {
  return hn::Gt(dot(a, a), splat(negligible_squared));
}

/// Scaled to a length, or zero if `a` has no direction.
template <bool Deep>
HWY_INLINE Vectors<Deep> with_length(Vectors<Deep> a, Floats length) {
  const Floats actual = hn::Sqrt(hn::Max(dot(a, a), splat(negligible_squared)));
  return select(has_direction(a), a * hn::Div(length, actual), zeros<Deep>());
}

template <bool Deep>
HWY_INLINE Vectors<Deep> unit(Vectors<Deep> a) {
  return with_length(a, splat(1));
}

template <bool Deep>
HWY_INLINE Vectors<Deep> capped(Vectors<Deep> a, Floats max_length) {
  const Floats actual = hn::Sqrt(hn::Max(dot(a, a), splat(negligible_squared)));
  return a * hn::Min(hn::Div(max_length, actual), splat(1));
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
