// The search for rules that count only the nearest few. A packet lists its candidates within a
// guessed radius, and a sorting network finds each boid's k-th distance among them. If every such
// distance is within the guess, it is that boid's limit. Otherwise the packet guesses again.
#include <bit>

#include "server/sim/kernel/search/least-inl.hpp"
#include "server/sim/kernel/search/pair_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

template <bool Deep>
class NearestSearch {
 public:
  /// The rules have one view. Their terms go to `sums`, or the one rule's neighbours to `writer`.
  NearestSearch(const Block& block, const SearchedFlock& others, std::span<const PlannedRule> rules,
                Sums* sums, PairWriter<Deep>* writer)
      : block_(block),
        others_(others),
        rules_(rules),
        sums_(sums),
        writer_(writer),
        ids_(others.true_ids()),
        usual_reach_(1.4F * others.index.grid().bands.size) {
    for (const Rule& rule : rules) {
      widest_ = std::max(widest_, rule.reach.radius);
      most_ = std::max(most_, rule.reach.nearest);
    }
  }

  HWY_INLINE void run() {
    // Sums do not depend on who searches together, so a packet can fill any vector.
    for (std::uint32_t lane = 0; lane < block_.size(); lane += large_packet_size)
      search({lane, std::min(large_packet_size, block_.size() - lane)});
  }

 private:
  static constexpr std::size_t most_listed = 2048;
  /// The last chunk that is sifted can overfill the list.
  static constexpr std::size_t list_size = most_listed + std::size_t{2} * chunk_size;
  using PerCandidate = std::array<std::uint32_t, list_size>;

  /// Squared distances are not negative, so they are held and compared as their bits.
  using PerLane = std::array<std::int32_t, large_packet_size>;

  /// The candidates from one copy of the flock. They start where the previous copy's end.
  struct Copy {
    std::array<float, 3> shift;
    std::size_t end;
  };

  /// Who counts for a rule: those nearer than `limit`, unless they are at the very last distance
  /// below it and their rank_of() is past `last_rank`.
  struct Cutoff {
    PerLane limit;
    PerLane last_rank;
    bool has_ties;  ///< Without any, no rank matters.
  };

  /// Too many candidates split the packet, and then shrink the radius. For boids that are still
  /// hemmed in, the list is weeded whenever it is full, which is slower.
  HWY_NOINLINE void search(Packet packet) {
    constexpr float close_enough = 1.01F;
    constexpr float unknown = std::numeric_limits<float>::infinity();
    const Box box = box_of<Deep>(block_, packet, {});
    const float smallest = std::min(others_.index.padded(0), widest_);
    float too_small = 0;
    float too_large = unknown;
    bool is_hemmed_in = false;
    for (float radius = std::clamp(1.15F * usual_reach_, smallest, widest_);;) {
      if (!list_candidates<false>(packet, box, radius)) {
        if (box.min != box.max) {
          search({packet.lane, packet.size / 2});
          search({packet.lane + packet.size / 2, packet.size - packet.size / 2});
          return;
        }
        if (radius > std::max(close_enough * too_small, smallest) && !is_hemmed_in) {
          too_large = radius;
          radius = too_small > 0 ? (too_small + radius) / 2 : std::max(radius / 4, smallest);
          continue;
        }
        is_hemmed_in = true;
        too_large = unknown;
        list_candidates<true>(packet, box, radius);
      }
      const float squared = find_cutoffs(packet, radius);
      const float reach = std::sqrt(squared);
      if (squared <= radius * radius) {
        usual_reach_ = std::clamp((usual_reach_ + reach) / 2, 0.9F * reach, 1.1F * reach);
        break;
      }
      too_small = radius;
      radius = too_large <= close_enough * radius
                   ? too_large
                   : std::min({1.00001F * reach, 2 * radius, (radius + too_large) / 2, widest_});
    }
    if (writer_ != nullptr) return write_pairs(packet);
    for (std::uint32_t part = 0; part < packet.size; part += width) add_sums(packet, part);
  }

