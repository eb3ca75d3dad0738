// The search for plain sums over many neighbours. In each row, the stretch that is within the
// radius of all a packet's boids costs one subtraction, and only the rims at its ends are compared
// pair by pair. So the cost follows the square root of the number of neighbours, or with depth its
// power 2/3.
#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Boids that are neighbours of every boid of a packet, summed through the index's running sums.
template <bool Deep>
class Interior {
 public:
  Interior(const RowIndex& others, const Pass& pass)
      : velocities_{others.velocities,
                    pass.velocities.is_on() ? others.velocities.rows() : nullptr},
        positions_{others.positions, pass.offsets.is_on() ? others.positions.rows() : nullptr} {}

  void add(std::uint32_t begin, std::uint32_t end) {
    count_ += end - begin;
    velocities_.add(begin, end);
    positions_.add(begin, end);
  }

  HWY_INLINE void add_to_sums(const Query& query, const Pass& pass, Packet packet) const {
    const Block& block = query.block;
    // Offsets from the first boid are small enough for floats.
    const Vec3 first = block.position.at(packet.lane, Deep);
    const Vec3 from_first = positions_.rounded(query.shift, first, count_);
    for (std::uint32_t part = 0; part < packet.size; part += width) {
      const std::uint32_t lane = packet.lane + part;
      const Mask own = packet.holds(part);
      const Floats count = hn::IfThenElseZero(own, splat(static_cast<float>(count_)));
      const auto add = [&](RuleSum& sum, Vectors<Deep> terms) HWY_ATTR {
        add_to(sum, lane, select(own, terms, zeros<Deep>()));
        add_to(sum.count, lane, count);
      };
      if (pass.velocities.is_on())
        add(query.sums[pass.velocities.sum], splat<Deep>(velocities_.rounded({}, {}, 0)));
      if (pass.offsets.is_on())
        add(query.sums[pass.offsets.sum],
            splat<Deep>(from_first) -
                (load<Deep>(block.position, lane) - splat<Deep>(first)) * count);
    }
  }

 private:
  struct Total {
    static constexpr std::size_t axes = Deep ? 3 : 2;
    const RunningSums& running;
    const std::int64_t* rows;  ///< With none, the total stays zero.
    std::array<std::int64_t, 3> sum{};

    void add(std::size_t begin, std::size_t end) {
      if (rows == nullptr) return;
      for (std::size_t i = 0; i < axes; ++i)
        sum[i] += rows[axes * end + i] - rows[axes * begin + i];
    }
    /// With `shift` added to each of its `count` terms, and `origin` taken away.
    Vec3 rounded(Vec3 shift, Vec3 origin, std::uint32_t count) const {
      const auto along = [&](std::size_t i, float plus, float less) {
        return running.from_fixed(sum[i] +
                                  (running.to_fixed(plus) - running.to_fixed(less)) * count);
      };
      return {along(0, shift.x, origin.x), along(1, shift.y, origin.y),
              Deep ? along(2, shift.z, origin.z) : 0};
    }
  };

  std::uint32_t count_ = 0;
  Total velocities_;
  Total positions_;
};

/// The circles in which one slab cuts the balls round a packet's boids.
struct Section {
  std::uint32_t slab;
  float outer;  ///< No neighbour in the slab is further than this, as seen from above.
  float inner;  ///< Every boid of the slab that is nearer than this from above is a neighbour.
};

template <bool Deep>
HWY_INLINE Section section_of(const RowIndex& others, const Box& box, float radius,
                              std::uint32_t slab) {
  Section section{slab, others.padded(radius), std::max(others.shrunk(radius), 0.0F)};
  if constexpr (Deep) {
    const Grid& grid = others.grid();
    const float start = grid.slabs.origin + static_cast<float>(slab) * grid.slabs.size;
    const float bottom = std::max(start, grid.bounds.min.z);
    const float top = std::min(start + grid.slabs.size, grid.bounds.max.z);
    const auto cut = [](float ball, float from_centre) {
      return std::sqrt(std::max((ball - from_centre) * (ball + from_centre), 0.0F));
    };
    const float far = std::max(top - box.min.z, box.max.z - bottom);
    section.outer = cut(section.outer, std::max({bottom - box.max.z, box.min.z - top, 0.0F}));
    section.inner = far < others.shrunk(others.reach_of(radius).z) ? cut(section.inner, far) : 0;
  }
  return section;
}

