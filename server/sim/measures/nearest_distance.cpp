// The measure nearest_distance. measures.hpp declares it.
//
// Sixteen consecutive places make a leaf, and sixteen leaves or nodes make a node, each with a box.
// Boids look in their own leaf, and then in each whose box is nearer than the nearest found there.
// Any order of the places gives the same distances, and a compact one gives them soon.
#include <cmath>
#include <limits>
#include <utility>

#include "server/sim/measures/compact_order.hpp"
#include "server/sim/measures/measures.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/measures/nearest_distance.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/kernel/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t fan_out = 16;
/// Fills the last leaf and the last nodes. It is beyond any world, and its square is finite.
constexpr float nowhere = 1e18F;

HWY_INLINE Floats lesser(Floats a, Floats b) {
  return hn::BitCast(floats, hn::Min(hn::BitCast(ints, a), hn::BitCast(ints, b)));
}

template <bool Deep>
class BoxTree {
 public:
  BoxTree(Places places, const Space& space)
      : places_(std::move(places)),
        count_(places_[0].size()),
        leaves_((count_ + fan_out - 1) / fan_out),
        lap_(space.lap(std::numeric_limits<float>::infinity())),
        lists_(2 * (leaves_ + fan_out)) {
    for (std::size_t axis = 0; axis < axes; ++axis)
      places_[axis].resize(leaves_ * fan_out, float{places_[axis].back()});
    add_level(leaves_, [&](std::size_t leaf, std::size_t axis) {
      return std::pair(&places_[axis][leaf * fan_out], &places_[axis][leaf * fan_out]);
    });
    while (levels_.back().size() > 1) {
      add_level(levels_.back().size(),
                [below = levels_.back().data()](std::size_t node, std::size_t axis) {
                  return std::pair(below[node].low[axis].data(), below[node].high[axis].data());
                });
    }
    std::fill(places_[0].data() + count_, places_[0].data() + leaves_ * fan_out, nowhere);
  }

