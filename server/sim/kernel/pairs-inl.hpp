// The kernel's inner loop. A vector holds a packet of boids, and is compared with one candidate at
// a time. Each lane adds up its own neighbours in the list's order, and adding nothing changes no
// bit, so every vector width gives the same sums.
#if defined(BOIDS_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PAIRS_INL
#undef BOIDS_PAIRS_INL
#else
#define BOIDS_PAIRS_INL
#endif

#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "server/sim/kernel/search_plan.hpp"
#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Whose neighbours are sought, and among whom.
struct Query {
  const Block& block;
  const RowIndex& others;
  const Perception& perception;
  Vec2 shift;  ///< Of the copy of the others that is searched.
  Sums& sums;
  /// If set, a general loop counts here the boids within the radius, seen or not.
  Lanes* inside = nullptr;
};

/// Up to packet_size consecutive boids of a block.
struct Packet {
  std::uint32_t lane;  ///< Of the first.
  std::uint32_t size;

  /// Which lanes hold its boids, in the vector that starts at the `part`th of them.
  HWY_INLINE Mask holds(std::uint32_t part) const { return hn::FirstN(floats, size - part); }
};

/// The box round a packet's boids, less the query's shift.
HWY_INLINE Box box_of(const Query& query, Packet packet) {
  const LaneVectors& position = query.block.position;
  Floats top = splat(position.y[packet.lane]);
  Floats bottom = top;
  for (std::uint32_t part = 0; part < packet_size && (part == 0 || part < packet.size);
       part += width) {
    const Floats y = hn::IfThenElse(packet.holds(part), load(position.y, packet.lane + part), top);
    top = hn::Min(top, y);
    bottom = hn::Max(bottom, y);
  }
  const Vec2 min{position.x[packet.lane], hn::GetLane(hn::MinOfLanes(floats, top))};
  const Vec2 max{position.x[packet.lane + packet.size - 1],
                 hn::GetLane(hn::MaxOfLanes(floats, bottom))};
  return {min - query.shift, max - query.shift};
}

/// A packet, and where its candidates end in a list. They start where the previous entry's end.
struct Entry {
  Packet packet;
  std::size_t end;
};

/// What an inner loop adds up for each neighbour. A push is -offset/distance².
struct Terms {
  bool pushes = false;
  bool velocities = false;
  bool offsets = false;
  /// Whether velocities and offsets have different radii.
  bool two_radii = false;
};

/// Which candidates a vector of boids can see, however far.
class Sight {
 public:
  HWY_INLINE Sight(const Query& query, std::uint32_t lane, float radius)
      : position_(load(query.block.position, lane)),
        folds_(query.others.folds(radius)),
        narrow_(query.perception.view_cosine > -1),
        strangers_only_(query.perception.strangers_only) {
    if (folds_) {
      across_ = nearest_with(query.shift.x, query.others.space().width);
      down_ = nearest_with(query.shift.y, query.others.space().height);
    }
    if (narrow_) {
      const float cosine = query.perception.view_cosine;
      heading_ = unit(load(query.block.velocity, lane));
      // A boid that stands still has no heading, and sees all round.
      view_limit_ =
          hn::IfThenElse(has_direction(heading_), splat(cosine * std::abs(cosine)), splat(-2));
    }
    if (strangers_only_) {
      const Span boids = query.block.span;
      std::array<std::int32_t, width> species;
      for (std::uint32_t i = 0; i < width; ++i)
        species[i] =
            species_of(query.block.flock->id[std::min(boids.begin + lane + i, boids.end - 1)]);
      species_ = hn::LoadU(ints, species.data());
    }
  }

  /// Makes a distance infinite for the boids to which another copy of the candidate is nearer.
  HWY_INLINE Floats hide_further_copy(Floats distance, Pair candidate) const {
    if (!folds_) return distance;
    const Pair straight = candidate - position_;
    return hidden(hn::Not(hn::And(holds(across_, straight.x), holds(down_, straight.y))), distance);
  }

