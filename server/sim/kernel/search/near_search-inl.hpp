// The usual search: the candidates of a packet are all the boids within a radius of its box.
#include <hwy/cache_control.h>

#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// One search for up to three passes. It sifts the chunks of many packets into a list for each
/// pass.
template <bool Deep>
class NearSearch {
 public:
  HWY_INLINE NearSearch(const Query& query, const NearPlan& plan)
      : query_(query), plan_(plan), boxes_(query.block, query.shift) {}

  /// Runs the passes for each packet of the block. `reach` is that of the widest.
  HWY_INLINE void run(Vec3 reach) {
    const RowIndex& others = query_.others;
    const Grid grid = others.grid();
    const std::uint32_t* const starts = others.cell_starts();
    const std::size_t columns = grid.columns.count();
    const SliceRange bands = others.bands_near(query_.block.box - query_.shift, reach.y);
    const SliceRange slabs =
        Deep ? others.slabs_near(query_.block.box - query_.shift, reach.z) : SliceRange{0, 1};
    const std::size_t per_band = Deep ? grid.slabs.count() * columns : columns;
    const std::uint32_t* const lowest_row =
        starts + (bands.end - 1) * per_band + (slabs.end - 1) * columns;
    std::size_t chunks = 0;
    for (unsigned near = find_columns(reach.x); near != 0; near &= near - 1) {
      const auto packet = static_cast<std::uint32_t>(std::countr_zero(near));
      const std::uint32_t first = first_columns_[packet];
      const std::uint32_t last = last_columns_[packet];
      const auto add_run = [&](std::uint32_t begin, std::uint32_t end) HWY_ATTR {
        chunks += cut(begin, end, packet, &chunks_[chunks]);
        if (chunks + chunks_at_once <= most_chunks) [[likely]]
          return;
        // The packet's other candidates go into the next lists.
        flush(chunks);
        chunks = 0;
        interruption_point();
      };
      for (std::size_t band = bands.begin; band < bands.end; ++band) {
        for (std::size_t slab = slabs.begin; slab < slabs.end; ++slab) {
          const std::size_t row = band * per_band + slab * columns;
          if (starts[row + last + 1] - starts[row + first] <= longest_cut) [[likely]] {
            add_run(starts[row + first], starts[row + last + 1]);
            continue;
          }
          const std::uint32_t end = others.around(row + last, boxes_.x.max[packet] + reach.x).end;
          for (std::uint32_t at = others.around(row + first, boxes_.x.min[packet] - reach.x).begin;
               at < end; at += longest_cut)
            add_run(at, std::min(at + longest_cut, end));
        }
      }
      if (packet % 2 == 0) prefetch_beyond(lowest_row + last);
    }
    flush(chunks);
  }

 private:
  static constexpr std::size_t most_chunks = 192;

  /// Works out the columns of cells in each packet's reach. Returns a bit for each
  /// packet that has the flock in reach.
  HWY_INLINE unsigned find_columns(float reach) {
    const std::uint32_t size = query_.block.size();
    const Grid& grid = query_.others.grid();
    const std::uint32_t packets = (size + packet_size - 1) / packet_size;
    for (std::uint32_t i = 0; i < packets_in_block; ++i)
      packets_[i] = {i * packet_size, std::min(size - i * packet_size, packet_size)};
    unsigned near = 0;
    for (std::uint32_t i = 0; i < packets; i += width) {
      const Floats left = hn::Sub(hn::LoadU(floats, &boxes_.x.min[i]), splat(reach));
      const Floats right = hn::Add(hn::LoadU(floats, &boxes_.x.max[i]), splat(reach));
      hn::StoreU(hn::BitCast(indexes, slices_at(grid.columns, left)), indexes, &first_columns_[i]);
      hn::StoreU(hn::BitCast(indexes, slices_at(grid.columns, right)), indexes, &last_columns_[i]);
      near |= bits_of(hn::And(hn::Le(left, splat(grid.bounds.max.x)),
                              hn::Ge(right, splat(grid.bounds.min.x))))
              << i;
    }
    return near & first_bits(packets);
  }

