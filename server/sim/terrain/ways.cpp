#include "server/sim/terrain/ways.hpp"

#include <bit>
#include <functional>
#include <queue>

#include "server/sim/interruption.hpp"

namespace boids::sim {

/// Sethian's fast marching method: a front spreads from the zone, and fixes one node after another.
class Ways::March {
 public:
  explicit March(Ways& ways)
      : ways_(ways),
        obstacles_(*ways.source_.obstacles),
        nodes_(ways.nodes_),
        spacing_((ways.cell_.x + ways.cell_.y) / 2),
        flags_(nodes_.size()),
        costs_(nodes_.size()) {}

  void run() {
    link_nodes();
    start_at_the_zone();
    while (!front_.empty()) {
      const auto node = static_cast<std::uint32_t>(front_.top());
      front_.pop();
      if (!has(node, is_fixed)) fix(node);
    }
    for_each_node([this](int column, int row, std::size_t node) {
      nodes_[node] = nodes_[same_as(column, row)];
    });
    for_each_node([this](int column, int row, std::size_t node) {
      if (column + 1 < ways_.columns_ && row + 1 < ways_.rows_)
        ways_.cells_[node] = way_of_cell(node);
    });
  }

 private:
  /// The first four say that the way to the next node on that side is free.
  enum Flag : std::uint8_t {
    right = 1,
    left = 2,
    down = 4,
    up = 8,
    is_covered = 16,
    is_fixed = 32,
    is_source = 64
  };

  bool has(std::size_t node, Flag flag) const { return (flags_[node] & flag) != 0; }

  template <class Visit>
  void for_each_node(Visit visit) const {
    for (int row = 0; row < ways_.rows_; ++row) {
      for (int column = 0; column < ways_.columns_; ++column)
        visit(column, row, ways_.index_of(column, row));
    }
  }

  /// The node that stands for a place. Across a wrapped edge, that is one on the other side.
  std::size_t same_as(int column, int row) const {
    const AxisSet wraps = ways_.source_.space.wraps;
    const auto lapped = [](int at, int last) {
      return at < 0 ? at + last : at >= last ? at - last : at;
    };
    return ways_.index_of(wraps.x ? lapped(column, ways_.columns_ - 1) : column,
                          wraps.y ? lapped(row, ways_.rows_ - 1) : row);
  }

  /// Also gives each node the cost of a step, which is higher beside an obstacle, so that a stream
  /// swings wide of corners.
  void link_nodes() {
    for_each_node([this](int column, int row, std::size_t node) {
      if (obstacles_.cover(ways_.place_of(column, row))) flags_[node] = is_covered;
      costs_[node] = has(node, is_covered) ? 0 : 1e9F;
    });
    for_each_node([this](int column, int row, std::size_t node) {
      const Vec2 at = ways_.place_of(column, row);
      const bool is_open =
          !obstacles_.has_solids() || obstacles_.grid().clearance(at) > 1.5F * spacing_;
      const auto link = [&](int next_column, int next_row, Flag forth, Flag back) {
        if (next_column == ways_.columns_ || next_row == ways_.rows_) return;
        const std::size_t next = same_as(next_column, next_row);
        if (has(node, is_covered) || has(next, is_covered)) return;
        if (!is_open && obstacles_.block(at, ways_.place_of(next_column, next_row))) {
          costs_[node] = costs_[next] = spacing_ / 2;
          return;
        }
        flags_[node] |= forth;
        flags_[next] |= back;
      };
      link(column + 1, row, right, left);
      link(column, row + 1, down, up);
    });
    spread_least(costs_, static_cast<std::size_t>(ways_.columns_), spacing_);
    const float comfort = std::max(4 * ways_.source_.body, 2 * spacing_);
    for (float& cost : costs_) cost = spacing_ * (1 + 2 * std::max(1 - cost / comfort, 0.0F));
  }

