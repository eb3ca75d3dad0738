// The measures of how the boids are spread out. measures.hpp declares them.
#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <unordered_map>

#include "common/core/hash.hpp"
#include "server/sim/index/row_index.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t nearest_sample = 5000;
constexpr std::size_t boids_per_part = 131'072;

/// The occupied cells of a grid, and how many boids each holds.
class Cells {
 public:
  struct Cell {
    std::int32_t column;
    std::int32_t row;
    std::int32_t layer;
  };

  explicit Cells(const World& world)
      : space_(world.settings().space()),
        columns_(cells_along(space_.width, world.settings().flock_cell)),
        rows_(cells_along(space_.height, world.settings().flock_cell)),
        layers_(cells_along(space_.depth, world.settings().flock_cell)) {
    for (const Flock& flock : world.flocks) {
      for (std::size_t i = 0; i < flock.size(); ++i) ++boids_[key(cell_of(flock.position(i)))];
    }
  }

  Cell cell_of(Vec3 at) const {
    return {index(at.x / space_.width, columns_), index(at.y / space_.height, rows_),
            layers_ > 1 ? index(at.z / space_.depth, layers_) : 0};
  }

  /// Empties a cell and all that touch it, directly or not. Returns how many boids they held.
  std::size_t take_group(Cell first) {
    std::size_t total = 0;
    std::vector<Cell> open;
    const auto take = [&](Cell cell) {
      if (const auto taken = boids_.extract(key(cell))) {
        total += taken.mapped();
        open.push_back(cell);
      }
    };
    take(first);
    const std::int32_t climb = layers_ > 1 ? 1 : 0;
    while (!open.empty()) {
      const Cell cell = open.back();
      open.pop_back();
      for (std::int32_t up = -climb; up <= climb; ++up) {
        for (std::int32_t down = -1; down <= 1; ++down) {
          for (std::int32_t across = -1; across <= 1; ++across) {
            take({lapped(cell.column + across, columns_), lapped(cell.row + down, rows_),
                  lapped(cell.layer + up, layers_)});
          }
        }
      }
    }
    return total;
  }

 private:
  static std::int32_t cells_along(float size, float cell) {
    return std::max(1, static_cast<std::int32_t>(std::lround(size / cell)));
  }
  /// Three indexes can need more than 64 bits, so the layer is hashed in.
  static std::uint64_t key(Cell cell) {
    return (std::uint64_t{static_cast<std::uint32_t>(cell.row)} << 32U |
            static_cast<std::uint32_t>(cell.column)) +
           static_cast<std::uint64_t>(cell.layer) * 0x9e3779b97f4a7c15U;
  }
  std::int32_t lapped(std::int32_t cell, std::int32_t cells) const {
    return space_.wraps ? (cell + cells) % cells : cell;
  }
  std::int32_t index(float share, std::int32_t cells) const {
    return lapped(static_cast<std::int32_t>(std::floor(share * static_cast<float>(cells))), cells);
  }

  Space space_;
  std::int32_t columns_;
  std::int32_t rows_;
  std::int32_t layers_;
  /// Its large blocks go back to the system, where a heap would keep the many small ones.
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> boids_{&memory_};
};

/// The boids from number `begin` up to `end`, counting through all species.
Flock boids_between(const World& world, std::size_t begin, std::size_t end) {
  Flock some;
  for (std::size_t passed = 0; const Flock& flock : world.flocks) {
    const auto within = [&](std::size_t number) {
      return std::clamp(number, passed, passed + flock.size()) - passed;
    };
    some.append(flock, within(begin), within(end) - within(begin));
    passed += flock.size();
  }
  return some;
}

}  // namespace

// The boids are indexed a part at a time, since a sorted copy of a huge world would take much
// memory. A boid looks first in its own part, and then for anyone nearer in the others.
double mean_nearest_distance(const World& world) {
  const std::size_t boids = world.boid_count();
  if (boids < 2) return 0;
  const std::size_t parts = (boids - 1) / boids_per_part + 1;
  RowIndex index;
  Flock indexed;
  const auto index_part = [&](std::size_t part) {
    indexed = boids_between(world, boids * part / parts, boids * (part + 1) / parts);
    index.build(indexed, world.settings().space(), {}, Workers(1));
  };
  struct Sampled {
    Vec3 at;
    std::size_t part;
    float distance;
  };
  std::vector<Sampled> sample;
  std::vector<Span> spans;
  const std::uint64_t share = (nearest_sample << 32U) / boids;
  for (std::size_t part = 0; part < parts; ++part) {
    index_part(part);
    for (std::uint32_t i = 0; i < indexed.size(); ++i) {
      if (mix32(indexed.id[i]) < share)
        sample.push_back({indexed.position(i), part, index.distance_to_neighbour(i, spans)});
    }
  }
  for (std::size_t part = 0; part < parts && parts > 1; ++part) {
    index_part(part);
    for (Sampled& boid : sample) {
      if (boid.part == part || boid.distance == 0) continue;
      if (const auto nearer = index.nearest(boid.at, boid.distance, spans))
        boid.distance = std::sqrt(nearer->squared);
    }
  }
  double sum = 0;
  for (const Sampled& boid : sample) sum += boid.distance;
  return sum / static_cast<double>(std::max<std::size_t>(sample.size(), 1));
}

std::uint32_t count_flocks(const World& world) {
  Cells cells(world);
  const std::size_t boids = world.boid_count();
  std::uint32_t flocks = 0;
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      if (50 * cells.take_group(cells.cell_of(flock.position(i))) >= boids) ++flocks;
    }
  }
  return flocks;
}

}  // namespace boids::sim
