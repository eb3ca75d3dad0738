// The neighbour kernel. A vector holds boids that are next to each other in a row, and is compared
// with one candidate at a time. Each lane adds up its own neighbours in the index's order, and
// adding nothing changes no bit, so every vector width gives the same sums.
#include "server/sim/kernel/neighbours.hpp"

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/kernel/neighbours.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
/// With more candidates than this, some boid of a block may be past exact_neighbours.
constexpr std::uint32_t crowd_candidates = 2 * exact_neighbours;
constexpr std::uint32_t candidates_per_round = 512;

/// What the inner loop is compiled for. The first does a part of what `general` does, faster, and
/// sum_three_rules another.
enum class Loop : std::uint8_t { separation_only, general };

/// Which candidates of a span are not neighbours, however near.
enum class Except : std::uint8_t { none, self, own_species };

struct Sum {
  // Spelled out because g++ compiles an implicit constructor for the default instruction set.
  HWY_INLINE Sum() : total(zero_pair()), count(splat(0)) {}

  Pair total;
  Floats count;

  HWY_INLINE void add(Mask where, Pair value) {
    total = add_where(where, total, value);
    count = add_where(where, count, splat(1));
  }

  HWY_INLINE void store_to(RuleSum& sum, std::size_t lane) const {
    store(total, sum, lane);
    store(count, sum.count, lane);
  }
};

/// One vector of a block's boids, and their running sums.
template <Loop Kind>
class Observers {
 public:
  HWY_INLINE Observers(const Block& block, std::size_t lane, const RowIndex& others,
                       const Perception& perception)
      : others_(others.flock()),
        own_flock_(block.flock == &others.flock()),
        own_span_(block.span),
        position_(load(block.position, lane)),
        identity_(hn::Iota(ints, static_cast<std::int32_t>(block.span.begin + lane))),
        separation_limit_(splat(perception.separation_radius * perception.separation_radius)),
        alignment_limit_(splat(perception.alignment_radius * perception.alignment_radius)),
        cohesion_limit_(splat(perception.cohesion_radius * perception.cohesion_radius)) {
    strangers_only_ = perception.strangers_only;
    if (strangers_only_) {
      alignas(64) std::array<std::int32_t, block_size> species;
      for (std::uint32_t i = 0; i < block_size; ++i) {
        species[i] =
            species_of(block.flock->id[std::min(block.span.begin + i, block.span.end - 1)]);
      }
      identity_ = hn::Load(ints, &species[lane]);
    }
    if constexpr (Kind == Loop::general) {
      const Space& space = others.space();
      fold_ = {others.folds(perception.widest(), space.width) ? space.width : infinity,
               others.folds(perception.widest(), space.height) ? space.height : infinity};
      folds_ = fold_.x != infinity || fold_.y != infinity;
      inverse_square_ = perception.inverse_square;
      narrow_view_ = perception.view_cosine > -1;
      widest_limit_ = splat(perception.widest() * perception.widest());
      heading_ = unit(load(block.velocity, lane));
      view_limit_ = splat(perception.view_cosine * std::abs(perception.view_cosine));
      // A boid that stands still has no heading, and sees all round.
      view_limit_ = hn::IfThenElse(has_direction(heading_), view_limit_, splat(-2));
    }
  }

  /// Looks at every `stride`th boid of the span.
  HWY_INLINE void look_at(const Span& span, std::uint32_t stride = 1) {
    if (strangers_only_) {
      scan<Except::own_species>(span, stride);
    } else if (own_flock_ && span.begin < own_span_.end && span.end > own_span_.begin) {
      scan<Except::self>(span, stride);
    } else {
      scan<Except::none>(span, stride);
    }
  }

  HWY_INLINE void store_to(Sums& sums, std::size_t lane) const {
    separation_.store_to(sums.separation, lane);
    alignment_.store_to(sums.alignment, lane);
    cohesion_.store_to(sums.cohesion, lane);
  }

  /// How many were inside the widest radius, seen or not. Only the general loop counts them.
  HWY_INLINE Floats inside() const { return inside_; }

 private:
  static std::int32_t species_of(std::uint32_t id) {
    return static_cast<std::int32_t>(id >> species_shift);
  }

