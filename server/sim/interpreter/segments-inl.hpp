// The instructions that join the boids of a block with the pairs of a batch.
#include <array>
#include <bit>
#include <limits>

#include "server/sim/index/simd-inl.hpp"
#include "server/sim/interpreter/arithmetic.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::formula::HWY_NAMESPACE {

using sim::HWY_NAMESPACE::floats, sim::HWY_NAMESPACE::indexes, sim::HWY_NAMESPACE::ints;
using sim::HWY_NAMESPACE::Floats, sim::HWY_NAMESPACE::Mask, sim::HWY_NAMESPACE::splat;
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr std::size_t width = sim::HWY_NAMESPACE::width;

/// Most segments of a sparse flock take one trip through a loop, which is then well predicted.
inline constexpr std::size_t pairs_a_trip = std::max<std::size_t>(widest_vector, 2 * width);
static_assert(pairs_a_trip <= Frame::uniform_size);

/// Where a vector of pairs starts in a batch.
struct Place {
  std::size_t trip;  ///< The first pair of this trip.
  std::size_t within;
};

/// A register's values.
struct Values {
  Values() = default;
  HWY_INLINE Values(const Frame& frame, Register which)
      : first(frame.values_of(which)), places(which.bank == Bank::uniform ? 0 : SIZE_MAX) {}

  HWY_INLINE Floats from(Place place) const {
    return hn::LoadU(floats, first + (place.trip & places) + place.within);
  }

  float* first = nullptr;
  std::size_t places = 0;  ///< Masks an index, since a uniform register lasts for one trip.
};

/// Gives each pair its boid's value. Each segment overwrites what the one before wrote past its
/// end.
HWY_INLINE void spread(const Instruction& instruction, const Frame& frame) {
  const float* const values = frame.values_of(instruction.operands[0]);
  float* const out = frame.values_of(instruction.result);
  for (const auto [first, size, lane] : frame.segments) {
    const Floats value = splat(values[lane]);
    for (std::size_t i = 0; i < size; i += pairs_a_trip) {
      for (std::size_t part = 0; part < pairs_a_trip; part += width)
        hn::StoreU(value, floats, out + first + i + part);
    }
  }
}

/// It starts with widest_vector partial results for each segment, and ends with one.
struct alignas(64) PerSegment : std::array<float, PairBatch::max_segments * widest_vector> {};

/// Combines neighbouring values two by two, until `Count` vectors have become one.
template <std::size_t Count, class Combine>
HWY_INLINE Floats folded(const float* values, Combine combine) {
  if constexpr (Count == 1) {
    return hn::Load(floats, values);
  } else {
    const Floats low = folded<Count / 2>(values, combine);
    const Floats high = folded<Count / 2>(values + Count / 2 * width, combine);
#if HWY_TARGET == HWY_SCALAR
    return combine(low, high);
#else
    return combine(hn::ConcatEven(floats, high, low), hn::ConcatOdd(floats, high, low));
#endif
  }
}

/// Reduces each segment to a number, for each of `results`. `term(result, segment, place, lanes
/// that hold a pair, partial results)` gives the partial results with one more vector of pairs.
///
/// A segment's pairs go to widest_vector partial results in turn, whatever the processor's vector
/// width, so that all give the same bits.
template <std::size_t Count, class Term, class Combine>
HWY_INLINE void reduce(std::span<const PairBatch::Segment> segments, Floats neutral, Term term,
                       Combine combine, std::span<PerSegment, Count> results) {
  constexpr std::size_t parts = widest_vector / width;
  for (std::size_t segment = 0; segment < segments.size(); ++segment) {
    std::array<std::array<Floats, parts>, Count> partials;
    for (auto& each : partials) {
      for (Floats& partial : each) partial = neutral;
    }
    std::size_t first = segments[segment].first;
    auto left = static_cast<std::int32_t>(segments[segment].size);
    do {
      for (std::size_t part = 0; part < pairs_a_trip / width; ++part) {
        const auto places = hn::Iota(ints, static_cast<std::int32_t>(part * width));
        const Mask is_pair = hn::RebindMask(floats, hn::Lt(places, hn::Set(ints, left)));
        for (std::size_t i = 0; i < Count; ++i) {
          Floats& partial = partials[i][part % parts];
          partial = term(i, segment, Place{first, part * width}, is_pair, partial);
        }
      }
      first += pairs_a_trip;
      left -= std::int32_t{pairs_a_trip};
    } while (left > 0);
    for (std::size_t i = 0; i < Count; ++i) {
      for (std::size_t part = 0; part < parts; ++part)
        hn::Store(partials[i][part], floats, &results[i][segment * widest_vector + part * width]);
    }
  }
  for (PerSegment& each : results) {
    for (std::size_t i = 0; i < segments.size(); i += width)
      hn::Store(folded<widest_vector>(&each[i * widest_vector], combine), floats, &each[i]);
  }
}

/// Unlike the kernel's add_where, this lets the other lanes hold what is not finite. Both forms
/// give the same bits for a sum that started at +0.
HWY_INLINE Floats add_only(Mask where, Floats sum, Floats value) {
  if constexpr (width > 8) return hn::IfThenElse(where, sum + value, sum);
  return sum + hn::IfThenElseZero(where, value);
}

