// The search that hands out pairs of neighbours, where the others add up terms of their own.
#if defined(BOIDS_PAIR_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_PAIR_SEARCH_INL
#undef BOIDS_PAIR_SEARCH_INL
#else
#define BOIDS_PAIR_SEARCH_INL
#endif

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
  static HWY_INLINE void store_row(Floats values, float* to) {
    constexpr hn::CappedTag<float, packet_size> row;
    hn::StoreU(Resize(values), row, to);
  }
  template <class V>
  static HWY_INLINE auto Resize(V v) {
    if constexpr (has_halves)
      return hn::LowerHalf(v);
    else
      return v;
  }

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
        store_row(offset.x, &batch_.geometry[0][at]);
        store_row(offset.y, &batch_.geometry[1][at]);
        if constexpr (Deep) store_row(offset.z, &batch_.geometry[2][at]);
        store_row(dot(offset, offset), &batch_.geometry[PairBatch::squared][at]);
        store_row(hn::VecFromMask(floats, counts), &batch_.masks[at]);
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

/// Finds everyone who is seen within a radius.
template <bool Deep>
class PairSearch {
 public:
  PairSearch(const Block& block, const SearchedFlock& others, const Reach& reach,
             PairVisitor& visitor)
      : block_(block),
        others_(others),
        radius_(reach.radius),
        view_(reach.view),
        writer_(block, others.index.flock(), visitor) {}

  HWY_NOINLINE void search(Packet packet, std::vector<Span>& spans) {
    packet_ = packet;
    const Box box = box_of<Deep>(block_, packet, {});
    others_.index.find(box, radius_, spans);
    for (const Span& span : spans) sift(span, box);
    hand_over();
    writer_.flush();
  }

 private:
  static constexpr std::size_t list_size = 512;

  /// Lists those that are within the radius of the packet's box.
  HWY_INLINE void sift(const Span& span, const Box& box) {
    const auto positions = Columns<Deep>::positions(others_.index.flock());
    const BoxGap<Deep> gap(box - span.shift);
    for (std::size_t chunk = span.begin; chunk < span.end; chunk += chunk_size) {
      if (count_ + chunk_size > list_size || span.shift != shift_) hand_over();
      shift_ = span.shift;
      count_ += list_near(positions, chunk, span.end, gap, splat(radius_ * radius_),
                          &candidates_[count_]);
    }
  }

  /// Works out whose neighbour each listed candidate is, and empties the list.
  HWY_NOINLINE void hand_over() {
    const auto positions = Columns<Deep>::positions(others_.index.flock());
    const std::uint32_t* const ids = others_.true_ids();
    const std::span candidates(candidates_.data(), std::exchange(count_, 0));
    std::array<std::uint32_t, list_size> bits;
    for (std::uint32_t part = 0; part < packet_.size; part += width) {
      const Seats seats(packet_, part);
      const auto from = seats.load<Deep>(block_.position) - splat<Deep>(shift_);
      const Sight<Deep> sight(block_, seats, others_.index, shift_, radius_, view_);
      const Floats limit = hn::IfThenElseZero(packet_.holds(part), splat(radius_ * radius_));
      const Ints own = seats.ids(block_);
      const auto mark = [&](auto sees_all) HWY_ATTR {
        for (std::size_t i = 0; i < candidates.size(); ++i) {
          const std::size_t j = candidates[i];
          const auto offset = positions.splat_of(j) - from;
          const Floats squared = dot(offset, offset);
          Floats apparent = squared;
          if constexpr (!sees_all) {
            apparent = hn::IfThenElse(sight.sees(ids, j, positions.splat_of(j), offset, squared),
                                      squared, limit);
          }
          const auto is_self = hn::Eq(own, hn::Set(ints, static_cast<std::int32_t>(ids[j])));
          const Mask counts = hn::AndNot(hn::RebindMask(floats, is_self), is_less(apparent, limit));
          bits[i] = (part == 0 ? 0 : bits[i]) | bits_of(counts) << part;
        }
      };
      if (view_.sees_all() && !others_.index.folds(radius_)) {
        mark(std::true_type());
      } else {
        mark(std::false_type());
      }
    }
    writer_.add(packet_, shift_, candidates, bits.data());
  }

  const Block& block_;
  const SearchedFlock& others_;
  float radius_;
  FieldOfView view_;
  PairWriter<Deep> writer_;

  Packet packet_{};
  Vec3 shift_;  ///< Of the listed candidates.
  std::size_t count_ = 0;
  std::array<std::uint32_t, list_size> candidates_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
