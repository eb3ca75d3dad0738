// What one candidate adds to the sums of a vector of boids.
#if defined(BOIDS_TERMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_TERMS_INL
#undef BOIDS_TERMS_INL
#else
#define BOIDS_TERMS_INL
#endif

#include "server/sim/kernel/search/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// What an inner loop adds up for each neighbour.
struct Terms {
  bool pushes = false;
  bool velocities = false;
  bool offsets = false;
  /// Whether velocities and offsets have different radii.
  bool two_radii = false;
  /// Whether the pushes are directions, and not inverse squares.
  bool directions = false;

  /// With all three terms, those candidates that are too far away to push have a list of their own.
  constexpr bool has_far_list() const { return pushes && velocities; }
};

HWY_INLINE Ints count_where(Mask where, Ints count) {
  const auto lanes = hn::RebindMask(ints, where);
  return has_halves ? hn::IfThenElse(lanes, hn::Add(count, hn::Set(ints, 1)), count)
                    : hn::Sub(count, hn::VecFromMask(ints, lanes));
}

/// One rule's sums for a vector of boids.
template <bool Deep>
struct Tally {
  // Spelled out because g++ compiles an implicit constructor for the default instruction set.
  HWY_INLINE Tally(Mask boids, float radius)
      : limit(hn::IfThenElseZero(boids, splat(radius * radius))),
        terms(zeros<Deep>()),
        count(hn::Zero(ints)) {}

  Floats limit;  ///< The squared radius, and 0 in a lane that has no boid.
  Vectors<Deep> terms;
  Ints count;

  HWY_INLINE void add(Mask where, Vectors<Deep> term) {
    terms = add_where(where, terms, term);
    count = count_where(where, count);
  }
  /// In these two, the floor keeps boids on one spot from dividing by zero. Their offset adds
  /// nothing.
  HWY_INLINE void add_inverse_square(Mask where, Vectors<Deep> offset, Floats squared) {
    terms = terms +
            offset * hn::Div(hn::IfThenElseZero(where, splat(-1)), greater(squared, splat(1e-12F)));
    count = count_where(where, count);
  }
  HWY_INLINE void add_direction(Mask where, Vectors<Deep> offset, Floats squared,
                                const Rule& rule) {
    where = hn::AndNot(is_less(squared, splat(rule.inner_radius * rule.inner_radius)), where);
    const Floats fade = splat(rule.term == Term::fading_direction ? 1 / rule.reach.radius : 0);
    const Floats inverse = hn::Div(splat(1), hn::Sqrt(greater(squared, splat(1e-12F))));
    terms = terms + offset * hn::IfThenElseZero(where, hn::Sub(fade, inverse));
    count = count_where(where, count);
  }
  /// From now on only these lanes count any neighbour.
  HWY_INLINE void keep(Mask lanes) { limit = hn::IfThenElseZero(lanes, limit); }
  HWY_INLINE void add_to_sum(RuleSum& sum, const Seats& seats, Loop loop) const {
    seats.add_to(sum.x, terms.x);
    seats.add_to(sum.y, terms.y);
    if constexpr (Deep) seats.add_to(sum.z, terms.z);
    if (loop != Loop::terms_only) seats.add_to(sum.count, hn::ConvertTo(floats, count));
  }
};

/// One pass's sums for a vector of boids. A candidate is an index, or TwoCandidates.
template <bool Deep, Terms Kind, Loop Work>
class PassTally {
 public:
  /// Some loops are so short that each addition would wait for the last one, so their candidates go
  /// to two sums in turn. The first goes alone if their number is odd.
  static constexpr bool takes_turns = Kind.velocities != Kind.offsets && Work >= Loop::counting;

