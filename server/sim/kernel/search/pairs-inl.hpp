// The kernel's inner loop. A vector holds a packet of boids, and is compared with one candidate at
// a time. The widest holds two packets side by side, each with a candidate from its own list. Each
// lane adds up its own neighbours in the list's order, and adding nothing changes no bit, so every
// vector width gives the same sums.
#if defined(BOIDS_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PAIRS_INL
#undef BOIDS_PAIRS_INL
#else
#define BOIDS_PAIRS_INL
#endif

#include <span>
#include <utility>

#include "server/sim/kernel/search/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// The candidates of some packets, one list after the other.
struct Lists {
  std::span<const Packet> packets;
  const std::uint32_t* ends;  ///< Of each one's list. One that is empty may give 0.
  const std::uint32_t* candidates;
};

/// What an inner loop adds up for each neighbour.
struct Terms {
  bool pushes = false;
  bool velocities = false;
  bool offsets = false;
  /// Whether velocities and offsets have different radii.
  bool two_radii = false;
  /// Whether the pushes are directions, and not inverse squares.
  bool directions = false;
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

using Candidates = std::span<const std::uint32_t>;

/// Each half of the vector has its own candidates. Without halves, `upper` is not used.
template <bool Deep, Terms Kind, Loop Work>
HWY_INLINE void add_terms_to_vector(const Query& query, const Pass& pass, const Seats& seats,
                                    Candidates lower, Candidates upper) {
  const Flock& flock = query.others.flock();
  const auto positions = Columns<Deep>::positions(flock);
  const auto motions = Columns<Deep>::velocities(flock);
  const std::uint32_t* const ids = flock.id.data();
  const auto from = seats.load<Deep>(query.block.position) - splat<Deep>(query.shift);
  const auto sight = [&]() HWY_ATTR {
    if constexpr (Work == Loop::general || Work == Loop::facing)
      return Sight<Deep>(query.block, seats, query.others, query.shift, pass.radius(), pass.view);
    else
      return nullptr;
  }();
  const Rule push_rule = pass.pushes;
  Tally<Deep> pushes(seats.taken(), pass.pushes.reach.radius);
  Tally<Deep> velocities(seats.taken(), pass.velocities.reach.radius);
  Tally<Deep> offsets(seats.taken(), pass.offsets.reach.radius);
  const auto add = [&](auto j, Tally<Deep>& to_velocities, Tally<Deep>& to_offsets) HWY_ATTR {
    const auto position = splat_of(positions, j);
    const auto offset = position - from;
    const Floats squared = dot(offset, offset);
    const auto within = [&](const Tally<Deep>& tally) HWY_ATTR {
      const Mask near = is_less(squared, tally.limit);
      if constexpr (Work == Loop::general)
        return hn::And(sight.sees(ids, j, position, offset, squared), near);
      else if constexpr (Work == Loop::facing)
        return hn::And(sight.faces(offset, squared), near);
      else
        return near;
    };
    if constexpr (Kind.velocities) to_velocities.add(within(to_velocities), splat_of(motions, j));
    if constexpr (Kind.offsets)
      to_offsets.add(within(Kind.velocities && !Kind.two_radii ? to_velocities : to_offsets),
                     offset);
    if constexpr (Kind.directions) {
      pushes.add_direction(within(pushes), offset, squared, push_rule);
    } else if constexpr (Kind.pushes) {
      pushes.add_inverse_square(within(pushes), offset, squared);
    }
  };

  // Some loops are so short that each addition would wait for the last one, so candidates go to two
  // sums in turn. The first goes alone if their number is odd, and otherwise counts for nothing
  // here.
  constexpr bool takes_turns = Kind.velocities != Kind.offsets && Work >= Loop::counting;
  Tally<Deep>& even = Kind.velocities ? velocities : offsets;
  Tally<Deep> odd(seats.taken(), pass.radius());
  if constexpr (takes_turns) {
    const std::size_t lower_alone = lower.size() % 2;
    const std::size_t upper_alone = upper.size() % 2;
    if constexpr (has_halves) {
      odd.keep(mask_of(lower_alone * 0x00ffU | upper_alone * 0xff00U));
      add(TwoCandidates{lower[0], upper[0]}, odd, odd);
    } else {
      odd.limit = hn::Mul(odd.limit, splat(static_cast<float>(lower_alone)));
      add(std::size_t{lower[0]}, odd, odd);
    }
    odd.limit = even.limit;
    lower = lower.subspan(lower_alone);
    upper = upper.subspan(upper_alone);
  }
  const auto add_all = [&](std::size_t begin, std::size_t end, auto candidate) HWY_ATTR {
    for (std::size_t i = begin; i < end; i += takes_turns ? 2 : 1) {
      add(candidate(i), velocities, offsets);
      if constexpr (takes_turns) add(candidate(i + 1), odd, odd);
    }
  };
  std::size_t done = 0;
  Candidates longer = lower;
  if constexpr (has_halves) {
    done = std::min(lower.size(), upper.size());
    add_all(0, done, [&](std::size_t i) { return TwoCandidates{lower[i], upper[i]}; });
    // An index, since a branch would be mispredicted half the time.
    const std::size_t is_upper = upper.size() > done ? 1 : 0;
    longer = std::array{lower, upper}[is_upper];
    const Mask half = mask_of(std::size_t{0xff} << (packet_size * is_upper));
    pushes.keep(half);
    velocities.keep(half);
    offsets.keep(half);
    odd.keep(half);
  }
  add_all(done, longer.size(), [&](std::size_t i) { return std::size_t{longer[i]}; });
  if constexpr (takes_turns) {
    even.terms = even.terms + odd.terms;
    even.count = hn::Add(even.count, odd.count);
  }

  if constexpr (Kind.pushes) pushes.add_to_sum(query.sums[pass.pushes.sum], seats, Work);
  if constexpr (Kind.velocities)
    velocities.add_to_sum(query.sums[pass.velocities.sum], seats, Work);
  if constexpr (Kind.offsets) offsets.add_to_sum(query.sums[pass.offsets.sum], seats, Work);
}

template <bool Deep, Terms Kind, Loop Work>
HWY_NOINLINE void add_terms(const Query& query, const Pass& pass, const Lists& lists) {
  const std::span<const Packet> packets = lists.packets;
  const std::uint32_t* const ends = lists.ends;
  const std::uint32_t* const candidates = lists.candidates;
  std::size_t next = 0;
  std::size_t begin = 0;
  // Gives the next packet that has any candidate, or else one with no boid.
  const auto take = [&](Candidates& own) {
    while (next < packets.size() && ends[next] <= begin) ++next;
    if (next == packets.size()) return Packet{0, 0};
    own = {candidates + begin, candidates + ends[next]};
    begin = ends[next];
    return packets[next++];
  };
  Candidates lower;
  for (Packet packet = take(lower); packet.size > 0; packet = take(lower)) {
    if constexpr (has_halves) {
      Candidates upper = lower.first(1);
      const Seats seats(packet, take(upper));
      add_terms_to_vector<Deep, Kind, Work>(query, pass, seats, lower, upper);
    } else {
      for (std::uint32_t part = 0; part < packet_size && part < packet.size; part += width)
        add_terms_to_vector<Deep, Kind, Work>(query, pass, {packet, part}, lower, lower);
    }
  }
}

using InnerLoop = void (*)(const Query&, const Pass&, const Lists&);

template <bool Deep, Loop Work>
HWY_INLINE InnerLoop inner_loop(const Pass& pass) {
  if constexpr (Work <= Loop::facing) {
    if (pass.pushes.is_on() && pass.pushes.term != Term::inverse_square)
      return add_terms<Deep, Terms{.pushes = true, .directions = true}, Work>;
  }
  if (!pass.velocities.is_on())
    return !pass.offsets.is_on() ? add_terms<Deep, Terms{.pushes = true}, Work>
                                 : add_terms<Deep, Terms{.offsets = true}, Work>;
  if (!pass.offsets.is_on()) return add_terms<Deep, Terms{.velocities = true}, Work>;
  const bool two_radii = pass.velocities.reach.radius != pass.offsets.reach.radius;
  if constexpr (Work == Loop::terms_only) {
    if (pass.pushes.is_on())
      return two_radii
                 ? add_terms<
                       Deep,
                       Terms{
                           .pushes = true, .velocities = true, .offsets = true, .two_radii = true},
                       Work>
                 : add_terms<Deep, Terms{.pushes = true, .velocities = true, .offsets = true},
                             Work>;
  }
  if constexpr (Work >= Loop::counting) {
    if (!two_radii) return add_terms<Deep, Terms{.velocities = true, .offsets = true}, Work>;
  }
  return add_terms<Deep, Terms{.velocities = true, .offsets = true, .two_radii = true}, Work>;
}

/// Adds to the pass's sums the terms of those candidates that are neighbours of each packet's
/// boids. A boid that is among its own candidates counts as its own neighbour. Pushes go alone, or
/// in a Loop::terms_only with both the other terms.
///
/// It takes many packets at once so that their lengths are long known. The processor then finds out
/// that a loop has ended while it is still busy with the loop's arithmetic.
template <bool Deep>
HWY_NOINLINE void add_pairs(const Query& query, const Pass& pass, const Lists& lists) {
  const InnerLoop loop = pass.loop == Loop::terms_only ? inner_loop<Deep, Loop::terms_only>(pass)
                         : pass.loop == Loop::counting ? inner_loop<Deep, Loop::counting>(pass)
                         : pass.loop == Loop::facing   ? inner_loop<Deep, Loop::facing>(pass)
                                                       : inner_loop<Deep, Loop::general>(pass);
  loop(query, pass, lists);
}

/// Writes `Count` numbers, from `first` up.
template <std::uint32_t Count>
HWY_INLINE void write_series(std::uint32_t first, std::uint32_t* out) {
  const auto start = hn::Set(indexes, first);
  for (std::uint32_t i = 0; i < Count; i += width)
    hn::StoreU(hn::Add(start, hn::Iota(indexes, i)), indexes, out + i);
}

/// Collects candidates for packets, and hands them to add_pairs whenever it is full.
template <bool Deep>
class PairList {
 public:
  PairList(const Query& query, const Pass& pass) : query_(query), pass_(pass) {}

