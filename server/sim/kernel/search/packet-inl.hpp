// A packet of boids that searches for its neighbours: where it is, and whom its boids can see.
#if defined(BOIDS_PACKET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PACKET_INL
#undef BOIDS_PACKET_INL
#else
#define BOIDS_PACKET_INL
#endif

#include <cmath>
#include <limits>

#include "server/sim/interruption.hpp"
#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Whose neighbours are sought, and among whom.
struct Query {
  const Block& block;
  const RowIndex& others;
  Vec3 shift;  ///< Of the copy of the others that is searched.
  Sums& sums;
};

/// Up to packet_size consecutive boids of a block.
struct Packet {
  std::uint32_t lane;  ///< Of the first.
  std::uint32_t size;

  /// Which lanes hold its boids, in the vector that starts at the `part`th of them.
  HWY_INLINE Mask holds(std::uint32_t part) const { return hn::FirstN(floats, size - part); }
};

HWY_INLINE void find_range(const Lanes& values, Packet packet, float& min, float& max) {
  Floats low = splat(values[packet.lane]);
  Floats high = low;
  for (std::uint32_t part = 0; part < packet_size && (part == 0 || part < packet.size);
       part += width) {
    const Floats own = hn::IfThenElse(packet.holds(part), load(values, packet.lane + part), low);
    low = hn::Min(low, own);
    high = hn::Max(high, own);
  }
  min = hn::GetLane(hn::MinOfLanes(floats, low));
  max = hn::GetLane(hn::MaxOfLanes(floats, high));
}

/// The box round a packet's boids, less a shift.
template <bool Deep>
HWY_INLINE Box box_of(const Block& block, Packet packet, Vec3 shift) {
  const LaneVectors& position = block.position;
  Box box{{position.x[packet.lane], 0}, {position.x[packet.lane + packet.size - 1], 0}};
  find_range(position.y, packet, box.min.y, box.max.y);
  if constexpr (Deep) find_range(position.z, packet, box.min.z, box.max.z);
  return box - (Deep ? shift : shift.xy());
}

/// Measures how far a vector of candidates is from a packet's box.
template <bool Deep>
struct BoxGap {
  HWY_INLINE explicit BoxGap(const Box& box)
      : min(splat<Deep>(box.min)), max(splat<Deep>(box.max)) {}

  /// Rounding is monotonic, so no boid of the packet finds a candidate nearer than this.
  HWY_INLINE Floats squared(Vectors<Deep> at) const {
    const Vectors<Deep> gap = at - Vectors<Deep>{hn::Min(hn::Max(at.x, min.x), max.x),
                                                 hn::Min(hn::Max(at.y, min.y), max.y),
                                                 hn::Min(hn::Max(at.z, min.z), max.z)};
    return dot(gap, gap);
  }

  Vectors<Deep> min;
  Vectors<Deep> max;
};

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

/// Writes `first` plus the place of each bit that is set, and returns how many that is. It needs
/// room for a whole vector.
HWY_INLINE std::size_t list_set_bits(std::size_t bits, std::size_t first, std::uint32_t* out) {
  const auto places =
      hn::LoadU(hn::Rebind<std::uint8_t, decltype(floats)>(), set_bits[bits].data());
  hn::StoreU(
      hn::Add(hn::PromoteTo(indexes, places), hn::Set(indexes, static_cast<std::uint32_t>(first))),
      indexes, out);
  return hwy::PopCount(bits);
}

/// Lists those of the packet_size boids from `first` on that are before `end`, and whose squared
/// gap is below `limit`. Returns how many.
template <bool Deep>
HWY_INLINE std::size_t list_near(Columns<Deep> positions, std::size_t first, std::size_t end,
                                 const BoxGap<Deep>& gap, Floats limit, std::uint32_t* out) {
  const std::size_t in_run = (1U << std::min<std::size_t>(end - first, packet_size)) - 1;
  std::size_t count = 0;
  for (std::uint32_t part = 0; part < packet_size; part += width) {
    const Mask near = is_less(gap.squared(positions.from(first + part)), limit);
    count += list_set_bits(bits_of(near) & in_run >> part, first + part, out + count);
  }
  return count;
}