  void offer(std::size_t node, const Way& way) {
    if (way.distance >= nodes_[node].distance) return;
    nodes_[node] = way;
    front_.push(std::uint64_t{std::bit_cast<std::uint32_t>(way.distance)} << 32U | node);
  }

  /// The nodes inside it, and those next to its sides, so that a thin zone is found too.
  void start_at_the_zone() {
    const Region& region = *ways_.source_.region;
    const float reach = 1.5F * spacing_;
    for_each_node([&](int column, int row, std::size_t node) {
      const Vec2 at = ways_.place_of(column, row);
      if (has(node, is_covered)) return;
      const Way way = region.contains(at)                    ? Way{{}, 0}
                      : region.sides().clearance(at) < reach ? ways_.straight_from(at, reach)
                                                             : Way{};
      if (way.distance == unreachable) return;
      flags_[same_as(column, row)] |= is_source;
      offer(same_as(column, row), way);
    });
  }

  void fix(std::size_t node) {
    flags_[node] |= is_fixed;
    const int column = static_cast<int>(node) % ways_.columns_;
    const int row = static_cast<int>(node) / ways_.columns_;
    if (has(node, right)) reach(same_as(column + 1, row));
    if (has(node, left)) reach(same_as(column - 1, row));
    if (has(node, down)) reach(same_as(column, row + 1));
    if (has(node, up)) reach(same_as(column, row - 1));
  }

  /// Gives a node the way that its fixed neighbours allow.
  void reach(std::size_t node) {
    if (has(node, is_fixed) || has(node, is_source)) return;
    const int column = static_cast<int>(node) % ways_.columns_;
    const int row = static_cast<int>(node) / ways_.columns_;
    const auto distance_at = [&](Flag side, int across, int along) {
      if (!has(node, side)) return unreachable;
      const std::size_t next = same_as(column + across, row + along);
      return has(next, is_fixed) ? nodes_[next].distance : unreachable;
    };
    const Vec2 before{distance_at(left, -1, 0), distance_at(up, 0, -1)};
    const Vec2 after{distance_at(right, 1, 0), distance_at(down, 0, 1)};
    const Vec2 best{std::min(before.x, after.x), std::min(before.y, after.y)};
    const float cost = costs_[node];
    const float apart = std::abs(best.x - best.y);
    const float distance = apart >= cost
                               ? std::min(best.x, best.y) + cost
                               : (best.x + best.y + std::sqrt(2 * cost * cost - apart * apart)) / 2;
    const Vec2 fall{std::max(distance - best.x, 0.0F) / cost,
                    std::max(distance - best.y, 0.0F) / cost};
    offer(node, {{before.x < after.x ? -fall.x : fall.x, before.y < after.y ? -fall.y : fall.y},
                 distance});
  }

  Cell way_of_cell(std::size_t node) const {
    const std::size_t below = node + static_cast<std::size_t>(ways_.columns_);
    const auto is_cut = [this](std::size_t from, Flag side, std::size_t to) {
      return !has(from, side) && !has(from, is_covered) && !has(to, is_covered);
    };
    const auto covered = [this](std::size_t each) { return has(each, is_covered); };
    if (is_cut(node, right, node + 1) || is_cut(below, right, below + 1) ||
        is_cut(node, down, below) || is_cut(node + 1, down, below + 1) ||
        (covered(node) && covered(below + 1)) || (covered(node + 1) && covered(below)))
      return {};
    Way best;
    Vec2 sum;
    for (const std::size_t corner : {node, node + 1, below, below + 1}) {
      sum += nodes_[corner].heading;
      if (nodes_[corner].distance < best.distance) best = nodes_[corner];
    }
    if (best.distance < spacing_) return {};
    // Where two ways part, their mean leads nowhere.
    const Vec2 heading = unit(dot(unit(sum), best.heading) > 0.8F ? sum : best.heading) * Cell::one;
    return {static_cast<std::int16_t>(heading.x), static_cast<std::int16_t>(heading.y)};
  }

