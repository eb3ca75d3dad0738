// Finds the lowest few of many keys in each lane, by minima and maxima alone.
#include <utility>

#include "server/sim/kernel/rules.hpp"
#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

using Eight = std::array<Ints, 8>;

/// Puts the values at each two places in order, one two after the other.
template <std::size_t First, std::size_t Second, std::size_t... Rest>
HWY_INLINE void exchange(Eight& values) {
  const Ints lower = hn::Min(values[First], values[Second]);
  values[Second] = hn::Max(values[First], values[Second]);
  values[First] = lower;
  if constexpr (sizeof...(Rest) > 0) exchange<Rest...>(values);
}

/// Batcher's odd-even merge sort.
HWY_INLINE void sort(Eight& values) {
  exchange<0, 1, 2, 3, 4, 5, 6, 7>(values);
  exchange<0, 2, 1, 3, 4, 6, 5, 7>(values);
  exchange<1, 2, 5, 6>(values);
  exchange<0, 4, 1, 5, 2, 6, 3, 7>(values);
  exchange<2, 4, 3, 5>(values);
  exchange<1, 2, 3, 4, 5, 6>(values);
}

/// For values that first rise and then fall, or the other way round.
HWY_INLINE void sort_bitonic(Eight& values) {
  exchange<0, 4, 1, 5, 2, 6, 3, 7>(values);
  exchange<0, 2, 1, 3, 4, 6, 5, 7>(values);
  exchange<0, 1, 2, 3, 4, 5, 6, 7>(values);
}

/// Of two sorted eights, leaves the lowest eight in `least`, sorted. Returns the others, as a
/// bitonic sequence.
HWY_INLINE Eight merge(Eight& least, const Eight& more) {
  Eight rest;
  for (std::size_t i = 0; i < 8; ++i) {
    rest[i] = hn::Max(least[i], more[7 - i]);
    least[i] = hn::Min(least[i], more[7 - i]);
  }
  sort_bitonic(least);
  return rest;
}

/// As find_least, for more than eight. What one eight has no room for goes on to the next. The last
/// value stands apart, since a round number of neighbours and one more for ties is the usual case.
template <class Key>
HWY_INLINE void find_many(std::size_t count, Key key, std::size_t size, Ints* least) {
  const Ints none = hn::Set(ints, INT32_MAX);
  const std::size_t used = (size + 6) / 8;
  std::array<Eight, max_nearest / 8> eights;
  for (std::size_t i = 0; i < used; ++i) eights[i].fill(none);
  Ints last = none;
  for (std::size_t next = 0; next < count; next += 8) {
    Eight more;
    for (std::size_t i = 0; i < 8; ++i) more[i] = next + i < count ? key(next + i) : none;
    sort(more);
    more = merge(eights[0], more);
    for (std::size_t i = 1; i < used; ++i) {
      sort_bitonic(more);
      more = merge(eights[i], more);
    }
    for (const Ints each : more) last = hn::Min(last, each);
  }
  for (std::size_t i = 0; i < size; ++i) least[i] = i < 8 * used ? eights[i / 8][i % 8] : last;
}

/// Puts each key from `begin` on in its place among the `size` lowest so far.
template <class Key>
HWY_INLINE void insert_keys(std::size_t begin, std::size_t end, Key key, std::size_t size,
                            Ints* least) {
  for (std::size_t next = begin; next < end; ++next) {
    const Ints value = key(next);
    for (std::size_t i = size - 1; i > 0; --i)
      least[i] = hn::Min(least[i], hn::Max(least[i - 1], value));
    least[0] = hn::Min(least[0], value);
  }
}

/// Leaves in `least` the lowest `size` of `key(0)` to `key(count - 1)` for each lane, in order. It
/// needs room for at least eight.
template <class Key>
HWY_INLINE void find_least(std::size_t count, Key key, std::size_t size, Ints* least) {
  if (size > 8) return find_many(count, key, size, least);
  const Ints none = hn::Set(ints, INT32_MAX);
  // These stay in registers.
  Eight few{none, none, none, none, none, none, none, none};
  if (size <= 2) {
    insert_keys(0, count, key, 2, few.data());
  } else {
    // Eight at a time take 70 operations, where one by one they would take 120.
    std::size_t next = 0;
    for (; next + 8 <= count; next += 8) {
      Eight more{key(next),     key(next + 1), key(next + 2), key(next + 3),
                 key(next + 4), key(next + 5), key(next + 6), key(next + 7)};
      sort(more);
      merge(few, more);
    }
    insert_keys(next, count, key, 8, few.data());
  }
  for (std::size_t i = 0; i < 8; ++i) least[i] = few[i];
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