/// The ids of the vector of boids that starts at this lane of a block.
HWY_INLINE Ints ids_at(const Block& block, std::uint32_t lane) {
  std::array<std::uint32_t, width> ids;
  for (std::uint32_t i = 0; i < width; ++i)
    ids[i] = block.flock->id[std::min(block.span.begin + lane + i, block.span.end - 1)];
  return hn::BitCast(ints, hn::LoadU(indexes, ids.data()));
}

/// Which candidates a vector of boids can see, however far.
template <bool Deep>
class Sight {
 public:
  HWY_INLINE Sight(const Block& block, std::uint32_t lane, const RowIndex& others, Vec3 shift,
                   float radius, FieldOfView view)
      : position_(load<Deep>(block.position, lane)),
        folds_(others.folds(radius)),
        narrow_(view.cosine > -1),
        strangers_only_(view.strangers_only) {
    if (folds_) {
      const Vec3 lap = others.space().lap(far);
      across_ = nearest_with(shift.x, lap.x);
      down_ = nearest_with(shift.y, lap.y);
      if constexpr (Deep) up_ = nearest_with(shift.z, lap.z);
    }
    if (narrow_) {
      heading_ = unit(load<Deep>(block.velocity, lane));
      // A boid that stands still has no heading, and sees all round.
      view_limit_ = hn::IfThenElse(has_direction(heading_),
                                   splat(view.cosine * std::abs(view.cosine)), splat(-2));
    }
    if (strangers_only_) species_ = hn::ShiftRight<species_shift>(ids_at(block, lane));
  }

  /// Makes a distance infinite for the boids to which another copy of the candidate is nearer.
  HWY_INLINE Floats hide_further_copy(Floats distance, Vectors<Deep> candidate) const {
    if (!folds_) return distance;
    const Vectors<Deep> straight = candidate - position_;
    Mask nearest = hn::And(holds(across_, straight.x), holds(down_, straight.y));
    if constexpr (Deep) nearest = hn::And(nearest, holds(up_, straight.z));
    return hidden(hn::Not(nearest), distance);
  }

  /// Makes it infinite for the boids that have the candidate behind them, or pass over its species.
  HWY_INLINE Floats hide_unseen(Floats distance, const std::uint32_t& id, Vectors<Deep> offset,
                                Floats squared) const {
    if (strangers_only_) {
      const Ints species = hn::Set(ints, static_cast<std::int32_t>(id >> species_shift));
      distance = hidden(hn::RebindMask(floats, hn::Eq(species_, species)), distance);
    }
    if (!narrow_) return distance;
    // cos(angle) < view.cosine, with both sides squared but keeping their signs, to spare a root.
    const Floats ahead = dot(offset, heading_);
    return hidden(hn::Lt(hn::Mul(ahead, hn::Abs(ahead)), hn::Mul(view_limit_, squared)), distance);
  }

  static HWY_INLINE Floats hidden(Mask where, Floats distance) {
    return hn::IfThenElse(where, splat(far), distance);
  }

 private:
  static constexpr float far = std::numeric_limits<float>::infinity();

  struct Range {
    float min = 0;
    float max = 0;
  };

  /// The unshifted offsets to which Space::offset adds this shift.
  static Range nearest_with(float shift, float size) {
    if (shift == 0) return {-size / 2, size / 2};
    const float past_half = std::nextafter(size / 2, far);
    return shift < 0 ? Range{past_half, far} : Range{-far, -past_half};
  }
  static HWY_INLINE Mask holds(Range range, Floats value) {
    return hn::And(hn::Ge(value, splat(range.min)), hn::Le(value, splat(range.max)));
  }

  Vectors<Deep> position_;
  Vectors<Deep> heading_ = zeros<Deep>();
  Floats view_limit_ = splat(0);
  Ints species_ = hn::Zero(ints);
  Range across_;
  Range down_;
  Range up_;
  bool folds_;
  bool narrow_;
  bool strangers_only_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
