// The boxes round packets, and the sifting of candidates by how far they are from one.
#if defined(BOIDS_BOXES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_BOXES_INL
#undef BOIDS_BOXES_INL
#else
#define BOIDS_BOXES_INL
#endif

#include "server/sim/kernel/search/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

HWY_INLINE void find_range(const Lanes& values, Packet packet, float& min, float& max) {
  Floats low = splat(values[packet.lane]);
  Floats high = low;
  for (std::uint32_t part = 0; part < packet_size && (part == 0 || part < packet.size);
       part += width) {
    const Floats own = hn::IfThenElse(packet.holds(part), load(values, packet.lane + part), low);
    low = hn::Min(low, own);
    high = hn::Max(high, own);
  }
  min = hn::GetLane(hn::MinOfLanes(floats, low));
  max = hn::GetLane(hn::MaxOfLanes(floats, high));
}

/// The box round a packet's boids, less a shift.
template <bool Deep>
HWY_INLINE Box box_of(const Block& block, Packet packet, Vec3 shift) {
  const LaneVectors& position = block.position;
  Box box{{position.x[packet.lane], 0}, {position.x[packet.lane + packet.size - 1], 0}};
  find_range(position.y, packet, box.min.y, box.max.y);
  if constexpr (Deep) find_range(position.z, packet, box.min.z, box.max.z);
  return box - (Deep ? shift : shift.xy());
}

inline constexpr std::uint32_t packets_in_block = block_size / packet_size;

/// The least and the greatest value of each packet of a block, less a shift.
struct PacketRanges {
  HWY_INLINE void fill(const Lanes& values, std::uint32_t size, float shift) {
    for (std::uint32_t packet = 0; packet * packet_size < size; packet += width) {
      const Bounds bounds = of_groups<packet_size>(values, packet * packet_size, size);
      hn::StoreU(hn::Sub(bounds.low, splat(shift)), floats, &min[packet]);
      hn::StoreU(hn::Sub(bounds.high, splat(shift)), floats, &max[packet]);
    }
  }

  std::array<float, packets_in_block> min;
  std::array<float, packets_in_block> max;

 private:
  struct Bounds {
    Floats low;
    Floats high;
  };

  /// Each lane stands for `Group` consecutive values. Those from `size` on count as the last one.
  template <std::uint32_t Group>
  static HWY_INLINE Bounds of_groups(const Lanes& values, std::uint32_t first, std::uint32_t size) {
    if constexpr (Group == 1) {
      const auto is_boid = hn::Lt(hn::BitCast(ints, series_from(first)),
                                  hn::Set(ints, static_cast<std::int32_t>(size)));
      const Floats own = hn::IfThenElse(hn::RebindMask(floats, is_boid), load(values, first),
                                        splat(values[size - 1]));
      return {own, own};
    } else {
      const Bounds a = of_groups<Group / 2>(values, first, size);
      const Bounds b = of_groups<Group / 2>(values, first + Group / 2 * width, size);
#if HWY_TARGET == HWY_SCALAR
      return {hn::Min(a.low, b.low), hn::Max(a.high, b.high)};
#else
      return {
          hn::Min(hn::ConcatEven(floats, b.low, a.low), hn::ConcatOdd(floats, b.low, a.low)),
          hn::Max(hn::ConcatEven(floats, b.high, a.high), hn::ConcatOdd(floats, b.high, a.high))};
#endif
    }
  }
};

/// As box_of, for all packets of a block at once.
template <bool Deep>
struct PacketBoxes {
  HWY_INLINE PacketBoxes(const Block& block, Vec3 shift) {
    x.fill(block.position.x, block.size(), shift.x);
    y.fill(block.position.y, block.size(), shift.y);
    if constexpr (Deep) z.fill(block.position.z, block.size(), shift.z);
  }

  HWY_INLINE Box operator[](std::size_t packet) const {
    return {{x.min[packet], y.min[packet], Deep ? z.min[packet] : 0},
            {x.max[packet], y.max[packet], Deep ? z.max[packet] : 0}};
  }

  PacketRanges x, y, z;
};

/// Measures how far a vector of candidates is from a packet's box.
template <bool Deep>
struct BoxGap {
  HWY_INLINE explicit BoxGap(const Box& box)
      : min(splat<Deep>(box.min)), max(splat<Deep>(box.max)) {}

  /// Rounding is monotonic, so no boid of the packet finds a candidate nearer than this.
  HWY_INLINE Floats squared(Vectors<Deep> at) const {
    const Vectors<Deep> gap = at - Vectors<Deep>{hn::Min(hn::Max(at.x, min.x), max.x),
                                                 hn::Min(hn::Max(at.y, min.y), max.y),
                                                 hn::Min(hn::Max(at.z, min.z), max.z)};
    return dot(gap, gap);
  }

  Vectors<Deep> min;
  Vectors<Deep> max;
};

inline constexpr std::uint32_t chunk_size = widest_vector;

/// Up to chunk_size consecutive candidates. Runs are short, and a loop over each would end in a
/// mispredicted branch. So they are first cut into chunks, and one loop then sifts those of many.
struct alignas(std::uint64_t) Chunk {
  static constexpr unsigned packet_shift = 28;

  std::uint32_t first;
  /// Where its run ends, which may be within it; and from bit packet_shift up, whose it is.
  std::uint32_t end_and_packet;

  std::size_t run_end() const { return end_and_packet % (1U << packet_shift); }
  std::size_t packet() const { return end_and_packet >> packet_shift; }
  /// A bit for each of its boids that is part of the run.
  HWY_INLINE unsigned in_run() const { return first_bits(run_end() - first); }
};

inline constexpr std::uint32_t chunks_at_once = 4;
inline constexpr std::uint32_t longest_cut = chunks_at_once * chunk_size;

/// Cuts a run of up to longest_cut boids, and returns how many chunks it has. It needs room for
/// chunks_at_once.
HWY_INLINE std::size_t cut(std::uint32_t begin, std::uint32_t end, std::uint32_t packet,
                           Chunk* out) {
  constexpr hn::CappedTag<std::uint64_t, chunks_at_once> tag;
  const auto first =
      hn::Set(tag, std::bit_cast<std::uint64_t>(Chunk{begin, end | packet << Chunk::packet_shift}));
  for (std::size_t i = 0; i < chunks_at_once; i += hn::MaxLanes(tag)) {
    const auto steps = hn::ShiftLeft<std::countr_zero(chunk_size)>(hn::Iota(tag, i));
    hn::StoreU(hn::Add(first, steps), tag, reinterpret_cast<std::uint64_t*>(out + i));
  }
  return (end - begin + chunk_size - 1) / chunk_size;
}

/// Lists those of the chunk_size boids from `first` on that are before `end`, and whose squared
/// gap is below `limit`. Returns how many.
template <bool Deep>
HWY_INLINE std::size_t list_near(Columns<Deep> positions, std::size_t first, std::size_t end,
                                 const BoxGap<Deep>& gap, Floats limit, std::uint32_t* out) {
  const unsigned in_run = first_bits(end - first);
  std::size_t count = 0;
  for (std::uint32_t part = 0; part < chunk_size; part += width) {
    const Mask near = is_less(gap.squared(positions.from(first + part)), limit);
    count += list_set_bits(bits_of(near) & in_run >> part, first + part, out + count);
  }
  return count;
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