  /// Lists the boids within `radius` of the box. Returns whether they all fit.
  template <bool Weeds>
  HWY_NOINLINE bool list_candidates(Packet packet, const Box& box, float radius) {
    const RowIndex& others = others_.index;
    const auto positions = Columns<Deep>::positions(others.flock());
    const Vec3 reach = others.padded_reach(radius);
    std::size_t count = 0;
    copy_count_ = 0;
    others.for_each_copy(box, reach, [&](Vec3 shift) HWY_ATTR {
      const BoxGap<Deep> gap(box - shift);
      const Floats limit = splat(radius * radius);
      Copy& copy = copies_[copy_count_++];
      copy.shift = {shift.x, shift.y, shift.z};
      std::array<Chunk, 64> chunks;
      std::size_t cut_so_far = 0;
      const auto sift = [&]() HWY_ATTR {
        std::size_t listed = count;
        for (std::size_t i = 0; i < cut_so_far && listed <= most_listed; ++i) {
          listed += list_near(positions, chunks[i].first, chunks[i].run_end(), gap, limit,
                              &candidates_[listed]);
          if (!Weeds || listed <= most_listed) continue;
          count_ = copy.end = listed;
          listed = weed(packet, radius);
        }
        count = listed;
        cut_so_far = 0;
      };
      others.for_each_run(
          box - shift, reach, {}, [&](std::uint32_t begin, std::uint32_t end) HWY_ATTR {
            do {
              cut_so_far += cut(begin, std::min(begin + longest_cut, end), 0, &chunks[cut_so_far]);
              if (cut_so_far + chunks_at_once > chunks.size()) [[unlikely]]
                sift();
            } while ((begin += longest_cut) < end && count <= most_listed);
          });
      sift();
      copy.end = count;
    });
    count_ = count;
    return count <= most_listed;
  }

  /// Keeps only the candidates that are among the nearest of some boid so far. Returns how many.
  HWY_NOINLINE std::size_t weed(Packet packet, float radius) {
    interruption_point();
    find_cutoffs(packet, radius);
    const PerCandidate bits = whose_neighbours(packet);
    std::size_t kept = 0;
    for (std::size_t i = 0; Copy & copy : std::span(copies_).first(copy_count_)) {
      for (; i < copy.end; ++i) {
        if (bits[i] != 0) candidates_[kept++] = candidates_[i];
      }
      copy.end = kept;
    }
    return kept;
  }

  /// Calls `visit(shift, begin, end)` with each copy's part of the list.
  template <class Visit>
  HWY_INLINE void for_each_copy(Visit visit) const {
    for (std::size_t i = 0, begin = 0; i < copy_count_; begin = copies_[i++].end) {
      const auto [x, y, z] = copies_[i].shift;
      visit(Vec3{x, y, z}, begin, copies_[i].end);
    }
  }

  /// Fills in the distances from one vector of boids. They are infinite to a candidate that is not
  /// seen, and to the boid itself.
  HWY_INLINE void measure(Packet packet, std::uint32_t part, float radius) {
    const Seats seats(packet, part);
    const auto positions = Columns<Deep>::positions(others_.index.flock());
    const std::uint32_t* const ids = ids_;
    const Ints own = others_.includes(block_) ? seats.ids(block_) : hn::Set(ints, -1);
    for_each_copy([&](Vec3 shift, std::size_t begin, std::size_t end) HWY_ATTR {
      const auto from = seats.load<Deep>(block_.position) - splat<Deep>(shift);
      const Sight<Deep> sight(block_, seats, others_.index, shift, radius, rules_[0].reach.view);
      const auto fill = [&](auto sees) HWY_ATTR {
        for (std::size_t i = begin; i < end; ++i) {
          const std::size_t j = candidates_[i];
          const auto offset = positions.splat_of(j) - from;
          const Floats squared = dot(offset, offset);
          const Mask is_other = hn::RebindMask(floats, hn::Ne(splat_of(ids, j), own));
          const Floats distance =
              hn::IfThenElse(hn::And(sees(j, offset, squared), is_other), squared,
                             splat(std::numeric_limits<float>::infinity()));
          hn::Store(hn::BitCast(ints, distance), ints, &distances_[i][part]);
        }
      };
      if (sight.sees_all()) {
        fill([](std::size_t, Vectors<Deep>, Floats) HWY_ATTR { return hn::FirstN(floats, width); });
      } else if (sight.has_only_a_blind_spot()) {
        fill([&](std::size_t, Vectors<Deep> offset, Floats squared)
                 HWY_ATTR { return sight.faces(offset, squared); });
      } else {
        fill([&](std::size_t j, Vectors<Deep> offset, Floats squared)
                 HWY_ATTR { return sight.sees(ids, j, positions.splat_of(j), offset, squared); });
      }
    });
  }

