// The search that hands out pairs of neighbours, where the others add up terms of their own. A
// packet copies its candidates into a list. Each of its boids then goes through that list, a vector
// of candidates at a time, and packs those that are its neighbours onto the end of the batch.
#if defined(BOIDS_PAIR_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PAIR_SEARCH_INL
#undef BOIDS_PAIR_SEARCH_INL
#else
#define BOIDS_PAIR_SEARCH_INL
#endif

#include <cstring>

#include <hwy/cache_control.h>

#include "server/sim/kernel/pair_batch.hpp"
#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

HWY_INLINE Mask first_lanes(std::size_t count) {
  return hn::FirstN(floats, std::min<std::size_t>(count, width));
}

/// Gives a function that stores those lanes of a vector next to each other. It needs room for a
/// whole vector.
HWY_INLINE auto packer_of(Mask lanes) {
  // Not Highway's Compress, for the reasons that places_of gives.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const auto packed = [lanes](Floats values) HWY_ATTR {
    return Floats{_mm512_mask_compress_ps(values.raw, lanes.raw, values.raw)};
  };
#else
  const auto order = hn::IndicesFromVec(floats, hn::BitCast(ints, places_of(bits_of(lanes), 0)));
  const auto packed = [order](Floats values)
                          HWY_ATTR { return hn::TableLookupLanes(values, order); };
#endif
  return [packed]<class Vector>(Vector values, hn::TFromV<Vector>* to) HWY_ATTR {
    const hn::DFromV<Vector> tag;
    hn::StoreU(hn::BitCast(tag, packed(hn::BitCast(floats, values))), tag, to);
  };
}

/// A packet, and where a list of its candidates is.
struct CandidateList {
  Packet packet;
  std::size_t begin;
  std::size_t end;
};

template <bool Deep>
class PairSearch;

/// Fills batches from lists of candidates, and gives each to the visitor.
template <bool Deep>
class PairWriter {
 public:
  PairWriter(const Block& block, const Flock& others, PairVisitor& visitor)
      : block_(block), others_(others), visitor_(visitor), batch_(visitor.batch()) {
    batch_.size = batch_.segment_count = 0;
    batch_.lists.resize(std::max(batch_.lists.size(), batch_.carried.size()));
  }

  /// Adds the nearest neighbours of a packet of any size. For each candidate, `bits` says which of
  /// its boids it counts for. There must be room for a vector after the end of both lists.
  HWY_NOINLINE void add(Packet packet, Vec3 shift, std::span<const std::uint32_t> candidates,
                        const std::uint32_t* bits) {
    static_assert(std::size_t{packet_size} * max_nearest <= PairBatch::max_listed);
    for (std::uint32_t part = 0; part < packet.size; part += packet_size) {
      const Packet some{packet.lane + part, std::min(packet_size, packet.size - part)};
      const auto theirs = hn::Set(indexes, ((1U << some.size) - 1) << part);
      std::array<std::uint32_t, PairBatch::max_listed + widest_vector> kept;
      std::size_t listed = 0;
      for (std::size_t i = 0; i < candidates.size(); i += width) {
        const auto marks = hn::And(hn::LoadU(indexes, bits + i), theirs);
        const Mask counts = hn::And(first_lanes(candidates.size() - i),
                                    hn::RebindMask(floats, hn::Ne(marks, hn::Zero(indexes))));
        const auto pack = packer_of(counts);
        pack(hn::LoadU(indexes, &candidates[i]), &kept[listed]);
        pack(marks, &marks_[listed]);
        listed += hn::CountTrue(floats, counts);
      }
      hn::StoreU(hn::Zero(indexes), indexes, &marks_[listed]);
      const std::span boids(kept.data(), listed);
      pick(others_.x.data(), boids, x_);
      pick(others_.y.data(), boids, y_);
      if constexpr (Deep) pick(others_.z.data(), boids, z_);
      for (std::size_t i = 0; i < batch_.carried.size(); ++i)
        pick(batch_.carried[i].values, boids, batch_.lists[i]);
      write({some, 0, listed}, shift, all_carried(), [packet](std::uint32_t lane) HWY_ATTR {
        return [bit = hn::Set(indexes, 1U << (lane - packet.lane))](
                   const std::uint32_t* marks, Vectors<Deep>, Vectors<Deep>) HWY_ATTR {
          return hn::RebindMask(floats, hn::TestBit(hn::LoadU(indexes, marks), bit));
        };
      });
    }
  }

