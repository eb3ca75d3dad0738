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

#include "server/sim/kernel/search/boxes-inl.hpp"
#include "server/sim/kernel/search/terms-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// The candidates of some packets, one list after the other.
struct Lists {
  std::span<const Packet> packets;
  const std::uint32_t* ends;  ///< Of each one's list. One that is empty may give 0.
  const std::uint32_t* candidates;
  /// The same again, if Terms::has_far_list.
  const std::uint32_t* far_ends = nullptr;
  const std::uint32_t* far_candidates = nullptr;
};

/// One packet's.
struct Candidates {
  std::span<const std::uint32_t> near;
  std::span<const std::uint32_t> far;

  std::size_t size() const { return near.size() + far.size(); }
  /// Counts on from one list into the other, with no branch to mispredict.
  std::size_t operator[](std::size_t i) const {
    const auto in_near = std::bit_cast<std::uintptr_t>(near.data());
    const auto in_far = std::bit_cast<std::uintptr_t>(far.data()) - 4 * near.size();
    const std::uintptr_t is_near = 0 - ((i - near.size()) >> 63U);
    return *std::bit_cast<const std::uint32_t*>(in_far + ((in_near - in_far) & is_near) + 4 * i);
  }
  std::size_t among_far(std::size_t i) const { return far[i - near.size()]; }
};

/// Takes a packet through its candidates, from the `done`th on.
template <bool Deep, Terms Kind, Loop Work>
HWY_INLINE void add_rest(PassTally<Deep, Kind, Work>& tally, const Candidates& own,
                         std::size_t done) {
  tally.template add_all<true>(done, own.near.size(),
                               [&](std::size_t i) { return std::size_t{own.near[i]}; });
  if constexpr (Kind.has_far_list())
    tally.template add_all<false>(std::max(done, own.near.size()), own.size(),
                                  [&](std::size_t i) { return own.among_far(i); });
}

template <bool Deep, Terms Kind, Loop Work>
HWY_INLINE void add_one_list(const Query& query, const Pass& pass, const Seats& seats,
                             Candidates own) {
  PassTally<Deep, Kind, Work> tally(query, pass, seats);
  if constexpr (decltype(tally)::takes_turns) {
    const std::size_t alone = own.near.size() % 2;
    tally.add_alone(std::size_t{own.near[0]}, hn::FirstN(floats, alone * width));
    own.near = own.near.subspan(alone);
  }
  add_rest(tally, own, 0);
  tally.add_to(query.sums, pass, seats);
}

/// The halves go in step as long as both have a candidate, and then the other goes on alone.
template <bool Deep, Terms Kind, Loop Work>
HWY_INLINE void add_two_lists(const Query& query, const Pass& pass, const Seats& seats,
                              Candidates lower, Candidates upper) {
  PassTally<Deep, Kind, Work> tally(query, pass, seats);
  const auto halves = [](std::size_t has_lower, std::size_t has_upper)
                          HWY_ATTR { return mask_of(has_lower * 0x00ffU | has_upper * 0xff00U); };
  if constexpr (decltype(tally)::takes_turns) {
    tally.add_alone(TwoCandidates{lower.near[0], upper.near[0]},
                    halves(lower.near.size() % 2, upper.near.size() % 2));
    lower.near = lower.near.subspan(lower.near.size() % 2);
    upper.near = upper.near.subspan(upper.near.size() % 2);
  }
  const std::size_t both = std::min(lower.size(), upper.size());
  if constexpr (Kind.has_far_list()) {
    // While one half has near candidates, the other may go on to far ones. Their pushes are zero.
    const std::size_t near = std::min(std::max(lower.near.size(), upper.near.size()), both);
    tally.template add_all<true>(0, near,
                                 [&](std::size_t i) { return TwoCandidates{lower[i], upper[i]}; });
    tally.template add_all<false>(near, both, [&](std::size_t i) {
      return TwoCandidates{lower.among_far(i), upper.among_far(i)};
    });
  } else {
    tally.template add_all<true>(
        0, both, [&](std::size_t i) { return TwoCandidates{lower.near[i], upper.near[i]}; });
  }
  // An index, since a branch would be mispredicted half the time.
  const std::size_t is_upper = upper.size() > both ? 1 : 0;
  tally.keep(halves(1 - is_upper, is_upper));
  add_rest(tally, std::array{lower, upper}[is_upper], both);
  tally.add_to(query.sums, pass, seats);
}

template <bool Deep, Terms Kind, Loop Work>
HWY_NOINLINE void add_terms(const Query& query, const Pass& pass, const Lists& lists) {
  constexpr bool has_far = Kind.has_far_list();
  std::size_t next = 0;
  std::uint32_t near = 0;
  std::uint32_t far = 0;
  // Gives the next packet that has any candidate, or else one with no boid.
  const auto take = [&, lists](Candidates& own) {
    for (; next < lists.packets.size(); ++next) {
      const std::uint32_t near_end = std::max(lists.ends[next], near);
      const std::uint32_t far_end = has_far ? std::max(lists.far_ends[next], far) : 0;
      if (near_end + far_end == near + far) continue;
      own.near = {lists.candidates + std::exchange(near, near_end), lists.candidates + near_end};
      if constexpr (has_far)
        own.far = {lists.far_candidates + std::exchange(far, far_end),
                   lists.far_candidates + far_end};
      return lists.packets[next++];
    }
    return Packet{0, 0};
  };
  Candidates lower;
  for (Packet packet = take(lower); packet.size > 0; packet = take(lower)) {
    if constexpr (has_halves) {
      // A last packet may have no partner. An empty half still reads one candidate to go alone.
      Candidates upper{lower.near.first(has_far ? 0 : 1), {}};
      const Seats seats(packet, take(upper));
      add_two_lists<Deep, Kind, Work>(query, pass, seats, lower, upper);
    } else {
      for (std::uint32_t part = 0; part < packet_size && part < packet.size; part += width)
        add_one_list<Deep, Kind, Work>(query, pass, {packet, part}, lower);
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
