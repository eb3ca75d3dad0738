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

/// Whether a vector has room for two packets, one in each half.
inline constexpr bool has_halves = width > packet_size;
/// The most boids that a packet has, where its size cannot change the result.
inline constexpr std::uint32_t large_packet_size = std::max(width, packet_size);

/// Consecutive boids of a block: up to packet_size, or in a search for the nearest up to
/// large_packet_size.
struct Packet {
  std::uint32_t lane;  ///< Of the first.
  std::uint32_t size;

  /// Which lanes hold its boids, in the vector that starts at the `part`th of them.
  HWY_INLINE Mask holds(std::uint32_t part) const { return hn::FirstN(floats, size - part); }
};

/// A candidate for each half of a vector.
struct TwoCandidates {
  std::size_t lower;
  std::size_t upper;
};

template <bool Deep>
HWY_INLINE Vectors<Deep> splat_of(Columns<Deep> columns, std::size_t candidate) {
  return columns.splat_of(candidate);
}
template <bool Deep>
HWY_INLINE Vectors<Deep> splat_of(Columns<Deep> columns, TwoCandidates two) {
  return select(hn::FirstN(floats, packet_size), columns.splat_of(two.lower),
                columns.splat_of(two.upper));
}
HWY_INLINE Ints splat_of(const std::uint32_t* ids, std::size_t candidate) {
  return hn::Set(ints, static_cast<std::int32_t>(ids[candidate]));
}
HWY_INLINE Ints splat_of(const std::uint32_t* ids, TwoCandidates two) {
  return hn::IfThenElse(hn::FirstN(ints, packet_size), splat_of(ids, two.lower),
                        splat_of(ids, two.upper));
}

/// Consecutive candidates, one for each lane.
struct EachItsOwn {};
HWY_INLINE Ints splat_of(const std::uint32_t* ids, EachItsOwn) {
  return hn::BitCast(ints, hn::LoadU(indexes, ids));
}

/// Which boids of a block are in the lanes of one vector.
class Seats {
 public:
  /// A packet's boids from the `part`th on.
  HWY_INLINE Seats(Packet packet, std::uint32_t part)
      : lower_(packet.lane + part), upper_(lower_ + packet_size), taken_(packet.holds(part)) {}
  /// A packet in each half.
  HWY_INLINE Seats(Packet lower, Packet upper)
      : lower_(lower.lane),
        upper_(upper.lane),
        taken_(mask_of(first_bits(lower.size) | first_bits(upper.size) << packet_size)) {}

  /// The lanes that hold a boid.
  HWY_INLINE Mask taken() const { return taken_; }

  template <bool Deep>
  HWY_INLINE Vectors<Deep> load(const LaneVectors& from) const {
    return {load(floats, from.x.data()), load(floats, from.y.data()),
            Deep ? load(floats, from.z.data()) : splat(0)};
  }

  HWY_INLINE Ints ids(const Block& block) const {
    const std::uint32_t* const first = &block.flock->id[block.span.begin];
    if (block.span.begin + std::max(lower_, upper_) + packet_size <= block.flock->size()) [[likely]]
      return hn::BitCast(ints, load(indexes, first));
    std::array<std::uint32_t, std::size_t{block_size} + widest_vector> padded{};
    std::copy_n(first, block.size(), padded.begin());
    return hn::BitCast(ints, load(indexes, padded.data()));
  }

  /// The lanes that hold no boid must be zero.
  template <class Vector>
  HWY_INLINE void add_to(Lanes& sum, Vector value) const {
    const auto add = [&](auto tag, std::uint32_t lane, auto some) HWY_ATTR {
      hn::StoreU(hn::Add(hn::LoadU(tag, &sum[lane]), some), tag, &sum[lane]);
    };
    if constexpr (has_halves) {
      const hn::Half<hn::DFromV<Vector>> half;
      add(half, lower_, hn::LowerHalf(half, value));
      add(half, upper_, UpperHalf(half, value));
    } else {
      add(floats, lower_, value);
    }
  }

 private:
  template <class Tag>
  HWY_INLINE hn::Vec<Tag> load(Tag tag, const hn::TFromD<Tag>* values) const {
    if constexpr (has_halves) {
      const hn::Half<Tag> half;  // Not every target has Combine, so it is found by its arguments.
      return Combine(tag, hn::LoadU(half, values + upper_), hn::LoadU(half, values + lower_));
    } else {
      return hn::LoadU(tag, values + lower_);
    }
  }

  std::uint32_t lower_;  ///< The lanes of the block at which the halves start.
  std::uint32_t upper_;
  Mask taken_;
};

/// Which candidates a vector of boids can see, however far.
template <bool Deep>
class Sight {
 public:
  HWY_INLINE Sight(const Block& block, const Seats& seats, const RowIndex& others, Vec3 shift,
                   float radius, FieldOfView view)
      : position_(seats.load<Deep>(block.position)),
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
      heading_ = unit(seats.load<Deep>(block.velocity));
      // A boid that stands still has no heading, and sees all round.
      view_limit_ = hn::IfThenElse(has_direction(heading_),
                                   splat(view.cosine * std::abs(view.cosine)), splat(-2));
    }
    if (strangers_only_) species_ = species_of(seats.ids(block));
  }

  /// One boid's sight in every lane, to try on a vector of candidates.
  HWY_INLINE Sight of_lane(std::uint32_t lane) const {
    const auto own = hn::IndicesFromVec(floats, hn::Set(ints, static_cast<std::int32_t>(lane)));
    const auto pick = [own](Floats all) HWY_ATTR { return hn::TableLookupLanes(all, own); };
    Sight one = *this;
    one.position_ = {pick(position_.x), pick(position_.y), pick(position_.z)};
    one.heading_ = {pick(heading_.x), pick(heading_.y), pick(heading_.z)};
    one.view_limit_ = pick(view_limit_);
    one.species_ = hn::BitCast(ints, pick(hn::BitCast(floats, species_)));
    return one;
  }

  bool sees_all() const { return !folds_ && !narrow_ && !strangers_only_; }
  bool has_only_a_blind_spot() const { return !folds_ && narrow_ && !strangers_only_; }

  /// The boids that do not have the candidate behind them.
  HWY_INLINE Mask faces(Vectors<Deep> offset, Floats squared) const {
    // cos(angle) >= view.cosine, with both sides squared but keeping their signs, to spare a root.
    const Floats ahead = dot(offset, heading_);
    return hn::Ge(hn::Mul(ahead, hn::Abs(ahead)), hn::Mul(view_limit_, squared));
  }

  /// The boids that face the candidate, do not pass over its species, and have no nearer copy of
  /// it.
  template <class Candidate>
  HWY_INLINE Mask sees(const std::uint32_t* ids, Candidate candidate, Vectors<Deep> position,
                       Vectors<Deep> offset, Floats squared) const {
    Mask seen = narrow_ ? faces(offset, squared) : hn::FirstN(floats, width);
    if (strangers_only_) {
      const Ints species = species_of(splat_of(ids, candidate));
      seen = hn::AndNot(hn::RebindMask(floats, hn::Eq(species_, species)), seen);
    }
    if (!folds_) return seen;
    const Vectors<Deep> straight = position - position_;
    seen = hn::And(seen, hn::And(holds(across_, straight.x), holds(down_, straight.y)));
    return Deep ? hn::And(seen, holds(up_, straight.z)) : seen;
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
  static HWY_INLINE Ints species_of(Ints ids) { return hn::ShiftRight<species_shift>(ids); }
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
