// The search that hands out pairs of neighbours, where the others add up terms of their own.
#if defined(BOIDS_PAIR_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PAIR_SEARCH_INL
#undef BOIDS_PAIR_SEARCH_INL
#else
#define BOIDS_PAIR_SEARCH_INL
#endif

#include "server/sim/interruption.hpp"
#include "server/sim/kernel/pair_batch.hpp"
#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Fills batches, and gives each to the visitor.
template <bool Deep>
class PairWriter {
 public:
  PairWriter(const Block& block, const Flock& others, PairVisitor& visitor)
      : block_(block), others_(others), visitor_(visitor) {}

  /// For each candidate, `bits` says which of the packet's boids it is a neighbour of. This reuses
  /// both lists.
  HWY_NOINLINE void add(Packet packet, Vec3 shift, std::span<std::uint32_t> candidates,
                        std::uint32_t* bits) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const std::uint32_t own = bits[i];
      candidates[count] = candidates[i];
      bits[count] = own;
      count += own != 0 ? 1 : 0;
    }
    batch_.lane = packet.lane;
    for (std::size_t first = 0; first < count;) {
      const std::size_t rows = std::min(count - first, PairBatch::max_rows - batch_.rows);
      write(shift, candidates.subspan(first, rows), bits + first);
      first += rows;
      if (batch_.rows == PairBatch::max_rows) flush();
    }
  }

  /// Must come before another packet's turn.
  HWY_INLINE void flush() {
    for (std::size_t row = batch_.rows; row % PairBatch::rows_at_once != 0; ++row)
      std::fill_n(&batch_.masks[row * packet_size], packet_size, 0);
    if (batch_.rows > 0) visitor_.visit(batch_);
    batch_.rows = 0;
  }

 private:
  HWY_INLINE void write(Vec3 shift, std::span<const std::uint32_t> others,
                        const std::uint32_t* bits) {
    const auto positions = Columns<Deep>::positions(others_);
    for (std::uint32_t part = 0; part < packet_size; part += width) {
      const auto from = load<Deep>(block_.position, batch_.lane + part) - splat<Deep>(shift);
      const auto lane_bits = hn::Shl(hn::Set(indexes, 1), hn::Iota(indexes, part));
      for (std::size_t i = 0, at = batch_.rows * packet_size + part; i < others.size();
           ++i, at += packet_size) {
        const auto offset = positions.splat_of(others[i]) - from;
        const auto counts =
            hn::RebindMask(floats, hn::TestBit(hn::Set(indexes, bits[i]), lane_bits));
        hn::StoreU(offset.x, floats, &batch_.geometry[0][at]);
        hn::StoreU(offset.y, floats, &batch_.geometry[1][at]);
        if constexpr (Deep) hn::StoreU(offset.z, floats, &batch_.geometry[2][at]);
        hn::StoreU(dot(offset, offset), floats, &batch_.geometry[PairBatch::squared][at]);
        hn::StoreU(hn::VecFromMask(floats, counts), floats, &batch_.masks[at]);
        batch_.others[at / packet_size] = others[i];
      }
    }
    batch_.rows += others.size();
  }

  const Block& block_;
  const Flock& others_;
  PairVisitor& visitor_;
  PairBatch batch_;
};

/// Finds everyone seen within the plan's alignment radius. In a crowd it goes in rounds, as
/// add_sample does.
template <bool Deep>
class PairSearch {
 public:
  PairSearch(const Block& block, const SearchPlan& plan, PairVisitor& visitor)
      : block_(block),
        plan_(plan),
        radius_(plan.perception.alignment_radius),
        visitor_(visitor),
        writer_(block, plan.others.flock(), visitor) {}

  HWY_NOINLINE void search(Packet packet, std::vector<Span>& spans) {
    packet_ = packet;
    waiting_ = (1U << packet.size) - 1;
    inside_ = {};
    const Box box = box_of<Deep>(block_, packet, {});
    plan_.others.find(box, radius_, spans);
    if (const std::uint32_t total = boids_in(spans); total > 2 * exact_neighbours)
      return sample(spans, total);
    for (const Span& span : spans) sift(span, box);
    hand_over();
    writer_.flush();
  }

 private:
  static constexpr std::size_t list_size = 512;

  /// Makes room for a packet of candidates from this span's copy of the flock.
  HWY_INLINE void prepare_for(const Span& span) {
    if (count_ + packet_size > list_size || span.shift != shift_) hand_over();
    shift_ = span.shift;
  }