  HWY_INLINE Ints distance_to(std::size_t candidate, std::uint32_t part) const {
    return hn::LoadU(ints, &distances_[candidate][part]);
  }
  /// A signed number in the order of the candidates' ids.
  HWY_INLINE Ints rank_of(std::size_t candidate) const {
    return hn::Set(ints, static_cast<std::int32_t>(ids_[candidates_[candidate]] ^ 0x80000000U));
  }

  /// Returns the greatest limit of any rule and boid, as a squared distance.
  HWY_NOINLINE float find_cutoffs(Packet packet, float radius) {
    Ints greatest = hn::Zero(ints);
    for (std::uint32_t part = 0; part < packet.size; part += width) {
      measure(packet, part, radius);
      const auto distance = [&](std::size_t i) HWY_ATTR { return distance_to(i, part); };
      // One more than count, to show a tie for the last place.
      std::array<Ints, max_nearest + 1> least;
      find_least(count_, distance, std::size_t{most_} + 1, least.data());
      for (std::size_t i = 0; i < rules_.size(); ++i) {
        const Rule& rule = rules_[i];
        const Ints last = least[rule.reach.nearest - 1];
        const Ints outside = hn::BitCast(
            ints,
            hn::IfThenElseZero(packet.holds(part), splat(rule.reach.radius * rule.reach.radius)));
        const auto is_full = hn::Lt(last, outside);
        const Ints limit = hn::IfThenElse(is_full, hn::Add(last, hn::Set(ints, 1)), outside);
        const auto is_tied = hn::And(is_full, hn::Eq(last, least[rule.reach.nearest]));
        Ints last_rank = hn::Set(ints, INT32_MAX);
        const bool has_ties = !hn::AllFalse(ints, is_tied);
        cutoffs_[i].has_ties = has_ties || (part > 0 && cutoffs_[i].has_ties);
        if (has_ties) [[unlikely]]
          last_rank = hn::IfThenElse(is_tied, break_tie(last, rule.reach.nearest, part), last_rank);
        hn::StoreU(limit, ints, &cutoffs_[i].limit[part]);
        hn::StoreU(last_rank, ints, &cutoffs_[i].last_rank[part]);
        greatest = hn::Max(greatest, limit);
      }
    }
    return std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(ints, greatest)));
  }

  /// The rank of the `nearest`th candidate, given that it is at the distance `last`.
  HWY_INLINE Ints break_tie(Ints last, std::size_t nearest, std::uint32_t part) const {
    const auto key = [&](std::size_t i) HWY_ATTR {
      const Ints distance = distance_to(i, part);
      const Ints untied = hn::IfThenElse(hn::Lt(distance, last), hn::Set(ints, INT32_MIN),
                                         hn::Set(ints, INT32_MAX));
      return hn::IfThenElse(hn::Eq(distance, last), rank_of(i), untied);
    };
    std::array<Ints, max_nearest + 1> least;
    find_least(count_, key, nearest, least.data());
    return least[nearest - 1];
  }

  /// For which of a vector of boids the candidate is within a Cutoff.
  HWY_INLINE Mask is_within(Ints limit, Ints last_rank, std::size_t candidate,
                            std::uint32_t part) const {
    const Ints ranked = hn::Sub(distance_to(candidate, part),
                                hn::VecFromMask(ints, hn::Gt(rank_of(candidate), last_rank)));
    return hn::RebindMask(floats, hn::Lt(ranked, limit));
  }

  /// For each candidate, a bit for each boid of the packet for which it counts by any rule.
  HWY_INLINE PerCandidate whose_neighbours(Packet packet) const {
    PerCandidate bits;
    std::fill_n(bits.begin(), count_, 0);
    for (const Cutoff& cutoff : std::span(cutoffs_).first(rules_.size())) {
      for (std::uint32_t part = 0; part < packet.size; part += width) {
        const Ints limit = hn::LoadU(ints, &cutoff.limit[part]);
        const Ints last_rank = hn::LoadU(ints, &cutoff.last_rank[part]);
        for (std::size_t i = 0; i < count_; ++i)
          bits[i] |= bits_of(is_within(limit, last_rank, i, part)) << part;
      }
    }
    return bits;
  }

  HWY_NOINLINE void write_pairs(Packet packet) {
    PerCandidate bits = whose_neighbours(packet);
    for_each_copy([&](Vec3 shift, std::size_t begin, std::size_t end) HWY_ATTR {
      writer_->add(packet, shift, {&candidates_[begin], end - begin}, &bits[begin]);
    });
  }

  HWY_NOINLINE void add_sums(Packet packet, std::uint32_t part) const {
    Ints widest = hn::Zero(ints);
    for (std::size_t i = 0; i < rules_.size(); ++i)
      widest = hn::Max(widest, hn::LoadU(ints, &cutoffs_[i].limit[part]));
    for_each_copy([&](Vec3 shift, std::size_t begin, std::size_t end) HWY_ATTR {
      // Most candidates count for no boid at all.
      std::array<std::uint16_t, list_size> useful;
      std::size_t count = 0;
      for (std::size_t i = begin; i < end; ++i) {
        useful[count] = static_cast<std::uint16_t>(i);
        count += hn::AllFalse(ints, hn::Lt(distance_to(i, part), widest)) ? 0U : 1U;
      }
      for (std::size_t i = 0; i < rules_.size(); ++i)
        add_sum(rules_[i], cutoffs_[i], {useful.data(), count}, shift, packet, part);
    });
  }

  HWY_INLINE void add_sum(const PlannedRule rule, const Cutoff& cutoff,
                          std::span<const std::uint16_t> useful, Vec3 shift, Packet packet,
                          std::uint32_t part) const {
    const auto positions = Columns<Deep>::positions(others_.index.flock());
    const auto velocities = Columns<Deep>::velocities(others_.index.flock());
    const auto from = load<Deep>(block_.position, packet.lane + part) - splat<Deep>(shift);
    const Ints limit = hn::LoadU(ints, &cutoff.limit[part]);
    const Ints last_rank = hn::LoadU(ints, &cutoff.last_rank[part]);
    Tally<Deep> tally(packet.holds(part), rule.reach.radius);
    const auto for_each = [&](auto add) HWY_ATTR {
      if (cutoff.has_ties) [[unlikely]] {
        for (const std::size_t i : useful) add(is_within(limit, last_rank, i, part), i);
      } else {
        for (const std::size_t i : useful)
          add(hn::RebindMask(floats, hn::Lt(distance_to(i, part), limit)), i);
      }
    };
    const auto offset = [&](std::size_t i)
                            HWY_ATTR { return positions.splat_of(candidates_[i]) - from; };
    const auto squared = [&](std::size_t i)
                             HWY_ATTR { return hn::BitCast(floats, distance_to(i, part)); };
    if (rule.term == Term::velocity) {
      for_each([&](Mask counts, std::size_t i)
                   HWY_ATTR { tally.add(counts, velocities.splat_of(candidates_[i])); });
    } else if (rule.term == Term::offset) {
      for_each([&](Mask counts, std::size_t i) HWY_ATTR { tally.add(counts, offset(i)); });
    } else if (rule.term == Term::inverse_square) {
      for_each([&](Mask counts, std::size_t i)
                   HWY_ATTR { tally.add_inverse_square(counts, offset(i), squared(i)); });
    } else {
      for_each([&](Mask counts, std::size_t i)
                   HWY_ATTR { tally.add_direction(counts, offset(i), squared(i), rule); });
    }
    tally.add_to_sum((*sums_)[rule.sum], {packet, part}, Loop::counting);
  }

  const Block& block_;
  const SearchedFlock& others_;
  std::span<const PlannedRule> rules_;
  Sums* sums_;
  PairWriter<Deep>* writer_;
  const std::uint32_t* ids_;
  float widest_ = 0;        ///< Of the rules' radii.
  std::uint32_t most_ = 0;  ///< Of their numbers of neighbours.
  float usual_reach_;       ///< What the last few packets needed.

  std::size_t copy_count_ = 0;
  std::array<Copy, 27> copies_;
  std::size_t count_ = 0;
  PerCandidate candidates_;
  alignas(64) std::array<PerLane, list_size> distances_;
  std::array<Cutoff, max_rules> cutoffs_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