/// Where some rows of a slab cross the circles round a packet's boids. From left to right: the
/// first place within any of the circles, the first and the last within all of them, and the last
/// within any.
struct Crossings {
  static constexpr std::uint32_t most_rows = 3 * packet_size;

  static constexpr std::uint32_t room = hwy::RoundUpTo(most_rows, width);

  std::array<std::array<float, room>, 4> x;
  std::array<std::array<std::uint32_t, room>, 4> cell;

  HWY_INLINE Crossings(const RowIndex& others, const Box& box, float radius, const Section& section,
                       SliceRange bands) {
    const Grid grid = others.grid();
    const auto min = splat<false>(box.min);
    const auto max = splat<false>(box.max);
    const Vec3 reach = others.reach_of(radius);
    const Floats outer_radius = splat(section.outer);
    const Floats outer_reach = splat(others.padded(reach.x));
    const Floats inner_radius = splat(section.inner);
    const auto inner_reach = splat<false>({others.shrunk(reach.x), others.shrunk(reach.y)});
    const auto whole = [](std::uint32_t value)
                           HWY_ATTR { return hn::Set(ints, static_cast<std::int32_t>(value)); };
    for (std::uint32_t i = 0; i < bands.end - bands.begin; i += width) {
      const Ints band = hn::Iota(ints, static_cast<std::int32_t>(bands.begin + i));
      const Floats top = hn::Add(hn::Mul(hn::ConvertTo(floats, band), splat(grid.bands.size)),
                                 splat(grid.bands.origin));
      const Floats bottom = hn::Add(top, splat(grid.bands.size));
      const Floats near = hn::Max(hn::Max(hn::Sub(top, max.y), hn::Sub(min.y, bottom)), splat(0));
      const Floats far = hn::Max(hn::Sub(bottom, min.y), hn::Sub(max.y, top));
      const Floats outer = hn::Min(half_chord(outer_radius, near), outer_reach);
      const Floats inner = hn::IfThenElseZero(
          hn::Lt(far, inner_reach.y), hn::Min(half_chord(inner_radius, far), inner_reach.x));
      const Ints first_cell =
          hn::Add(hn::Mul(band, whole(grid.slabs.count() * grid.columns.count())),
                  whole(section.slab * grid.columns.count()));
      const auto set = [&](std::size_t which, Floats at) HWY_ATTR {
        const Ints within = slices_at(grid.columns, at);
        hn::StoreU(at, floats, &x[which][i]);
        hn::StoreU(hn::BitCast(indexes, hn::Add(first_cell, within)), indexes, &cell[which][i]);
      };
      set(0, hn::Sub(min.x, outer));
      set(1, hn::Sub(max.x, inner));
      set(2, hn::Add(min.x, inner));
      set(3, hn::Add(max.x, outer));
    }
  }

  static HWY_INLINE Floats half_chord(Floats radius, Floats from_centre) {
    return hn::Sqrt(
        hn::Max(hn::Mul(hn::Sub(radius, from_centre), hn::Add(radius, from_centre)), splat(0)));
  }
};

/// The rims of one row. Between them lies its interior; a row with none is cut in two anywhere.
struct Stretches {
  Span left;
  Span right;

  Stretches(std::uint32_t begin, std::uint32_t inner_begin, std::uint32_t inner_end,
            std::uint32_t end)
      : left{begin, std::min(inner_begin, end)}, right{std::max(inner_end, left.end), end} {}
};

/// Whether the whole flock is within the radius of every point of the box.
HWY_INLINE bool holds_all(const RowIndex& others, const Box& box, float radius) {
  const Box& bounds = others.grid().bounds;
  const Vec3 far = greatest(bounds.max - box.min, box.max - bounds.min);
  return dot(far, far) < radius * radius && least(far, others.reach_of(radius)) == far;
}