  PaddedColumn distances() {
    PaddedColumn all(leaves_ * fan_out);
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      const Vector size = box_of(0, leaf).high - box_of(0, leaf).low;
      const bool is_long = hn::GetLane(size.x) > lap_.x / 2 || hn::GetLane(size.y) > lap_.y / 2 ||
                           hn::GetLane(size.z) > lap_.z / 2;
      is_long ? search_own_leaf<true>(leaf, all.data()) : search_own_leaf<false>(leaf, all.data());
    }
    std::fill(all.data() + count_, all.data() + all.size(), 0.0F);
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      reaches_round(leaf, all.data()) ? search_other_leaves<true>(leaf, all.data())
                                      : search_other_leaves<false>(leaf, all.data());
    }
    all.resize(count_);
    return all;
  }

 private:
  static constexpr std::size_t axes = Deep ? 3 : 2;
  using Vector = Vectors<Deep>;
  using Sixteen = std::array<float, fan_out>;

  /// The boxes of its children.
  struct Node {
    std::array<Sixteen, axes> low, high;

    Columns<Deep> lows() const { return {low[0].data(), low[1].data(), low.back().data()}; }
    Columns<Deep> highs() const { return {high[0].data(), high[1].data(), high.back().data()}; }
  };

  struct Boxes {
    Vector low, high;
  };

  /// `parts_of(child, axis)` gives the sixteen lows and the sixteen highs within a child.
  template <class Parts>
  void add_level(std::size_t children, Parts parts_of) {
    Node empty;
    for (Sixteen& lows : empty.low) lows.fill(nowhere);
    for (Sixteen& highs : empty.high) highs.fill(-nowhere);
    std::vector<Node> level((children + fan_out - 1) / fan_out, empty);
    for (std::size_t child = 0; child < children; ++child) {
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto [lows, highs] = parts_of(child, axis);
        Floats low = hn::LoadU(floats, lows);
        Floats high = hn::LoadU(floats, highs);
        for (std::size_t i = width; i < fan_out; i += width) {
          low = hn::Min(low, hn::LoadU(floats, lows + i));
          high = hn::Max(high, hn::LoadU(floats, highs + i));
        }
        Node& node = level[child / fan_out];
        node.low[axis][child % fan_out] = hn::GetLane(hn::MinOfLanes(floats, low));
        node.high[axis][child % fan_out] = hn::GetLane(hn::MaxOfLanes(floats, high));
      }
    }
    levels_.push_back(std::move(level));
  }

  /// In every lane.
  HWY_INLINE Boxes box_of(std::size_t level, std::size_t child) const {
    const Node& node = levels_[level][child / fan_out];
    return {node.lows().splat_of(child % fan_out), node.highs().splat_of(child % fan_out)};
  }

  Columns<Deep> columns() const {
    return {places_[0].data(), places_[1].data(), places_[2].data()};
  }

  template <bool Wraps>
  HWY_INLINE Floats squared_between(Vector a, Vector b) const {
    const auto apart = [](Floats way, float lap) HWY_ATTR {
      return Wraps ? hn::Min(hn::Abs(way), hn::Sub(splat(lap), hn::Abs(way))) : way;
    };
    const Vector way = b - a;
    const Vector gap{apart(way.x, lap_.x), apart(way.y, lap_.y), apart(way.z, lap_.z)};
    return dot(gap, gap);
  }

  /// Rounding keeps numbers in order, so this is never above that of two places in the boxes.
  template <bool Wraps>
  HWY_INLINE Floats squared_between(const Boxes& a, const Boxes& b) const {
    const auto apart = [](Floats ahead, Floats behind, float lap) HWY_ATTR {
      const Floats gap = hn::Max(ahead, behind);
      const Floats round = hn::Add(splat(lap), hn::Min(ahead, behind));
      return hn::Max(Wraps ? hn::Min(gap, round) : gap, splat(0));
    };
    const Vector ahead = b.low - a.high;
    const Vector behind = a.low - b.high;
    const Vector gap{apart(ahead.x, behind.x, lap_.x), apart(ahead.y, behind.y, lap_.y),
                     apart(ahead.z, behind.z, lap_.z)};
    return dot(gap, gap);
  }

  // Below, `best` has each boid's least squared distance so far.

  template <bool Wraps>
  void search_own_leaf(std::size_t leaf, float* best) const {
    const Floats none = splat(nowhere * nowhere);
    for (std::uint8_t lane = 0; lane < fan_out; lane += width) {
      const Vector at = columns().from(leaf * fan_out + lane);
      Floats least = none;
      for (std::uint8_t i = 0; i < fan_out; ++i) {
        const Floats squared = squared_between<Wraps>(at, columns().splat_of(leaf * fan_out + i));
        const Mask is_self = hn::Eq(hn::Iota(floats, lane), splat(i));
        least = lesser(least, hn::IfThenElse(is_self, none, squared));
      }
      hn::StoreU(least, floats, best + leaf * fan_out + lane);
    }
  }

  /// Whether a boid of the leaf could have its nearest across a wrapped edge.
  bool reaches_round(std::size_t leaf, const float* best) const {
    unsigned lanes = 0;
    for (std::size_t first = leaf * fan_out; first < (leaf + 1) * fan_out; first += width) {
      for (std::size_t axis = 0; axis < axes; ++axis) {
        const float lap = std::array{lap_.x, lap_.y, lap_.z}[axis];
        if (std::isinf(lap)) continue;
        // No way round the world is shorter than that to the furthest place.
        const Floats at = hn::LoadU(floats, &places_[axis][first]);
        const Floats round = hn::Sub(splat(lap), hn::Max(at, hn::Sub(splat(lap), at)));
        lanes |= bits_of(is_less(hn::Mul(round, round), hn::LoadU(floats, best + first)));
      }
    }
    return lanes != 0;
  }

  /// Whether a box is nearer to one of a vector of boids than that boid's best.
  template <bool Wraps>
  HWY_INLINE bool tempts(const Boxes& box, std::size_t first, const float* best) const {
    const Vector at = columns().from(first);
    const Floats squared = squared_between<Wraps>(Boxes{at, at}, box);
    return !hn::AllFalse(floats, is_less(squared, hn::LoadU(floats, best + first)));
  }

  /// Lists at least those that tempt a boid of this leaf. It goes down the tree a level at a time,
  /// since that takes few branches.
  template <bool Wraps>
  HWY_INLINE std::span<const std::uint32_t> leaves_near(std::size_t leaf, const float* best,
                                                        std::uint32_t* list, std::uint32_t* spare) {
    Floats reach = splat(0);
    for (std::size_t i = 0; i < fan_out; i += width)
      reach = greater(reach, hn::LoadU(floats, best + leaf * fan_out + i));
    reach = hn::MaxOfLanes(floats, reach);
    const Boxes own = box_of(0, leaf);
    std::size_t count = 1;
    list[0] = 0;
    for (std::size_t level = levels_.size(); level-- > 0;) {
      std::swap(list, spare);
      for (const std::uint32_t parent : std::span(spare, std::exchange(count, 0))) {
        const Node& node = levels_[level][parent];
        for (std::uint32_t i = 0; i < fan_out; i += width) {
          const Floats squared =
              squared_between<Wraps>(own, Boxes{node.lows().from(i), node.highs().from(i)});
          count +=
              list_set_bits(bits_of(is_less(squared, reach)), parent * fan_out + i, list + count);
        }
      }
      if (level == 0 || count <= fan_out) continue;
      // One lonely boid can make the reach wide.
      for (const std::uint32_t child : std::span(list, std::exchange(count, 0))) {
        bool is_kept = false;
        for (std::size_t i = 0; i < fan_out; i += width)
          is_kept |= tempts<Wraps>(box_of(level, child), leaf * fan_out + i, best);
        list[count] = child;
        count += static_cast<std::size_t>(is_kept);
      }
    }
    return {list, count};
  }

  /// It leaves the distances themselves in `best`.
  template <bool Wraps>
  void search_other_leaves(std::size_t leaf, float* best) {
    const std::array lists{lists_.data(), lists_.data() + lists_.size() / 2};
    const std::span near = leaves_near<Wraps>(leaf, best, lists[0], lists[1]);
    std::uint32_t* const tempting = lists[near.data() == lists[0] ? 1 : 0];
    for (std::size_t first = leaf * fan_out; first < (leaf + 1) * fan_out; first += width) {
      std::size_t count = 0;
      for (const std::uint32_t other : near) {
        tempting[count] = other;
        count += static_cast<std::size_t>(tempts<Wraps>(box_of(0, other), first, best)) &
                 static_cast<std::size_t>(other != leaf);
      }
      const Vector at = columns().from(first);
      Floats least = hn::LoadU(floats, best + first);
      for (const std::size_t other : std::span(tempting, count)) {
        for (std::size_t i = 0; i < fan_out; ++i)
          least =
              lesser(least, squared_between<Wraps>(at, columns().splat_of(other * fan_out + i)));
      }
      hn::StoreU(hn::Sqrt(least), floats, best + first);
    }
  }

  Places places_;
  std::size_t count_;
  std::size_t leaves_;
  Vec3 lap_;                               ///< Infinite along an axis that does not wrap.
  std::vector<std::vector<Node>> levels_;  ///< The children of the first are leaves.
  std::vector<std::uint32_t> lists_;       ///< Room for two lists of leaves.
};

}  // namespace

PaddedColumn nearest_distances(const World& world) {
  const Space space = world.settings().space();
  Places places = in_compact_order(world, fan_out);
  if (space.has_depth()) return BoxTree<true>(std::move(places), space).distances();
  return BoxTree<false>(std::move(places), space).distances();
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(nearest_distances);

double mean_nearest_distance(const World& world) {
  if (world.boid_count() < 2) return 0;
  const PaddedColumn distances = HWY_DYNAMIC_DISPATCH(nearest_distances)(world);
  return mean_in_any_order(std::array{&distances});
}

}  // namespace boids::sim
#endif