  /// Must come last.
  HWY_NOINLINE void flush() {
    PairBatch::Column* const out = batch_.columns.data();
    const Columns<Deep> offsets{out[0].data(), out[1].data(), out[2].data()};
    for (std::size_t i = 0, size = batch_.size; i < size; i += width)
      hn::StoreU(dot(offsets.from(i), offsets.from(i)), floats, &out[PairBatch::squared][i]);
    if (batch_.size > 0) visitor_.visit();
    batch_.size = batch_.segment_count = 0;
  }

 private:
  friend class PairSearch<Deep>;

  static HWY_INLINE void pick(const void* values, std::span<const std::uint32_t> boids,
                              PairBatch::List& list) {
    for (std::size_t i = 0; i < boids.size(); ++i) {
      std::memcpy(
          &list[i],
          values != nullptr ? static_cast<const std::uint32_t*>(values) + boids[i] : &boids[i],
          sizeof(float));
    }
  }

  std::span<const PairBatch::Carried> all_carried() const { return batch_.carried; }

  /// Writes the pairs of a packet with a list of candidates. `test_for(lane)` gives a
  /// function of some candidates' marks, positions and offsets, which says who are neighbours. It
  /// must say no to the lanes after the last.
  template <class TestFor, std::size_t Count>
  HWY_INLINE void write(CandidateList list, Vec3 shift,
                        std::span<const PairBatch::Carried, Count> carried, TestFor test_for) {
    const Columns<Deep> positions{x_.data(), y_.data(), z_.data()};
    PairBatch& batch = batch_;
    PairBatch::Column* const out = batch.columns.data();
    const PairBatch::List* const lists = batch.lists.data();
    std::size_t end = batch.size;
    std::size_t segments = batch.segment_count;
    for (std::uint32_t boid = 0; boid < list.packet.size; ++boid) {
      if (end + (list.end - list.begin) > PairBatch::max_pairs ||
          segments == PairBatch::max_segments) {
        batch.size = std::exchange(end, 0);
        batch.segment_count = std::exchange(segments, 0);
        flush();
      }
      const std::uint32_t lane = list.packet.lane + boid;
      const auto from = splat<Deep>(block_.position.at(lane, Deep)) - splat<Deep>(shift);
      const auto test = test_for(lane);
      const std::size_t first = end;
      for (std::size_t i = list.begin; i < list.end; i += width) {
        const auto position = positions.from(i);
        const auto offset = position - from;
        const Mask counts = test(&marks_[i], position, offset);
        const auto pack = packer_of(counts);
        pack(offset.x, &out[0][end]);
        pack(offset.y, &out[1][end]);
        if constexpr (Deep) pack(offset.z, &out[2][end]);
        for (std::size_t k = 0; k < carried.size(); ++k)
          pack(hn::LoadU(floats, &lists[k][i]), &out[carried[k].column][end]);
        end += hn::CountTrue(floats, counts);
      }
      batch.segments[segments] = {static_cast<std::uint32_t>(first),
                                  static_cast<std::uint32_t>(end - first), lane};
      segments += end > first ? 1 : 0;
    }
    batch.size = end;
    batch.segment_count = segments;
  }

  const Block& block_;
  const Flock& others_;
  PairVisitor& visitor_;
  PairBatch& batch_;

  // The lists of candidates, besides what is carried.
  PairBatch::List x_;
  PairBatch::List y_;
  PairBatch::List z_;
  /// What a test needs to know of each.
  alignas(64) std::array<std::uint32_t, PairBatch::room_for_lists> marks_;
};