  template <Except Left>
  HWY_INLINE void scan(const Span& span, std::uint32_t stride) {
    const Pair from = position_ - splat(span.shift);
    const float* const x = others_.x.data();
    const float* const y = others_.y.data();
    const float* const vx = others_.vx.data();
    const float* const vy = others_.vy.data();
    const std::uint32_t* const ids = others_.id.data();
    for (std::size_t j = span.begin; j < span.end; j += stride) {
      Pair offset = splat(Vec2{x[j], y[j]}) - from;
      if (Kind == Loop::general && folds_)
        offset = {folded(offset.x, fold_.x), folded(offset.y, fold_.y)};
      const Floats squared = dot(offset, offset);
      Floats apparent = squared;  // Infinite for a boid that is not seen.
      if constexpr (Left != Except::none) {
        const std::int32_t identity =
            Left == Except::self ? static_cast<std::int32_t>(j) : species_of(ids[j]);
        const Mask same = hn::RebindMask(floats, hn::Eq(identity_, hn::Set(ints, identity)));
        apparent = hn::IfThenElse(same, splat(infinity), apparent);
      }
      if constexpr (Kind == Loop::general) {
        inside_ = add_where(hn::Lt(Left == Except::self ? apparent : squared, widest_limit_),
                            inside_, splat(1));
        if (narrow_view_)
          apparent = hn::IfThenElse(behind(offset, squared), splat(infinity), apparent);
      }
      // The floor keeps boids on one spot from dividing by zero; their offset adds nothing.
      const Floats falloff = Kind != Loop::general || inverse_square_
                                 ? hn::Div(splat(-1), hn::Max(squared, splat(1e-12F)))
                                 : splat(-1);
      separation_.add(hn::Lt(apparent, separation_limit_), offset * falloff);
      if constexpr (Kind != Loop::separation_only) {
        alignment_.add(hn::Lt(apparent, alignment_limit_), splat(Vec2{vx[j], vy[j]}));
        cohesion_.add(hn::Lt(apparent, cohesion_limit_), offset);
      }
    }
  }

  static HWY_INLINE Floats folded(Floats offset, float size) {
    const Mask far = hn::Gt(hn::Abs(offset), splat(size / 2));
    return hn::IfThenElse(far, hn::Sub(offset, hn::CopySign(splat(size), offset)), offset);
  }

  /// cos(angle) < view_cosine, with both sides squared but keeping their signs, to spare a root.
  HWY_INLINE Mask behind(Pair offset, Floats squared) const {
    const Floats ahead = dot(offset, heading_);
    return hn::Lt(hn::Mul(ahead, hn::Abs(ahead)), hn::Mul(view_limit_, squared));
  }

  const Flock& others_;
  bool own_flock_;
  Span own_span_;
  Pair position_;
  bool strangers_only_ = false;
  Ints identity_;  ///< Each boid's index, or its species if only strangers count.
  Floats separation_limit_;
  Floats alignment_limit_;
  Floats cohesion_limit_;
  Sum separation_;
  Sum alignment_;
  Sum cohesion_;

  // Only for the general loop.
  Vec2 fold_;
  bool folds_ = false;
  bool inverse_square_ = true;
  bool narrow_view_ = false;
  Floats widest_limit_ = splat(0);
  Pair heading_ = zero_pair();
  Floats view_limit_ = splat(0);
  Floats inside_ = splat(0);
};

template <Loop Kind>
void sum_all(const Block& block, const RowIndex& others, const Perception& perception,
             const std::vector<Span>& spans, Sums& sums) {
  const std::size_t width = hn::Lanes(floats);
  for (std::size_t lane = 0; lane < block.size(); lane += width) {
    Observers<Kind> observers(block, lane, others, perception);
    // A vector that holds only a part of the block needs only a part of the candidates.
    const auto reach = others.reach_of(block.position.x[lane], block.position.x[lane + width - 1],
                                       perception.widest());
    for (const Span& span : spans)
      observers.look_at(width == block_size || span.shift.x != 0 ? span
                                                                 : others.narrowed(span, reach));
    observers.store_to(sums, lane);
  }
}