  Ways& ways_;
  const Obstacles& obstacles_;
  std::vector<Way>& nodes_;
  float spacing_;
  std::vector<std::uint8_t> flags_;
  std::vector<float> costs_;
  /// A distance's bits, above its node.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> front_;
};

Ways::Ways(const ZoneSource& source) : source_(source), origin_(-source.overshoot) {
  interruption_point();
  constexpr float most_nodes = 160'000;
  const Vec2 size = source.space.size().xy() + source.overshoot * 2;
  const float spacing =
      std::max(std::sqrt(size.x * size.y / most_nodes), std::max(size.x, size.y) / 4000);
  columns_ = static_cast<int>(size.x / spacing) + 2;
  rows_ = static_cast<int>(size.y / spacing) + 2;
  cell_ = {size.x / static_cast<float>(columns_ - 1), size.y / static_cast<float>(rows_ - 1)};
  per_unit_ = {1 / cell_.x, 1 / cell_.y};
  nodes_.resize(index_of(0, rows_));
  cells_.resize(nodes_.size());
  March(*this).run();
}

Ways::Way Ways::from(Vec2 at) const {
  const auto [column, row] = cell_of(at);
  const std::size_t node = index_of(column, row);
  const std::size_t below = index_of(column, row + 1);
  const float least = std::min({nodes_[node].distance, nodes_[node + 1].distance,
                                nodes_[below].distance, nodes_[below + 1].distance});
  if (cells_[node].x != 0 || cells_[node].y != 0) return {heading_from(at), least};
  return looked_up(at, column, row);
}

/// To the nearest side of the zone, if that is within reach and in plain view.
Ways::Way Ways::straight_from(Vec2 at, float reach) const {
  Vec2 nearest{reach, 0};
  source_.region->sides().for_each_within(at, reach, [&](const Capsule& side) {
    const Vec2 way = side.nearest_to(at) - at;
    if (dot(way, way) < dot(nearest, nearest)) nearest = way;
  });
  if (nearest == Vec2{reach, 0} || source_.obstacles->block(at, at + nearest)) return {};
  return {unit(nearest), length(nearest)};
}

/// For a point in a cell that has no one way.
Ways::Way Ways::looked_up(Vec2 at, int column, int row) const {
  const Region& region = *source_.region;
  if (region.contains(at)) return {{}, 0};
  const float reach = 2 * std::max(cell_.x, cell_.y);
  if (region.sides().clearance(at) < reach) {
    if (const Way way = straight_from(at, reach); way.distance != unreachable) return way;
  }
  const auto in_view = [&](int own_column, int own_row) -> const Way* {
    const Way& way = nodes_[index_of(own_column, own_row)];
    return way.distance != unreachable &&
                   !source_.obstacles->block(at, place_of(own_column, own_row))
               ? &way
               : nullptr;
  };
  // The first corner in view, beginning with the nearest.
  const Vec2 from_middle = at - (place_of(column, row) + cell_ * 0.5F);
  const unsigned nearest = (from_middle.x > 0 ? 1U : 0) | (from_middle.y > 0 ? 2U : 0);
  for (unsigned other = 0; other < 4; ++other) {
    if (const Way* const way = in_view(column + static_cast<int>((nearest ^ other) & 1U),
                                       row + static_cast<int>((nearest ^ other) >> 1U)))
      return {unit(way->heading), std::max(way->distance, reach)};
  }
  // A boid in a sharp corner may see only nodes that are further off.
  for (int own_row = std::max(row - 3, 0); own_row < std::min(row + 5, rows_); ++own_row) {
    for (int own_column = std::max(column - 3, 0); own_column < std::min(column + 5, columns_);
         ++own_column) {
      if (const Way* const way = in_view(own_column, own_row))
        return {unit(place_of(own_column, own_row) - at), way->distance + reach};
    }
  }
  return {};
}

}  // namespace boids::sim