  /// The lowest row in reach is not in the cache yet, so the next packets would wait for it.
  HWY_INLINE void prefetch_beyond(const std::uint32_t* cell) const {
    const Flock& flock = query_.others.flock();
    const auto prefetch = [](const auto* from, std::size_t ahead) {
      // It may be past the end, where a prefetch does no harm, but a pointer may not go.
      hwy::Prefetch(std::bit_cast<const char*>(std::bit_cast<std::uintptr_t>(from) + 4 * ahead));
    };
    prefetch(cell, 64);
    prefetch(cell, 80);
    const std::size_t boid = *cell + block_size;
    for (const auto* column : {&flock.x, &flock.y, &flock.vx, &flock.vy})
      prefetch(column->data(), boid);
    if constexpr (Deep) {
      for (const auto* column : {&flock.z, &flock.vz}) prefetch(column->data(), boid);
    }
  }

  HWY_NOINLINE void flush(std::size_t count) const {
    if (count == 0) return;
    const std::span chunks(chunks_.data(), count);
    if (plan_.one_list_each) {
      sift<2, /*OneListEach=*/true>(chunks);
    } else if (plan_.joined.size() == 1) {
      sift<1>(chunks);
    } else if (plan_.joined.size() == 2) {
      sift<2>(chunks);
    } else {
      sift<NearPlan::max_passes>(chunks);
    }
  }

  /// Lists for each pass the boids of the chunks that are within its list's radius of their
  /// packet's box, and runs it.
  template <std::size_t Passes, bool OneListEach = false>
  HWY_NOINLINE void sift(std::span<const Chunk> chunks) const {
    // In one loop, each chunk's steps would be too long a chain for the processor to overlap many.
    using Bits = std::conditional_t<(width > 8), std::uint16_t, std::uint8_t>;
    constexpr std::size_t parts = chunk_size / width;
    std::array<std::array<Bits, Passes>, most_chunks * parts> near;
    const auto positions = Columns<Deep>::positions(query_.others.flock());
    std::array<Floats, Passes> limits;
    for (std::size_t i = 0; i < Passes; ++i) limits[i] = splat(plan_.radii[i] * plan_.radii[i]);
    for (std::size_t next = 0; const Chunk chunk : chunks) {
      const BoxGap<Deep> gap(boxes_[chunk.packet()]);
      for (std::size_t part = 0; part < chunk_size; part += width, ++next) {
        const Floats squared = gap.squared(positions.from(chunk.first + part));
        for (std::size_t i = 0; i < Passes; ++i)
          near[next][i] = static_cast<Bits>(bits_of(is_less(squared, limits[i])));
      }
    }

    std::array<std::array<std::uint32_t, (most_chunks + 1) * chunk_size>, Passes> lists;
    std::array<std::array<std::uint32_t, packets_in_block>, Passes> ends{};
    std::array<std::size_t, Passes> sizes{};
    for (std::size_t next = 0; const Chunk chunk : chunks) {
      const unsigned in_run = chunk.in_run();
      for (std::size_t part = 0; part < chunk_size; part += width, ++next) {
        unsigned unlisted = in_run >> part;
        for (std::size_t i = 0; i < Passes; ++i) {
          const unsigned bits = near[next][i] & unlisted;
          sizes[i] += list_set_bits(bits, chunk.first + part, &lists[i][sizes[i]]);
          if constexpr (OneListEach) unlisted ^= bits;
        }
      }
      for (std::size_t i = 0; i < Passes; ++i)
        ends[i][chunk.packet()] = static_cast<std::uint32_t>(sizes[i]);
    }
    const std::size_t first = chunks.front().packet();
    const auto packets = std::span(packets_).subspan(first, chunks.back().packet() + 1 - first);
    if constexpr (OneListEach) {
      add_pairs<Deep>(
          query_, plan_.joined[0],
          {packets, &ends[0][first], lists[0].data(), &ends[1][first], lists[1].data()});
    } else {
      for (std::size_t i = 0; i < Passes; ++i)
        add_pairs<Deep>(query_, plan_.joined[i], {packets, &ends[i][first], lists[i].data()});
    }
  }

  const Query& query_;
  const NearPlan& plan_;
  PacketBoxes<Deep> boxes_;
  std::array<Packet, packets_in_block> packets_;
  std::array<std::uint32_t, packets_in_block> first_columns_;
  std::array<std::uint32_t, packets_in_block> last_columns_;
  std::array<Chunk, most_chunks> chunks_;
};

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