/// Adds the pushes from offsets that are stored as a vector of x and one of y each.
HWY_INLINE Pair with_separation(Pair sum, const float* offsets, const float* end, Floats limit) {
  for (const std::size_t width = hn::Lanes(floats); offsets < end; offsets += 2 * width) {
    const Pair offset{hn::Load(floats, offsets), hn::Load(floats, offsets + width)};
    const Floats squared = dot(offset, offset);
    const Floats falloff = hn::Div(splat(-1), hn::Max(squared, splat(1e-12F)));
    sum = sum + offset * hn::IfThenElseZero(hn::Lt(squared, limit), falloff);
  }
  return sum;
}

/// The usual case, with nothing in its loop that it can do without.
///
/// Separation needs a division, and most candidates are too far from every boid of a vector to
/// matter to it. So the few that do are put aside, and summed in a loop of their own.
template <bool OneOuterRadius>
HWY_NOINLINE void sum_three_rules(const Block& block, const RowIndex& others,
                                  const Perception& perception, const std::vector<Span>& spans,
                                  Sums& sums) {
  constexpr std::size_t width = hn::MaxLanes(floats);
  constexpr std::size_t batch = 64;
  const Flock& flock = others.flock();
  const float* const x = flock.x.data();
  const float* const y = flock.y.data();
  const float* const vx = flock.vx.data();
  const float* const vy = flock.vy.data();
  const Floats separation_limit =
      splat(perception.separation_radius * perception.separation_radius);
  const Floats alignment_limit = splat(perception.alignment_radius * perception.alignment_radius);
  const Floats cohesion_limit = splat(perception.cohesion_radius * perception.cohesion_radius);
  alignas(64) std::array<float, 4 * batch * width> close_offsets;
  float* const first_close = close_offsets.data();
  for (std::size_t lane = 0; lane < block.size(); lane += width) {
    Pair separation = zero_pair();
    Pair alignment = zero_pair();
    Pair cohesion = zero_pair();
    float* close = first_close;
    const auto reach = others.reach_of(block.position.x[lane], block.position.x[lane + width - 1],
                                       perception.widest());
    // A boid is at no offset from itself, so only alignment has to leave it out.
    const auto scan = [&](const Span& span, auto holds_self) HWY_ATTR {
      const Pair from = load(block.position, lane) - splat(span.shift);
      Ints until_self =
          hn::Iota(ints, static_cast<std::int32_t>(block.span.begin + lane - span.begin));
      for (std::size_t j = span.begin; j < span.end;) {
        if (close >= first_close + 2 * batch * width)
          separation = with_separation(separation, first_close, std::exchange(close, first_close),
                                       separation_limit);
        for (const std::size_t end = std::min<std::size_t>(j + batch, span.end); j < end; ++j) {
          const Pair offset = splat(Vec2{x[j], y[j]}) - from;
          const Floats squared = dot(offset, offset);
          hn::Store(offset.x, floats, close);
          hn::Store(offset.y, floats, close + width);
          close +=
              2 * width *
              static_cast<std::size_t>(!hn::AllFalse(floats, hn::Lt(squared, separation_limit)));
          Mask aligns = hn::Lt(squared, alignment_limit);
          if constexpr (holds_self) {
            aligns = hn::AndNot(hn::RebindMask(floats, hn::Eq(until_self, hn::Zero(ints))), aligns);
            until_self = hn::Sub(until_self, hn::Set(ints, 1));
          }
          alignment = add_where(aligns, alignment, splat(Vec2{vx[j], vy[j]}));
          cohesion = add_where(OneOuterRadius ? aligns : hn::Lt(squared, cohesion_limit), cohesion,
                               offset);
        }
      }
    };
    for (const Span& whole : spans) {
      const Span span =
          width == block_size || whole.shift.x != 0 ? whole : others.narrowed(whole, reach);
      if (block.flock == &flock && whole.begin < block.span.end && whole.end > block.span.begin) {
        scan(span, std::true_type());
      } else {
        scan(span, std::false_type());
      }
    }
    store(with_separation(separation, first_close, close, separation_limit), sums.separation, lane);
    store(alignment, sums.alignment, lane);
    store(cohesion, sums.cohesion, lane);
  }
}

void copy_scaled(const RuleSum& from, std::size_t lane, float scale, RuleSum& to) {
  to.x[lane] = from.x[lane] * scale;
  to.y[lane] = from.y[lane] * scale;
  to.count[lane] = from.count[lane] * scale;
}