  /// The same for the boids that have the candidate behind them, or pass over its species.
  HWY_INLINE Floats hide_unseen(Floats distance, const std::uint32_t& id, Pair offset,
                                Floats squared) const {
    if (strangers_only_)
      distance =
          hidden(hn::RebindMask(floats, hn::Eq(species_, hn::Set(ints, species_of(id)))), distance);
    if (!narrow_) return distance;
    // cos(angle) < view_cosine, with both sides squared but keeping their signs, to spare a root.
    const Floats ahead = dot(offset, heading_);
    return hidden(hn::Lt(hn::Mul(ahead, hn::Abs(ahead)), hn::Mul(view_limit_, squared)), distance);
  }

 private:
  static constexpr float far = std::numeric_limits<float>::infinity();

  struct Range {
    float min = 0;
    float max = 0;
  };

  static HWY_INLINE Floats hidden(Mask where, Floats distance) {
    return hn::IfThenElse(where, splat(far), distance);
  }
  /// The unshifted offsets to which Space::offset adds this shift.
  static Range nearest_with(float shift, float size) {
    if (shift == 0) return {-size / 2, size / 2};
    const float past_half = std::nextafter(size / 2, far);
    return shift < 0 ? Range{past_half, far} : Range{-far, -past_half};
  }
  static HWY_INLINE Mask holds(Range range, Floats value) {
    return hn::And(hn::Ge(value, splat(range.min)), hn::Le(value, splat(range.max)));
  }
  static std::int32_t species_of(std::uint32_t id) {
    return static_cast<std::int32_t>(id >> species_shift);
  }

  Pair position_;
  Pair heading_ = zero_pair();
  Floats view_limit_ = splat(0);
  Ints species_ = hn::Zero(ints);
  Range across_;
  Range down_;
  bool folds_;
  bool narrow_;
  bool strangers_only_;
};

HWY_INLINE Ints count_where(Mask where, Ints count) {
  return hn::Sub(count, hn::VecFromMask(ints, hn::RebindMask(ints, where)));
}

/// One rule's sums for a vector of boids.
struct Tally {
  // Spelled out because g++ compiles an implicit constructor for the default instruction set.
  HWY_INLINE Tally(Mask boids, float radius)
      : limit(hn::IfThenElseZero(boids, splat(radius * radius))),
        terms(zero_pair()),
        count(hn::Zero(ints)) {}

  Floats limit;  ///< The squared radius, and 0 in a lane that has no boid.
  Pair terms;
  Ints count;

  HWY_INLINE void add(Mask where, Pair term) {
    terms = add_where(where, terms, term);
    count = count_where(where, count);
  }
  HWY_INLINE void add_to_sum(RuleSum& sum, std::uint32_t lane, Loop loop) const {
    add_to(sum, lane, terms);
    if (loop != Loop::terms_only) add_to(sum.count, lane, hn::ConvertTo(floats, count));
  }
};

