#include "server/sim/world/ray_fan.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/world/ray_fan.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

using Batch = RayFan::Batch;

template <bool Deep>
std::size_t add_in(const Flock& flock, std::span<const Span> spans, const RayFan::Ring& ring,
                   const RayFan::Aim& aim, std::vector<Batch>& batches, std::size_t count) {
  const auto positions = Columns<Deep>::positions(flock);
  const Floats inner = splat(ring.inner * ring.inner);
  const Floats outer = splat(ring.outer * ring.outer);
  const Vectors<Deep> reach = splat<Deep>(ring.reach);
  const Vectors<Deep> heading = splat<Deep>(aim.heading);
  const Vectors<Deep> up = splat<Deep>(Deep ? cross(aim.heading, side_of(aim.heading)) : Vec3{});
  // A boid is out of sight if it is further than this from the part of the plane that rays cover.
  const float near = 1.01F * aim.body + 1e-4F * ring.outer;
  const Floats rear = splat(-near - aim.backward * ring.outer);
  const auto is_in_sight = [&](Vectors<Deep> offset) HWY_ATTR {
    const Floats squared = dot(offset, offset);
    Mask is = hn::AndNot(is_less(squared, inner), is_less(squared, outer));
    is = hn::And(is, hn::Ge(dot(offset, heading), rear));
    is = hn::And(is,
                 hn::And(hn::Le(hn::Abs(offset.x), reach.x), hn::Le(hn::Abs(offset.y), reach.y)));
    if constexpr (Deep) {
      is = hn::And(is, hn::Le(hn::Abs(offset.z), reach.z));
      is = hn::And(is, hn::Le(hn::Abs(dot(offset, up)), splat(near)));
    }
    return is;
  };

  Batch* batch = &batches[count];
  std::uint32_t filled = 0;
  std::uint64_t in_sight = 0;
  const auto close_batch = [&] {
    batch->in_sight = in_sight;
    count += static_cast<std::size_t>(in_sight != 0);
    if (count == batches.size()) batches.emplace_back();
    batch = &batches[count];
    filled = 0;
    in_sight = 0;
  };
  for (const Span& span : spans) {
    const Vectors<Deep> from = splat<Deep>(aim.origin - span.shift);
    for (std::uint32_t first = span.begin; first < span.end; first += width) {
      if (filled + width > Batch::size) close_batch();
      const Vectors<Deep> offset = positions.from(first) - from;
      hn::StoreU(offset.x, floats, &batch->x[filled]);
      hn::StoreU(offset.y, floats, &batch->y[filled]);
      if constexpr (Deep) hn::StoreU(offset.z, floats, &batch->z[filled]);
      const std::uint32_t boids = std::min(span.end - first, width);
      in_sight |= std::uint64_t{bits_of(is_in_sight(offset)) & ((1U << boids) - 1)} << filled;
      filled += boids;
    }
  }
  close_batch();
  return count;
}

/// How far a centre is from the line of a ray. In a flat world it has a sign.
template <bool Deep>
HWY_INLINE Floats aside_of(Vectors<Deep> centre, Vectors<Deep> way) {
  const Floats level = hn::Sub(hn::Mul(centre.x, way.y), hn::Mul(centre.y, way.x));
  if constexpr (!Deep) return level;
  const Vectors<Deep> across{hn::Sub(hn::Mul(centre.y, way.z), hn::Mul(centre.z, way.y)),
                             hn::Sub(hn::Mul(centre.z, way.x), hn::Mul(centre.x, way.z)), level};
  return hn::Sqrt(dot(across, across));
}

template <bool Deep>
void cast_in(const RayFan::Aim& aim, std::span<const Batch> batches, RayFan::Bundle& bundle) {
  // These make the same ways as turned_aside.
  const bool is_level = aim.heading.z == 0;
  const Vec3 side = is_level ? perpendicular(aim.heading.xy()) : side_of(aim.heading);
  const float stretch = is_level ? aim.side : aim.side * length(aim.heading);
  const Floats body = splat(aim.body);
  for (std::size_t ray = 0; ray < bundle.rays; ray += width) {
    const Vectors<Deep> way =
        splat<Deep>(aim.heading) * hn::LoadU(floats, &bundle.cosines[ray]) +
        splat<Deep>(side) * hn::Mul(hn::LoadU(floats, &bundle.sines[ray]), splat(stretch));
    Floats least = hn::LoadU(floats, &bundle.distances[ray]);
    for (const Batch& batch : batches) {
      const Columns<Deep> centres{batch.x.data(), batch.y.data(), batch.z.data()};
      for (std::uint64_t left = batch.in_sight; left != 0; left &= left - 1) {
        const auto centre = centres.splat_of(hwy::Num0BitsBelowLS1Bit_Nonzero64(left));
        const Floats ahead = dot(centre, way);
        const Floats aside = aside_of(centre, way);
        const Floats depth = hn::Sqrt(hn::Abs(hn::Sub(hn::Mul(body, body), hn::Mul(aside, aside))));
        const Mask hits = hn::And(hn::Gt(ahead, splat(0)), hn::Lt(hn::Abs(aside), body));
        least = hn::IfThenElse(hits, hn::Min(least, hn::Sub(ahead, depth)), least);
      }
    }
    hn::StoreU(greater(least, splat(0)), floats, &bundle.distances[ray]);
  }
}

}  // namespace

std::size_t add_on_target(const Flock& flock, std::span<const Span> spans, const RayFan::Ring& ring,
                          const RayFan::Aim& aim, std::vector<Batch>& batches, std::size_t count) {
  return (flock.has_depth() ? add_in<true> : add_in<false>)(flock, spans, ring, aim, batches,
                                                            count);
}

void cast_on_target(const RayFan::Aim& aim, bool has_depth, std::span<const Batch> batches,
                    RayFan::Bundle& bundle) {
  (has_depth ? cast_in<true> : cast_in<false>)(aim, batches, bundle);
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(add_on_target);
HWY_EXPORT(cast_on_target);

RayFan::RayFan(std::span<const float> angles, float body)
    : size_(2 * angles.size() + 1), bundles_((size_ - 1) / bundle_size + 1), batches_(1) {
  aim_.body = body;
  for (std::size_t ray = 0; ray < size_; ++ray) {
    const Vec2 turn = direction(ray == 0 ? 0 : angles[(ray - 1) / 2]);
    Bundle& bundle = bundles_[ray / bundle_size];
    bundle.cosines[bundle.rays] = turn.x;
    bundle.sines[bundle.rays++] = ray % 2 == 1 ? turn.y : -turn.y;
    aim_.backward = std::max(aim_.backward, -turn.x);
  }
}

void RayFan::add(const Flock& flock, std::span<const Span> spans, const Ring& ring) {
  if (flock.size() == 0) return;
  has_depth_ = flock.has_depth();
  batch_count_ =
      HWY_DYNAMIC_DISPATCH(add_on_target)(flock, spans, ring, aim_, batches_, batch_count_);
}

void RayFan::cast(Bundle& bundle) const {
  const std::span fresh(&batches_[bundle.batches_met], batch_count_ - bundle.batches_met);
  HWY_DYNAMIC_DISPATCH(cast_on_target)(aim_, has_depth_, fresh, bundle);
  bundle.batches_met = batch_count_;
}

}  // namespace boids::sim
#endif