/// Visits the candidates in rounds, each an even sample of all of them. A boid is done once it has
/// met more than exact_neighbours, and its sum is scaled up; any other boid sees every round.
void sum_in_rounds(const Block& block, const RowIndex& others, const Perception& perception,
                   const std::vector<Span>& spans, RuleSum Sums::* rule, RuleSum& result) {
  const std::uint32_t total = boids_in(spans);
  const std::uint32_t rounds = total / candidates_per_round + 1;
  const std::size_t width = hn::Lanes(floats);
  const std::size_t boids = block.size();
  Sums partial;
  Lanes inside;
  std::array<bool, block_size> done{};
  for (std::size_t first = 0; first < boids; first += width) {
    Observers<Loop::general> observers(block, first, others, perception);
    const std::size_t last = std::min(first + width, boids);
    std::size_t waiting = last - first;
    std::uint32_t visited = 0;
    for (std::uint32_t round = 0; waiting > 0; ++round) {
      // Blocks start at different candidates, so that no boid is left out of every sample.
      std::uint32_t skip = (round + block.span.begin / block_size) % rounds;
      visited += (total + rounds - 1 - skip) / rounds;
      for (const Span& span : spans) {
        observers.look_at({span.begin + skip, span.end, span.shift}, rounds);
        skip = (skip + rounds - (span.end - span.begin) % rounds) % rounds;
      }
      observers.store_to(partial, first);
      store(observers.inside(), inside, first);
      for (std::size_t lane = first; lane < last; ++lane) {
        if (done[lane] || (inside[lane] <= exact_neighbours && round + 1 < rounds)) continue;
        const float scale =
            visited == total ? 1 : static_cast<float>(total) / static_cast<float>(visited);
        copy_scaled(partial.*rule, lane, scale, result);
        done[lane] = true;
        --waiting;
      }
    }
  }
}

/// Each rule gets a pass of its own, so that a wide, sampled rule leaves a narrow one exact.
void sum_crowd(const Block& block, const RowIndex& others, const Perception& perception,
               std::vector<Span>& spans, Sums& sums) {
  constexpr std::array rules{std::pair(&Perception::separation_radius, &Sums::separation),
                             std::pair(&Perception::alignment_radius, &Sums::alignment),
                             std::pair(&Perception::cohesion_radius, &Sums::cohesion)};
  for (const auto& [radius, rule] : rules) {
    sums.*rule = {};
    if (perception.*radius == 0) continue;
    Perception single = perception;
    single.separation_radius = single.alignment_radius = single.cohesion_radius = 0;
    single.*radius = perception.*radius;
    others.find(block.box, perception.*radius, spans);
    sum_in_rounds(block, others, single, spans, rule, sums.*rule);
  }
}

}  // namespace

void gather_on_target(const Block& block, const RowIndex& others, const Perception& perception,
                      std::vector<Span>& spans, Sums& sums) {
  const float radius = perception.widest();
  if (radius > 0) {
    others.find(block.box, radius, spans);
  } else {
    spans.clear();
  }
  const bool plain = perception.inverse_square && perception.view_cosine <= -1 &&
                     !others.folds(radius, std::min(others.space().width, others.space().height));
  if (boids_in(spans) > crowd_candidates) {
    sum_crowd(block, others, perception, spans, sums);
  } else if (plain && perception.alignment_radius == 0 && perception.cohesion_radius == 0) {
    sum_all<Loop::separation_only>(block, others, perception, spans, sums);
  } else if (plain && !perception.counts && !perception.strangers_only) {
    if (perception.alignment_radius == perception.cohesion_radius) {
      sum_three_rules<true>(block, others, perception, spans, sums);
    } else {
      sum_three_rules<false>(block, others, perception, spans, sums);
    }
  } else {
    sum_all<Loop::general>(block, others, perception, spans, sums);
  }
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(gather_on_target);

void gather(const Block& block, const RowIndex& others, const Perception& perception,
            std::vector<Span>& spans, Sums& sums) {
  HWY_DYNAMIC_DISPATCH(gather_on_target)(block, others, perception, spans, sums);
}

}  // namespace boids::sim
#endif