  HWY_INLINE PassTally(const Query& query, const Pass& pass, const Seats& seats)
      : positions_(Columns<Deep>::positions(query.others.flock())),
        motions_(Columns<Deep>::velocities(query.others.flock())),
        ids_(query.others.flock().id.data()),
        push_rule_(pass.pushes),
        from_(seats.load<Deep>(query.block.position) - splat<Deep>(query.shift)),
        sight_(query.block, seats, query.others, query.shift, pass.radius(), pass.view),
        pushes_(seats.taken(), pass.pushes.reach.radius),
        velocities_(seats.taken(), pass.velocities.reach.radius),
        offsets_(seats.taken(), pass.offsets.reach.radius),
        odd_(seats.taken(), pass.radius()) {}

  /// Adds `candidate(i)` from `begin` up to `end`. If it takes turns, that must be an even number.
  template <bool MayPush, class Candidate>
  HWY_INLINE void add_all(std::size_t begin, std::size_t end, Candidate candidate) {
    for (std::size_t i = begin; i < end; i += takes_turns ? 2 : 1) {
      add<MayPush>(candidate(i), velocities_, offsets_);
      if constexpr (takes_turns) add<false>(candidate(i + 1), odd_, odd_);
    }
  }

  /// The candidate counts only in `lanes`.
  template <class Candidate>
  HWY_INLINE void add_alone(Candidate candidate, Mask lanes) {
    odd_.keep(lanes);
    add<false>(candidate, odd_, odd_);
    odd_.limit = even().limit;
  }

  HWY_INLINE void keep(Mask lanes) {
    pushes_.keep(lanes);
    velocities_.keep(lanes);
    offsets_.keep(lanes);
    odd_.keep(lanes);
  }

  HWY_INLINE void add_to(Sums& sums, const Pass& pass, const Seats& seats) {
    if constexpr (takes_turns) {
      even().terms = even().terms + odd_.terms;
      even().count = hn::Add(even().count, odd_.count);
    }
    if constexpr (Kind.pushes) pushes_.add_to_sum(sums[pass.pushes.sum], seats, Work);
    if constexpr (Kind.velocities) velocities_.add_to_sum(sums[pass.velocities.sum], seats, Work);
    if constexpr (Kind.offsets) offsets_.add_to_sum(sums[pass.offsets.sum], seats, Work);
  }

 private:
  struct NoSight {
    explicit NoSight(const auto&... /*unused*/) {}
  };

  HWY_INLINE Tally<Deep>& even() { return Kind.velocities ? velocities_ : offsets_; }

  template <bool MayPush, class Candidate>
  HWY_INLINE void add(Candidate candidate, Tally<Deep>& velocities, Tally<Deep>& offsets) {
    const auto position = splat_of(positions_, candidate);
    const auto offset = position - from_;
    const Floats squared = dot(offset, offset);
    const auto within = [&](const Tally<Deep>& tally) HWY_ATTR {
      const Mask near = is_less(squared, tally.limit);
      if constexpr (Work == Loop::general)
        return hn::And(sight_.sees(ids_, candidate, position, offset, squared), near);
      else if constexpr (Work == Loop::facing)
        return hn::And(sight_.faces(offset, squared), near);
      else
        return near;
    };
    if constexpr (Kind.velocities)
      velocities.add(within(velocities), splat_of(motions_, candidate));
    if constexpr (Kind.offsets)
      offsets.add(within(Kind.velocities && !Kind.two_radii ? velocities : offsets), offset);
    if constexpr (Kind.directions) {
      pushes_.add_direction(within(pushes_), offset, squared, push_rule_);
    } else if constexpr (Kind.pushes && MayPush) {
      pushes_.add_inverse_square(within(pushes_), offset, squared);
    }
  }

  Columns<Deep> positions_;
  Columns<Deep> motions_;
  const std::uint32_t* ids_;
  Rule push_rule_;
  Vectors<Deep> from_;
  std::conditional_t<Work <= Loop::facing, Sight<Deep>, NoSight> sight_;
  Tally<Deep> pushes_;
  Tally<Deep> velocities_;
  Tally<Deep> offsets_;
  Tally<Deep> odd_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