/// Runs sums that have the same condition.
template <std::size_t Count>
HWY_NOINLINE void add_up(const Instruction* sums, const Frame& frame) {
  std::array<Values, Count> terms;
  for (std::size_t i = 0; i < Count; ++i) terms[i] = Values(frame, sums[i].operands[0]);
  const Values conditions(frame, sums[0].operands[1]);
  const bool takes_all = conditions.places == 0 && *conditions.first != 0;
  if (Count == 1 && takes_all && terms[0].places == 0 && *terms[0].first == 1) {  // A plain count.
    float* const out = frame.values_of(sums[0].result);
    for (const PairBatch::Segment& each : frame.segments)
      out[each.lane] += static_cast<float>(each.size);
    return;
  }
  std::array<PerSegment, Count> totals;
  const auto add_if = [&](auto counts) HWY_ATTR {
    const auto term =
        [=](std::size_t i, std::size_t, Place place, Mask is_pair, Floats sum)
            HWY_ATTR { return add_only(counts(place, is_pair), sum, terms[i].from(place)); };
    reduce(
        frame.segments, hn::Zero(floats), term, [](Floats a, Floats b) HWY_ATTR { return a + b; },
        std::span(totals));
  };
  if (takes_all) {
    add_if([](Place, Mask is_pair) HWY_ATTR { return is_pair; });
  } else {
    add_if([=](Place place, Mask is_pair) HWY_ATTR {
      return hn::AndNot(hn::Eq(conditions.from(place), hn::Zero(floats)), is_pair);
    });
  }
  for (std::size_t i = 0; i < Count; ++i) {
    float* const out = frame.values_of(sums[i].result);
    for (std::size_t segment = 0; const PairBatch::Segment& each : frame.segments)
      out[each.lane] += totals[i][segment++];
  }
}

/// Runs instances of Op::least that have the same key. The first's leaders serve for all.
HWY_INLINE void find_least(std::span<const Instruction> instructions, const Frame& frame) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Values keys(frame, instructions[0].operands[1]);
  const Values distances(frame, {Bank::batch, PairBatch::squared});
  const Values ids(frame, {Bank::batch, id_column});
  const auto reduce_to = [&](PerSegment& result, Floats neutral, auto combine, auto value_at,
                             auto counts) HWY_ATTR {
    const auto term = [&](std::size_t, std::size_t segment, Place place, Mask is_pair,
                          Floats partial) HWY_ATTR {
      return hn::IfThenElse(hn::And(is_pair, counts(segment, place)),
                            combine(partial, value_at.from(place)), partial);
    };
    reduce(frame.segments, neutral, term, combine, std::span<PerSegment, 1>(&result, 1));
  };
  const auto least_of = [](Floats a, Floats b) HWY_ATTR { return hn::Min(a, b); };
  const auto lowest_id = [](Floats a, Floats b) HWY_ATTR {
    return hn::BitCast(floats, hn::Min(hn::BitCast(indexes, a), hn::BitCast(indexes, b)));
  };
  PerSegment key;
  PerSegment squared;
  PerSegment id;
  const auto is_number = [&](std::size_t, Place place)
                             HWY_ATTR { return hn::Eq(keys.from(place), keys.from(place)); };
  const auto has_key = [&](std::size_t segment, Place place)
                           HWY_ATTR { return hn::Eq(keys.from(place), splat(key[segment])); };
  const auto is_nearest = [&](std::size_t segment, Place place) HWY_ATTR {
    return hn::And(has_key(segment, place), hn::Eq(distances.from(place), splat(squared[segment])));
  };
  const auto has_id = [&](std::size_t segment, Place place) HWY_ATTR {
    return hn::RebindMask(floats, hn::Eq(hn::BitCast(ints, ids.from(place)),
                                         hn::Set(ints, std::bit_cast<std::int32_t>(id[segment]))));
  };
  reduce_to(key, splat(infinity), least_of, keys, is_number);
  reduce_to(squared, splat(infinity), least_of, distances, has_key);
  reduce_to(id, hn::BitCast(floats, hn::Set(ints, -1)), lowest_id, ids, is_nearest);

  std::array<std::uint32_t, PairBatch::max_segments> winners;
  std::size_t wins = 0;
  for (std::uint32_t segment = 0; segment < frame.segments.size(); ++segment) {
    const Leader own{key[segment], squared[segment], std::bit_cast<std::uint32_t>(id[segment])};
    Leader& leader = frame.leaders[instructions[0].result.index][frame.segments[segment].lane];
    if (own.squared == infinity || !(own < leader)) continue;
    leader = own;
    winners[wins++] = segment;
  }
  for (const Instruction& each : instructions.first(wins > 0 ? instructions.size() : 0)) {
    PerSegment& value = key;
    reduce_to(
        value, hn::Zero(floats), [](Floats a, Floats b) HWY_ATTR { return hn::Or(a, b); },
        Values(frame, each.operands[0]), has_id);
    float* const out = frame.values_of(each.result);
    for (const std::uint32_t segment : std::span(winners).first(wins))
      out[frame.segments[segment].lane] = value[segment];
  }
}

}  // namespace boids::sim::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