/// Finds everyone who is seen within a radius.
template <bool Deep>
class PairSearch : PairWriter<Deep> {
 public:
  PairSearch(const Block& block, const SearchedFlock& others, const Reach& reach,
             PairVisitor& visitor)
      : PairWriter<Deep>(block, others.index.flock(), visitor),
        index_(others.index),
        ids_(others.true_ids()),
        reach_(reach) {}

  HWY_NOINLINE void run(std::vector<Span>& runs) {
    const Vec3 reach = index_.padded_reach(reach_.radius);
    index_.for_each_copy(block_.box, reach,
                         [&](Vec3 shift) HWY_ATTR { search(shift, reach, runs); });
    this->flush();
  }

 private:
  using Writer = PairWriter<Deep>;
  using Writer::batch_, Writer::block_, Writer::others_;
  using Writer::x_, Writer::y_, Writer::z_, Writer::marks_;

  /// All packets' runs are looked up first, so that no loop has to wait for its length.
  HWY_NOINLINE void search(Vec3 shift, Vec3 reach, std::vector<Span>& runs) {
    const auto packet_at = [&](std::uint32_t lane) {
      return Packet{lane, std::min(packet_size, block_.size() - lane)};
    };
    const PacketBoxes<Deep> boxes(block_, shift);
    std::array<std::size_t, packets_in_block> ends;
    runs.clear();
    for (std::uint32_t i = 0; i * packet_size < block_.size(); ++i) {
      if (index_.comes_near(boxes[i], reach)) {
        index_.for_each_run(boxes[i], reach, {}, [&](std::uint32_t begin, std::uint32_t end) {
          Span& run = runs.emplace_back();
          run.begin = begin;
          run.end = end;
        });
      }
      ends[i] = runs.size();
      if (!runs.empty()) prefetch_beyond(runs.back().end);
    }
    for (std::size_t i = 0, begin = 0; i * packet_size < block_.size(); begin = ends[i++]) {
      sift(packet_at(static_cast<std::uint32_t>(i * packet_size)), shift, boxes[i],
           std::span(runs).subspan(begin, ends[i] - begin));
    }
    hand_over(shift);
  }

  /// The lowest row in reach is not in the cache yet, so the next block would wait for it.
  HWY_INLINE void prefetch_beyond(std::size_t boid) const {
    boid = std::min(boid + block_size, others_.size());
    hwy::Prefetch(others_.x.data() + boid);
    hwy::Prefetch(others_.y.data() + boid);
    if constexpr (Deep) hwy::Prefetch(others_.z.data() + boid);
    hwy::Prefetch(ids_ + boid);
  }

  /// Lists those that are within the radius of the packet's box, marked with their ids.
  HWY_INLINE void sift(Packet packet, Vec3 shift, const Box& box, std::span<const Span> runs) {
    CandidateList list{packet, free_, free_};
    const auto end_list = [&]() HWY_ATTR {
      if (list.end == list.begin) return;
      hn::StoreU(splat(std::numeric_limits<float>::infinity()), floats, &x_[list.end]);
      lists_[list_count_++] = list;
      free_ = (list.end + widest_vector - 1) / widest_vector * widest_vector;
      if (free_ + PairBatch::max_listed + widest_vector > PairBatch::room_for_lists)
        hand_over(shift);
      list.begin = list.end = free_;
    };
    for (const Span& run : runs) {
      for (std::size_t first = run.begin; first < run.end; first += longest_cut) {
        const std::size_t end = std::min<std::size_t>(first + longest_cut, run.end);
        if (list.end - list.begin + (end - first) > PairBatch::max_listed) [[unlikely]]
          end_list();
        list.end = end + width <= others_.size() ? copy_near<false>(first, end, box, list.end)
                                                 : copy_near<true>(first, end, box, list.end);
      }
    }
    end_list();
  }