  /// Says whose candidates come next.
  HWY_INLINE void start(Packet packet) {
    if (count_ == packets_.size()) flush();
    ends_[count_] = count_ == 0 ? 0 : ends_[count_ - 1];
    packets_[count_++] = packet;
  }

  /// Where to write the next candidates, at most `most` of them. A call of `wrote_up_to` must
  /// follow.
  HWY_INLINE std::uint32_t* room_for(std::size_t most) {
    if (const Packet last = packets_[count_ - 1]; ends_[count_ - 1] + most > candidates_.size()) {
      flush();
      start(last);
    }
    return &candidates_[ends_[count_ - 1]];
  }
  HWY_INLINE void wrote_up_to(const std::uint32_t* end) {
    ends_[count_ - 1] = static_cast<std::uint32_t>(end - candidates_.data());
  }

  /// Adds the boids from `begin` up to `end`.
  HWY_INLINE void add_run(std::uint32_t begin, std::uint32_t end) {
    constexpr std::uint32_t at_once = 8 * packet_size;
    for (; begin < end; begin += at_once) {
      std::uint32_t* const out = room_for(at_once);
      write_series<at_once>(begin, out);
      wrote_up_to(out + std::min(end - begin, at_once));
    }
  }

  /// Must come last.
  HWY_INLINE void flush() {
    add_pairs<Deep>(
        query_, pass_,
        {{packets_.data(), std::exchange(count_, 0)}, ends_.data(), candidates_.data()});
  }

 private:
  const Query& query_;
  const Pass& pass_;
  std::size_t count_ = 0;
  std::array<Packet, 16> packets_{};
  std::array<std::uint32_t, 16> ends_{};
  std::array<std::uint32_t, 3072> candidates_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