template <Terms Kind, Loop Work>
HWY_INLINE void add_terms_to_vector(const Query& query, const Pass& pass, Packet packet,
                                    std::uint32_t part, std::span<const std::uint32_t> candidates) {
  const Flock& flock = query.others.flock();
  const float* const x = flock.x.data();
  const float* const y = flock.y.data();
  const float* const vx = flock.vx.data();
  const float* const vy = flock.vy.data();
  const std::uint32_t* const ids = flock.id.data();
  const std::uint32_t lane = packet.lane + part;
  const Pair from = load(query.block.position, lane) - splat(query.shift);
  const auto sight = [&]() HWY_ATTR {
    if constexpr (Work == Loop::general)
      return Sight(query, lane, pass.radius());
    else
      return nullptr;
  }();
  const Mask boids = packet.holds(part);
  Tally pushes(boids, pass.pushes.radius);
  Tally inside(boids, pass.radius());
  const auto add = [&](std::size_t j, Tally& velocities, Tally& offsets) HWY_ATTR {
    const Pair candidate = splat(Vec2{x[j], y[j]});
    const Pair offset = candidate - from;
    const Floats squared = dot(offset, offset);
    Floats apparent = squared;  // Infinite where the candidate is not seen.
    if constexpr (Work == Loop::general) {
      apparent = sight.hide_further_copy(apparent, candidate);
      inside.count = count_where(is_less(apparent, inside.limit), inside.count);
      apparent = sight.hide_unseen(apparent, ids[j], offset, squared);
    }
    if constexpr (Kind.velocities)
      velocities.add(is_less(apparent, velocities.limit), splat(Vec2{vx[j], vy[j]}));
    if constexpr (Kind.offsets)
      offsets.add(
          is_less(apparent, Kind.velocities && !Kind.two_radii ? velocities.limit : offsets.limit),
          offset);
    if constexpr (Kind.pushes) {
      const Mask near = is_less(apparent, pushes.limit);
      // The floor keeps boids on one spot from dividing by zero; their offset adds nothing.
      pushes.terms = pushes.terms + offset * hn::Div(hn::IfThenElseZero(near, splat(-1)),
                                                     greater(squared, splat(1e-12F)));
      pushes.count = count_where(near, pushes.count);
    }
  };

  Tally velocities(boids, pass.velocities.radius);
  Tally offsets(boids, pass.offsets.radius);
  if constexpr (Kind.velocities != Kind.offsets && Work != Loop::general) {
    // These loops are so short that each addition would wait for the last one, so candidates go to
    // two sums in turn. The first goes alone if their number is odd, and otherwise counts for
    // nothing here.
    Tally& even = Kind.velocities ? velocities : offsets;
    const auto alone = static_cast<std::ptrdiff_t>(candidates.size() % 2);
    Tally odd(boids, pass.radius() * static_cast<float>(alone));
    add(candidates[0], odd, odd);
    odd.limit = even.limit;
    for (auto next = candidates.begin() + alone; next != candidates.end(); next += 2) {
      add(next[0], even, even);
      add(next[1], odd, odd);
    }
    even.terms = even.terms + odd.terms;
    even.count = hn::Add(even.count, odd.count);
  } else {
    for (const std::uint32_t candidate : candidates) add(candidate, velocities, offsets);
  }

  if constexpr (Kind.pushes) pushes.add_to_sum(query.sums.*pass.pushes.sum, lane, Work);
  if constexpr (Kind.velocities) velocities.add_to_sum(query.sums.*pass.velocities.sum, lane, Work);
  if constexpr (Kind.offsets) offsets.add_to_sum(query.sums.*pass.offsets.sum, lane, Work);
  if (Work == Loop::general && query.inside != nullptr)
    add_to(*query.inside, lane, hn::ConvertTo(floats, inside.count));
}

template <Terms Kind, Loop Work>
HWY_NOINLINE void add_terms(const Query& query, const Pass& pass, std::span<const Entry> entries,
                            const std::uint32_t* candidates) {
  for (std::size_t begin = 0; const Entry& entry : entries) {
    for (std::uint32_t part = 0; part < packet_size && begin < entry.end; part += width)
      if (part == 0 || part < entry.packet.size)
        add_terms_to_vector<Kind, Work>(query, pass, entry.packet, part,
                                        {candidates + begin, candidates + entry.end});
    begin = entry.end;
  }
}

using InnerLoop = void (*)(const Query&, const Pass&, std::span<const Entry>, const std::uint32_t*);