  /// Adds those of some boids that are near the box to the lists, at `listed`. Returns the new end.
  /// Ids have no padding, so the last of a flock take more care.
  template <bool NearEnd>
  HWY_INLINE std::size_t copy_near(std::size_t first, std::size_t end, const Box& box,
                                   std::size_t listed) {
    const auto positions = Columns<Deep>::positions(others_);
    const std::uint32_t* const ids = ids_;
    const std::span<const PairBatch::Carried> carried = batch_.carried;
    PairBatch::List* const lists = batch_.lists.data();
    const BoxGap<Deep> gap(box);
    const Floats limit = splat(reach_.radius * reach_.radius);
    for (; first < end; first += width) {
      const auto bits_in = [=](const void* column) HWY_ATTR {
        const auto* const values = static_cast<const std::uint32_t*>(column) + first;
        if (!NearEnd || first + width <= end) return hn::LoadU(indexes, values);
        std::array<std::uint32_t, width> padded{};
        std::memcpy(padded.data(), values, (end - first) * sizeof(float));
        return hn::LoadU(indexes, padded.data());
      };
      const auto position = positions.from(first);
      const Mask near = hn::And(first_lanes(end - first), is_less(gap.squared(position), limit));
      const auto pack = packer_of(near);
      pack(position.x, &x_[listed]);
      pack(position.y, &y_[listed]);
      if constexpr (Deep) pack(position.z, &z_[listed]);
      pack(bits_in(ids), &marks_[listed]);
      for (std::size_t k = 0; k < carried.size(); ++k) {
        const Indexes values =
            carried[k].values != nullptr ? bits_in(carried[k].values) : series_from(first);
        pack(hn::BitCast(floats, values), &lists[k][listed]);
      }
      listed += hn::CountTrue(floats, near);
    }
    return listed;
  }

  /// Turns the lists into pairs. It takes several at once, so that their stores are done before
  /// they are read.
  HWY_NOINLINE void hand_over(Vec3 shift) {
    const std::uint32_t* const own_ids = &block_.flock->id[block_.span.begin];
    const Floats limit = splat(reach_.radius * reach_.radius);
    const auto in_radius_of = [=](std::uint32_t lane) HWY_ATTR {
      return [limit, own = hn::Set(indexes, own_ids[lane])](const std::uint32_t* ids, Vectors<Deep>,
                                                            Vectors<Deep> offset) HWY_ATTR {
        return hn::And(hn::RebindMask(floats, hn::Ne(hn::LoadU(indexes, ids), own)),
                       hn::Lt(dot(offset, offset), limit));
      };
    };
    const auto lists = std::span(lists_).first(std::exchange(list_count_, 0));
    const auto carried = this->all_carried();
    free_ = 0;
    if (reach_.view.sees_all() && !index_.folds(reach_.radius)) {
      const auto write = [&](auto some) HWY_ATTR {
        for (const CandidateList& list : lists) this->write(list, shift, some, in_radius_of);
      };
      if (carried.empty()) return write(carried.template first<0>());
      return carried.size() == 1 ? write(carried.template first<1>()) : write(carried);
    }
    for (const auto& [packet, begin, end] : lists) {
      for (std::uint32_t part = 0; part < packet.size; part += width) {
        const Sight<Deep> of_all(block_, Seats(packet, part), index_, shift, reach_.radius,
                                 reach_.view);
        const Packet some{packet.lane + part, std::min(width, packet.size - part)};
        this->write({some, begin, end}, shift, carried, [&](std::uint32_t lane) HWY_ATTR {
          return [in_radius = in_radius_of(lane), sight = of_all.of_lane(lane - some.lane)](
                     const std::uint32_t* ids, Vectors<Deep> position,
                     Vectors<Deep> offset) HWY_ATTR {
            return hn::And(in_radius(ids, position, offset),
                           sight.sees(ids, EachItsOwn(), position, offset, dot(offset, offset)));
          };
        });
      }
    }
  }

  const RowIndex& index_;
  const std::uint32_t* ids_;
  Reach reach_;

  std::array<CandidateList, PairBatch::room_for_lists / widest_vector> lists_;
  std::size_t list_count_ = 0;
  std::size_t free_ = 0;  ///< Where the next list may begin.
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