  /// Lists those that are within the radius of the packet's box.
  HWY_INLINE void sift(const Span& span, const Box& box) {
    const auto positions = Columns<Deep>::positions(plan_.others.flock());
    const BoxGap<Deep> gap(box - span.shift);
    for (std::size_t chunk = span.begin; chunk < span.end; chunk += packet_size) {
      prepare_for(span);
      const std::size_t in_run = (1U << std::min<std::size_t>(span.end - chunk, packet_size)) - 1;
      for (std::uint32_t part = 0; part < packet_size; part += width) {
        const Mask near =
            is_less(gap.squared(positions.from(chunk + part)), splat(radius_ * radius_));
        count_ += list_set_bits(bits_of(near) & in_run >> part, chunk + part, &candidates_[count_]);
      }
    }
  }

  HWY_NOINLINE void sample(const std::vector<Span>& spans, std::uint32_t total) {
    const std::uint32_t rounds = total / std::uint32_t{list_size} + 1;
    for (std::uint32_t round = 0, visited = 0; round < rounds && waiting_ != 0; ++round) {
      interruption_point();
      std::uint32_t skip = (round + (block_.span.begin + packet_.lane) / packet_size) % rounds;
      visited += (total + rounds - 1 - skip) / rounds;
      for (const Span& span : spans) {
        for (std::uint32_t other = span.begin + skip; other < span.end; other += rounds) {
          prepare_for(span);
          candidates_[count_++] = other;
        }
        skip = (skip + rounds - span.size() % rounds) % rounds;
      }
      hand_over();
      writer_.flush();
      for (std::uint32_t i = 0; i < packet_.size; ++i) {
        if ((waiting_ >> i & 1U) == 0 || std::cmp_less_equal(inside_[i], exact_neighbours))
          continue;
        visitor_.scale(packet_.lane + i, static_cast<float>(total) / static_cast<float>(visited));
        waiting_ ^= 1U << i;
      }
    }
  }

  /// Works out whose neighbour each listed candidate is, and empties the list.
  HWY_NOINLINE void hand_over() {
    const auto positions = Columns<Deep>::positions(plan_.others.flock());
    const std::uint32_t* const ids = plan_.true_ids();
    const float view_cosine = plan_.perception.view_cosine;
    const std::span candidates(candidates_.data(), std::exchange(count_, 0));
    std::array<std::uint32_t, list_size> bits;
    Sums unused;
    for (std::uint32_t part = 0; part < packet_.size; part += width) {
      const std::uint32_t lane = packet_.lane + part;
      const auto from = load<Deep>(block_.position, lane) - splat<Deep>(shift_);
      const Sight<Deep> sight({block_, plan_.others, plan_.perception, shift_, unused}, lane,
                              radius_, view_cosine);
      const Floats limit = splat(radius_ * radius_);
      const Ints own = ids_at(block_, lane);
      const std::uint32_t waiting = waiting_;
      Ints inside = hn::LoadU(ints, &inside_[part]);
      const auto mark = [&](auto sees_all) HWY_ATTR {
        for (std::size_t i = 0; i < candidates.size(); ++i) {
          const std::size_t j = candidates[i];
          const auto offset = positions.splat_of(j) - from;
          const Floats squared = dot(offset, offset);
          Floats apparent = squared;
          if constexpr (!sees_all)
            apparent = sight.hide_further_copy(apparent, positions.splat_of(j));
          inside = count_where(is_less(apparent, limit), inside);
          if constexpr (!sees_all) apparent = sight.hide_unseen(apparent, ids[j], offset, squared);
          const auto is_self = hn::Eq(own, hn::Set(ints, static_cast<std::int32_t>(ids[j])));
          const Mask counts = hn::AndNot(hn::RebindMask(floats, is_self), is_less(apparent, limit));
          bits[i] = (part == 0 ? 0 : bits[i]) | (bits_of(counts) << part & waiting);
        }
      };
      if (view_cosine <= -1 && !plan_.others.folds(radius_)) {
        mark(std::true_type());
      } else {
        mark(std::false_type());
      }
      hn::StoreU(inside, ints, &inside_[part]);
    }
    writer_.add(packet_, shift_, candidates, bits.data());
  }

  const Block& block_;
  const SearchPlan& plan_;
  float radius_;
  PairVisitor& visitor_;
  PairWriter<Deep> writer_;

  Packet packet_{};
  std::uint32_t waiting_ = 0;  ///< A bit for each of its boids that still takes neighbours.
  std::array<std::int32_t, packet_size> inside_{};  ///< The boids met in each one's radius.
  Vec3 shift_;                                      ///< Of the listed candidates.
  std::size_t count_ = 0;
  std::array<std::uint32_t, list_size> candidates_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