template <Loop Work>
HWY_INLINE InnerLoop inner_loop(const Pass& pass) {
  if (pass.velocities.sum == nullptr)
    return pass.offsets.sum == nullptr ? add_terms<Terms{.pushes = true}, Work>
                                       : add_terms<Terms{.offsets = true}, Work>;
  if (pass.offsets.sum == nullptr) return add_terms<Terms{.velocities = true}, Work>;
  const bool two_radii = pass.velocities.radius != pass.offsets.radius;
  if constexpr (Work == Loop::terms_only) {
    if (pass.pushes.sum != nullptr)
      return two_radii ? add_terms<Terms{true, true, true, true}, Work>
                       : add_terms<Terms{true, true, true}, Work>;
  }
  if constexpr (Work != Loop::general) {
    if (!two_radii) return add_terms<Terms{false, true, true}, Work>;
  }
  return add_terms<Terms{false, true, true, true}, Work>;
}

/// Adds to the pass's sums the terms of those candidates that are neighbours of each entry's boids.
/// A boid that is among its own candidates counts as its own neighbour. Pushes go alone, or in a
/// Loop::terms_only with both the other terms.
///
/// It takes many entries at once so that their lengths are long known. The processor then finds out
/// that a loop has ended while it is still busy with the loop's arithmetic.
HWY_NOINLINE inline void add_pairs(const Query& query, const Pass& pass,
                                   std::span<const Entry> entries,
                                   const std::uint32_t* candidates) {
  const InnerLoop loop = pass.loop == Loop::terms_only ? inner_loop<Loop::terms_only>(pass)
                         : pass.loop == Loop::counting ? inner_loop<Loop::counting>(pass)
                                                       : inner_loop<Loop::general>(pass);
  loop(query, pass, entries, candidates);
}

/// Writes `first`, `first + step` and so on, `Count` numbers in all.
template <std::uint32_t Count>
HWY_INLINE void write_series(std::uint32_t first, std::uint32_t step, std::uint32_t* out) {
  const auto start = hn::Set(indexes, first);
  for (std::uint32_t i = 0; i < Count; i += width)
    hn::StoreU(hn::Add(start, hn::Mul(hn::Iota(indexes, i), hn::Set(indexes, step))), indexes,
               out + i);
}

/// Collects candidates for packets, and hands them to add_pairs whenever it is full.
class PairList {
 public:
  PairList(const Query& query, const Pass& pass) : query_(query), pass_(pass) {}

  /// Says whose candidates come next.
  HWY_INLINE void start(Packet packet) {
    if (count_ == entries_.size()) flush();
    entries_[count_] = {packet, count_ == 0 ? 0 : entries_[count_ - 1].end};
    ++count_;
  }

  /// Where to write the next candidates, at most `most` of them. A call of `wrote_up_to` must
  /// follow.
  HWY_INLINE std::uint32_t* room_for(std::size_t most) {
    if (const Entry last = entries_[count_ - 1]; last.end + most > candidates_.size()) {
      flush();
      start(last.packet);
    }
    return &candidates_[entries_[count_ - 1].end];
  }
  HWY_INLINE void wrote_up_to(const std::uint32_t* end) {
    entries_[count_ - 1].end = static_cast<std::size_t>(end - candidates_.data());
  }

  /// Adds every `step`th boid from `begin` on that is before `end`.
  HWY_INLINE void add_run(std::uint32_t begin, std::uint32_t end, std::uint32_t step = 1) {
    constexpr std::uint32_t at_once = 8 * packet_size;
    for (; begin < end; begin += at_once * step) {
      std::uint32_t* const out = room_for(at_once);
      write_series<at_once>(begin, step, out);
      wrote_up_to(out + std::min((end - begin + step - 1) / step, at_once));
    }
  }

  /// Must come last.
  HWY_INLINE void flush() {
    add_pairs(query_, pass_, {entries_.data(), std::exchange(count_, 0)}, candidates_.data());
  }

 private:
  const Query& query_;
  const Pass& pass_;
  std::size_t count_ = 0;
  std::array<Entry, 16> entries_{};
  std::array<std::uint32_t, 3072> candidates_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
