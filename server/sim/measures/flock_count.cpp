// The measure `flocks`. measures.hpp declares it.
//
// The occupied cells are bits, in strips of 64 along x. Consecutive ones in a strip make a run, and
// runs that touch are joined in a forest, with a tree for each group.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "common/core/hash.hpp"
#include "common/core/wide_loops.hpp"
#include "server/sim/index/grid.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// One axis of the grid. Its cells are numbered from the first that a boid could be in.
class CellAxis {
 public:
  CellAxis(const World& world, PaddedColumn Flock::* axis, float size, bool wraps)
      : size_(size),
        in_world_(std::max(std::round(size / world.settings().flock_cell), 1.0F)),
        count_(size > 0 ? static_cast<std::int32_t>(in_world_) : 1),
        wraps_(wraps) {
    if (wraps || size == 0) return;
    std::int32_t last = INT32_MIN;
    first_ = INT32_MAX;
    for (const Flock& flock : world.flocks) {
      if (flock.size() == 0) continue;
      const auto [low, high] = range_of(flock.*axis);
      first_ = std::min(first_, from_origin(low));
      last = std::max(last, from_origin(high));
    }
    count_ = last - first_ + 1;
  }

  std::int32_t count() const { return count_; }
  bool wraps() const { return wraps_; }

  std::int32_t cell_of(float place) const {
    return std::min(std::max(lapped(from_origin(place) - first_), 0), count_ - 1);
  }
  /// It may be off the grid, unless that wraps.
  std::int32_t lapped(std::int32_t cell) const {
    const std::int32_t lap = wraps_ ? count_ : 0;
    return cell + (cell < 0 ? lap : 0) - (cell >= count_ ? lap : 0);
  }
  bool has(std::int32_t cell) const { return cell >= 0 && cell < count_; }

 private:
  /// The floor, in a form that vectorises on any processor.
  std::int32_t from_origin(float place) const {
    const float cells = place / size_ * in_world_;
    const auto whole = static_cast<std::int32_t>(cells);
    return whole - static_cast<std::int32_t>(static_cast<float>(whole) > cells);
  }

  float size_;
  float in_world_;
  std::int32_t first_ = 0;
  std::int32_t count_;
  bool wraps_;
};

class OccupiedCells {
 public:
  OccupiedCells(const World& world, const Space& space)
      : columns_(world, &Flock::x, space.width, space.wraps.x),
        rows_(world, &Flock::y, space.height, space.wraps.y),
        layers_(world, &Flock::z, space.depth, space.wraps.z),
        strips_in_row_((columns_.count() - 1) / strip_size + 1),
        cells_(world.boid_count()) {
    const double strips = 1.0 * strips_in_row_ * rows_.count() * layers_.count();
    const std::size_t hashed_slots = std::bit_ceil(2 * cells_.size() + 1024);
    is_hashed_ = strips > static_cast<double>(hashed_slots);
    slots_.resize(is_hashed_ ? hashed_slots : static_cast<std::size_t>(strips));
    strips_.reserve(std::min(slots_.size(), cells_.size()) + 1);
    strips_.emplace_back();
    std::uint32_t* cells = cells_.data();
    for (const Flock& flock : world.flocks) {
      for (std::size_t first = 0; first < flock.size(); first += batch_size)
        cells = add(flock, first, std::min(batch_size, flock.size() - first), cells);
    }
  }

  /// How many boids each group of touching cells holds, among some zeros.
  std::vector<std::uint32_t> group_sizes() {
    std::uint32_t runs = 0;
    for (Strip& strip : strips_) {
      strip.starts = strip.occupied & ~(strip.occupied << 1U);
      strip.first_run = runs;
      runs += static_cast<std::uint32_t>(std::popcount(strip.starts));
    }
    parents_.resize(runs);
    std::iota(parents_.begin(), parents_.end(), 0U);
    for (const Strip& strip : std::span(strips_).subspan(1)) join_round(strip);
    std::vector<std::uint32_t> sizes(runs);
    for (const std::uint32_t cell : cells_)
      ++sizes[strips_[cell / strip_size].run_at(cell % strip_size)];
    while (runs-- > 0) sizes[parents_[runs]] += std::exchange(sizes[runs], 0);
    return sizes;
  }

 private:
  static constexpr std::int32_t strip_size = 64;
  static constexpr std::size_t batch_size = 256;

  struct Place {
    std::int32_t strip, row, layer;

    friend bool operator==(const Place&, const Place&) = default;
  };

  struct Strip {
    Place place{};
    std::uint32_t first_run = 0;
    std::uint64_t occupied = 0;
    std::uint64_t starts = 0;  ///< The first cell of each run.

    /// The last run that starts at or before a cell.
    std::uint32_t run_at(std::uint32_t cell) const {
      return first_run + static_cast<std::uint32_t>(std::popcount(starts << (63 - cell))) - 1;
    }
  };

