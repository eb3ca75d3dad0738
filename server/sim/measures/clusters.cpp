// The measure `clusters`, which measures.hpp declares, and each point's cluster.
//
// The kernel would list every link, and a crowd has nearly as many as pairs. So the points go into
// a tree of boxes instead, each cut in half across its longest side. A box that is smaller than the
// radius is one cluster as it stands. Two boxes are compared only while they are near each other
// and not yet known to be one cluster.
#include "server/sim/measures/clusters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>

#include "common/core/os/huge_pages.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

/// The least number whose square root is not below the radius.
double squared_limit(double radius) {
  double limit = radius * radius;
  while (limit > 0 && std::sqrt(limit) >= radius) limit = std::nextafter(limit, 0);
  while (std::sqrt(limit) < radius) limit = std::nextafter(limit, HUGE_VAL);
  return limit;
}

template <std::size_t Axes>
class ClusterTree {
 public:
  /// There must be at least one point.
  ClusterTree(const Points& points, double radius)
      : limit_(squared_limit(radius)), parents_(points.size()), clusters_(points.size()) {
    for (std::size_t axis = 0; axis < Axes; ++axis)
      lap_[axis] = points.lap[axis] > 0 ? points.lap[axis] : HUGE_VAL;
    reserve_to_fill(members_, points.size());
    for (std::uint32_t row = 0; row < parents_.size(); ++row) {
      members_.push_back({{}, row});
      std::copy_n(&points.values[row * Axes], Axes, members_.back().at.begin());
      parents_[row] = row;
    }
    Node all = node_of(0, static_cast<std::uint32_t>(members_.size()), false);
    if (limit_ > 0) link_within(all);
  }

  std::size_t clusters() const { return clusters_; }

  /// For each row, a number below that of the rows, which its cluster shares with no other.
  std::vector<std::uint32_t> roots() {
    std::vector<std::uint32_t> found(members_.size());
    for (std::uint32_t i = 0; i < members_.size(); ++i) found[members_[i].row] = root_of(i);
    return found;
  }

 private:
  static constexpr std::uint32_t leaf_size = 24;
  using Place = std::array<double, Axes>;

  struct Member {
    Place at;
    std::uint32_t row;
  };

  struct Node {
    Place low, high;
    std::uint32_t begin, end;
    bool is_joined;  ///< Whether its members are known to be in one cluster.
    double squared_diagonal = 0;
    std::array<Node, 2>* halves = nullptr;  ///< They are made when they are first needed.

    bool is_leaf() const { return end - begin <= leaf_size; }
  };

  Node node_of(std::uint32_t begin, std::uint32_t end, bool is_joined) const {
    Place low = members_[begin].at, high = low;
    for (std::uint32_t i = begin; i < end; ++i) {
      for (std::size_t axis = 0; axis < Axes; ++axis) {
        low[axis] = std::min(low[axis], members_[i].at[axis]);
        high[axis] = std::max(high[axis], members_[i].at[axis]);
      }
    }
    Node node{low, high, begin, end, is_joined};
    for (std::size_t axis = 0; axis < Axes; ++axis)
      node.squared_diagonal += (high[axis] - low[axis]) * (high[axis] - low[axis]);
    if (is_joined && low == high) node.end = begin + 1;  // One of a pile stands for all.
    return node;
  }

  /// This reorders the members, so either none of them is linked yet, or all are in one cluster.
  std::array<Node, 2>& halves_of(Node& node) {
    if (node.halves != nullptr) return *node.halves;
    std::size_t axis = 0;
    for (std::size_t other = 1; other < Axes; ++other) {
      if (node.high[other] - node.low[other] > node.high[axis] - node.low[axis]) axis = other;
    }
    double middle = node.low[axis] + (node.high[axis] - node.low[axis]) / 2;
    if (middle == node.low[axis]) middle = node.high[axis];
    // std::partition would take a branch that cannot be predicted.
    std::uint32_t border = node.begin;
    for (std::uint32_t i = node.begin, end = node.end; i < end; ++i) {
      const bool is_before = members_[i].at[axis] < middle;
      std::swap(members_[i], members_[border]);
      border += is_before ? 1U : 0U;
    }
    node.halves = &nodes_.emplace_back(std::array{node_of(node.begin, border, node.is_joined),
                                                  node_of(border, node.end, node.is_joined)});
    return *node.halves;
  }