/// Adds one slab's boids to a packet's interior, or else to the list of its rims.
template <bool Deep>
HWY_INLINE void search_slab(const RowIndex& others, const Pass& pass, const Box& box,
                            std::uint32_t slab, Interior<Deep>& interior, PairList<Deep>& rims) {
  // Most rims are shorter than this, so writing this many regardless spares a mispredicted loop.
  constexpr std::uint32_t at_once = 4 * packet_size;
  const std::uint32_t* const starts = others.cell_starts();
  const Section section = section_of<Deep>(others, box, pass.radius(), slab);
  const SliceRange rows =
      others.bands_near(box, std::min(section.outer, others.padded_reach(pass.radius()).y));
  for (std::uint32_t row = rows.begin; row < rows.end; row += Crossings::most_rows) {
    const std::uint32_t count = std::min(Crossings::most_rows, rows.end - row);
    const Crossings crossings(others, box, pass.radius(), section, {row, row + count});
    std::array<std::uint32_t, Crossings::most_rows> long_rows;
    std::size_t long_count = 0;
    std::uint32_t* out = rims.room_for(std::size_t{2} * count * at_once);
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto cell = [&](std::size_t which) { return std::size_t{crossings.cell[which][i]}; };
      const Stretches cut(starts[cell(0)], starts[cell(1) + 1], starts[cell(2)],
                          starts[cell(3) + 1]);
      if (std::max(cut.left.size(), cut.right.size()) > at_once) [[unlikely]] {
        long_rows[long_count++] = i;
        continue;
      }
      write_series<at_once>(cut.left.begin, out);
      write_series<at_once>(cut.right.begin, out + cut.left.size());
      out += cut.left.size() + cut.right.size();
      interior.add(cut.left.end, cut.right.begin);
    }
    rims.wrote_up_to(out);
    for (const std::uint32_t i : std::span(long_rows).first(long_count)) {
      const auto around = [&](std::size_t which) {
        return others.around(crossings.cell[which][i], crossings.x[which][i]);
      };
      const Stretches cut(around(0).begin, around(1).end, around(2).begin, around(3).end);
      rims.add_run(cut.left.begin, cut.left.end);
      rims.add_run(cut.right.begin, cut.right.end);
      interior.add(cut.left.end, cut.right.begin);
    }
  }
}

/// Adds a packet's interior to the pass's sums, and its rims to the list.
template <bool Deep>
HWY_INLINE void search_rows(const Query& query, const Pass& pass, Packet packet, const Box& box,
                            PairList<Deep>& rims) {
  const RowIndex& others = query.others;
  const SliceRange slabs =
      Deep ? others.slabs_near(box, others.padded_reach(pass.radius()).z) : SliceRange{0, 1};
  Interior<Deep> interior(others, pass);
  rims.start(packet);
  for (std::uint32_t slab = slabs.begin; slab < slabs.end; ++slab)
    search_slab(others, pass, box, slab, interior, rims);
  interior.add_to_sums(query, pass, packet);
}

/// The packet from the boid at `first` on. It ends early at a wide gap, since its rims are as wide
/// as it is.
HWY_INLINE Packet packet_from(const Block& block, std::uint32_t first, float widest_gap) {
  const std::uint32_t most = std::min(packet_size, block.size() - first);
  const Lanes& x = block.position.x;
  if (x[first + most - 1] - x[first] <= widest_gap) return {first, most};
  std::uint32_t size = 1;
  while (size < most && x[first + size] - x[first + size - 1] <= widest_gap) ++size;
  return {first, size};
}

template <bool Deep>
HWY_NOINLINE void search_wide(const Query& query, const Pass& pass) {
  constexpr float wide_gap_in_rows = 6;
  const RowIndex& others = query.others;
  PairList<Deep> rims(query, pass);
  for (Packet packet{}; packet.lane + packet.size < query.block.size();) {
    packet = packet_from(query.block, packet.lane + packet.size,
                         wide_gap_in_rows * others.grid().bands.size);
    const Box box = box_of<Deep>(query.block, packet, query.shift);
    if (query.shift == Vec3{} && holds_all(others, box, pass.radius())) {
      Interior<Deep> all(others, pass);
      all.add(0, static_cast<std::uint32_t>(others.flock().size()));
      all.add_to_sums(query, pass, packet);
    } else if (others.comes_near(box, others.padded_reach(pass.radius()))) {
      search_rows(query, pass, packet, box, rims);
    }
  }
  rims.flush();
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