  /// It holds the number of the strip in that place, or 0 if no boid is there.
  std::uint32_t& slot_of(Place place) {
    const auto wide = [](std::int32_t value) { return static_cast<std::size_t>(value); };
    const std::size_t number =
        (wide(place.layer) * wide(rows_.count()) + wide(place.row)) * wide(strips_in_row_) +
        wide(place.strip);
    if (!is_hashed_) return slots_[number];
    for (std::size_t probe = mix64(number);; ++probe) {
      std::uint32_t& slot = slots_[probe & (slots_.size() - 1)];
      if (slot == 0 || strips_[slot].place == place) return slot;
    }
  }

  std::uint32_t* add(const Flock& flock, std::size_t first, std::size_t count,
                     std::uint32_t* cells) {
    using Batch = std::array<std::int32_t, batch_size>;
    const auto along = [&](const CellAxis axis, const PaddedColumn& places, Batch& found) {
      if (places.empty()) return found.fill(0);
      for (std::size_t i = 0; i < count; ++i) found[i] = axis.cell_of(places[first + i]);
    };
    Batch columns, rows, layers;
    along(columns_, flock.x, columns);
    along(rows_, flock.y, rows);
    along(layers_, flock.z, layers);
    for (std::size_t i = 0; i < count; ++i) {
      const Place place{columns[i] >> 6, rows[i], layers[i]};
      std::uint32_t& slot = slot_of(place);
      if (slot == 0) {
        slot = static_cast<std::uint32_t>(strips_.size());
        strips_.push_back({place});
      }
      const std::uint32_t cell = static_cast<std::uint32_t>(columns[i]) % strip_size;
      strips_[slot].occupied |= std::uint64_t{1} << cell;
      cells[i] = slot * strip_size + cell;
    }
    return cells + count;
  }

  /// The strip that is so many rows and layers from a place.
  const Strip& beside(Place place, std::int32_t down, std::int32_t up) {
    place = {place.strip, rows_.lapped(place.row + down), layers_.lapped(place.layer + up)};
    return strips_[rows_.has(place.row) && layers_.has(place.layer) ? slot_of(place) : 0];
  }

  /// Of any two strips that touch, one joins them.
  void join_round(const Strip& strip) {
    const std::int32_t climb = layers_.count() > 1 ? 1 : 0;
    join(strip, beside(strip.place, 1, 0));
    for (std::int32_t down = -1; down <= 1 && climb > 0; ++down)
      join(strip, beside(strip.place, down, 1));

    const bool ends_row = strip.place.strip + 1 == strips_in_row_;
    const auto last = static_cast<std::uint32_t>(ends_row ? columns_.count() - 1 : 63) % strip_size;
    if ((strip.occupied >> last) == 0 || (ends_row && !columns_.wraps())) return;
    const Place next{ends_row ? 0 : strip.place.strip + 1, strip.place.row, strip.place.layer};
    for (std::int32_t up = -climb; up <= climb; ++up) {
      for (std::int32_t down = -1; down <= 1; ++down) {
        const Strip& other = beside(next, down, up);
        if ((other.occupied & 1U) != 0) join(strip.run_at(last), other.first_run);
      }
    }
  }

  /// Two runs side by side touch if one starts within the other, or just after it.
  void join(const Strip& a, const Strip& b) {
    const auto starts_by = [](const Strip& one, const Strip& other) {
      return one.starts & (other.occupied | other.occupied << 1U);
    };
    for (std::uint64_t left = starts_by(a, b) | starts_by(b, a); left != 0; left &= left - 1) {
      const auto cell = static_cast<std::uint32_t>(std::countr_zero(left));
      join(a.run_at(cell), b.run_at(cell));
    }
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = root_of(a);
    const std::uint32_t second = root_of(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

  /// Most runs are at most two steps from their root, and those steps take no branch.
  std::uint32_t root_of(std::uint32_t run) {
    do {
      run = parents_[run] = parents_[parents_[run]];
    } while (parents_[run] != run);
    return run;
  }

  CellAxis columns_;
  CellAxis rows_;
  CellAxis layers_;
  std::int32_t strips_in_row_;
  std::vector<std::uint32_t> cells_;  ///< Each boid's strip, times 64, plus its cell in that.
  /// One for each place, or if those are too many a hash table with linear probing.
  std::vector<std::uint32_t> slots_;
  bool is_hashed_ = false;
  std::vector<Strip> strips_;           ///< The first is empty, and stands for all that are.
  std::vector<std::uint32_t> parents_;  ///< Of each run. None comes after its child.
};

BOIDS_WIDE_LOOPS std::vector<std::uint32_t> group_sizes(const World& world, const Space& space) {
  return OccupiedCells(world, space).group_sizes();
}

}  // namespace

std::uint32_t count_flocks(const World& world) {
  const std::size_t all = world.boid_count();
  if (all == 0) return 0;
  return static_cast<std::uint32_t>(
      std::ranges::count_if(group_sizes(world, world.settings().space()),
                            [all](std::size_t boids) { return 50 * boids >= all; }));
}

}  // namespace boids::sim