  bool are_linked(const Place& a, const Place& b) const {
    double squared = 0;
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      const double straight = std::abs(a[axis] - b[axis]);
      const double way = std::min(straight, lap_[axis] - straight);
      squared += way * way;
    }
    return squared < limit_;
  }

  /// Rounding keeps numbers in order, so this is never above that of two places in the boxes.
  double squared_gap(const Place& low, const Place& high, const Node& other) const {
    double squared = 0;
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      const double ahead = other.low[axis] - high[axis], behind = low[axis] - other.high[axis];
      const double gap = std::min(std::max(ahead, behind), lap_[axis] + std::min(ahead, behind));
      const double way = (gap + std::abs(gap)) / 2;  // std::max(gap, 0) would be a branch.
      squared += way * way;
    }
    return squared;
  }

  /// A bit for each member of a leaf that is near the other's box.
  std::uint32_t members_near(const Node& leaf, const Node& other) const {
    std::uint32_t bits = 0;
    for (std::uint32_t i = leaf.end; i-- > leaf.begin;)
      bits = 2 * bits + (squared_gap(members_[i].at, members_[i].at, other) < limit_ ? 1U : 0U);
    return bits;
  }

  /// Joins a member to those from `begin` up to `end` that are near it. Of several that are in one
  /// cluster, the first will do.
  void link(std::uint32_t member, std::uint32_t begin, std::uint32_t end, bool are_joined) {
    std::uint32_t bits = 0;
    for (std::uint32_t i = end; i-- > begin;)
      bits = 2 * bits + (are_linked(members_[member].at, members_[i].at) ? 1U : 0U);
    for (; bits != 0; bits = are_joined ? 0 : bits & (bits - 1))
      join(member, begin + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }

  void link_within(Node& node) {
    if (node.squared_diagonal < limit_) {
      std::fill(parents_.begin() + node.begin, parents_.begin() + node.end, node.begin);
      clusters_ -= node.end - node.begin - 1;
      node.is_joined = true;
      if (node.low == node.high) node.end = node.begin + 1;
      return;
    }
    const std::size_t before = clusters_;
    if (node.is_leaf()) {
      for (std::uint32_t i = node.begin + 1; i < node.end; ++i)
        link(i, node.begin, i, before - clusters_ == i - node.begin - 1);
    } else {
      interruption_point();
      auto& [first, second] = halves_of(node);
      link_within(first);
      link_within(second);
      link_between(first, second);
    }
    node.is_joined = before - clusters_ == node.end - node.begin - 1;
  }

  bool are_one(const Node& a, const Node& b) {
    return a.is_joined && b.is_joined && root_of(a.begin) == root_of(b.begin);
  }

  void link_between(Node& a, Node& b) {
    if (squared_gap(a.low, a.high, b) >= limit_ || are_one(a, b)) return;
    Node& large = a.squared_diagonal < b.squared_diagonal ? b : a;
    Node& small = &large == &a ? b : a;
    if (!large.is_leaf()) return link_halves(large, small);
    std::uint32_t near = members_near(large, small);
    for (; near != 0 && !are_one(a, b); near &= near - 1) {
      const auto i = large.begin + static_cast<std::uint32_t>(std::countr_zero(near));
      if (small.is_joined && root_of(i) == root_of(small.begin)) continue;
      if (small.is_leaf()) {
        link(i, small.begin, small.end, small.is_joined);
      } else {
        Node alone = node_of(i, i + 1, true);
        link_halves(small, alone);
      }
    }
  }

  /// The nearer half goes first, since a link there may spare the other.
  void link_halves(Node& whole, Node& other) {
    interruption_point();
    std::array<Node, 2>& halves = halves_of(whole);
    const std::array gaps{squared_gap(other.low, other.high, halves[0]),
                          squared_gap(other.low, other.high, halves[1])};
    const std::size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
    for (const std::size_t half : {nearer, 1 - nearer}) {
      if (gaps[half] < limit_) link_between(halves[half], other);
    }
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = root_of(a), second = root_of(b);
    parents_[std::max(first, second)] = std::min(first, second);
    clusters_ -= first != second ? 1 : 0;
  }

  std::uint32_t root_of(std::uint32_t i) {
    do {
      i = parents_[i] = parents_[parents_[i]];
    } while (parents_[i] != i);
    return i;
  }

  double limit_;
  Place lap_{};  ///< Infinite along an axis that does not wrap.
  std::vector<Member> members_;
  std::vector<std::uint32_t> parents_;  ///< By a member's place. Each cluster is one tree.
  std::size_t clusters_;
  std::deque<std::array<Node, 2>> nodes_;
};

}  // namespace

std::vector<std::uint32_t> cluster_labels(const Points& points, double radius) {
  if (points.size() == 0) return {};
  std::vector<std::uint32_t> labels = points.axes == 3 ? ClusterTree<3>(points, radius).roots()
                                                       : ClusterTree<2>(points, radius).roots();
  std::vector<std::uint32_t> of_root(labels.size()), roots;  // First its size, and then its label.
  for (const std::uint32_t root : labels) {
    if (of_root[root]++ == 0) roots.push_back(root);
  }
  std::ranges::stable_sort(roots, std::greater{}, [&](std::uint32_t it) { return of_root[it]; });
  for (std::uint32_t label = 0; label < roots.size(); ++label) of_root[roots[label]] = label;
  for (std::uint32_t& label : labels) label = of_root[label];
  return labels;
}

std::size_t count_clusters(const World& world) {
  if (world.boid_count() == 0) return 0;
  const Space space = world.settings().space();
  const std::size_t axes = space.has_depth() ? 3 : 2;
  std::vector<double> values;
  reserve_to_fill(values, axes * world.boid_count());
  for (const Flock& flock : world.flocks) {
    for (std::size_t i = 0; i < flock.size(); ++i) {
      values.push_back(flock.x[i]);
      values.push_back(flock.y[i]);
      if (axes == 3) values.push_back(flock.z[i]);
    }
  }
  const Points points{values, axes, {space.lap().x, space.lap().y, space.lap().z}};
  const double radius = measuring_radius(world.settings());
  return axes == 3 ? ClusterTree<3>(points, radius).clusters()
                   : ClusterTree<2>(points, radius).clusters();
}

}  // namespace boids::sim
