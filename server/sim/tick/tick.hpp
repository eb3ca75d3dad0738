#pragma once

#include <bitset>
#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/sim/interpreter/evaluator.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/terrain/obstacles.hpp"
#include "server/sim/tick/mixed_flock.hpp"
#include "server/sim/world/actions.hpp"

namespace boids::sim {

/// A vector for each boid of a flock, in the flock's order.
struct VectorColumn {
  PaddedColumn x, y, z;  ///< In a flat world z is empty.

  Vec3 at(std::size_t i) const { return {x[i], y[i], z.empty() ? 0 : z[i]}; }
  void set(std::size_t i, Vec3 value) {
    x[i] = value.x;
    y[i] = value.y;
    if (!z.empty()) z[i] = value.z;
  }
  void add(std::size_t i, Vec3 value) {
    x[i] += value.x;
    y[i] += value.y;
    if (!z.empty()) z[i] += value.z;
  }
  bool empty() const { return x.empty(); }
  void clear() {
    for (PaddedColumn* axis : {&x, &y, &z}) axis->clear();
  }
  /// Gives it an entry for each boid. New ones are zero.
  VectorColumn& fit(const Flock& flock) {
    x.resize(flock.size());
    y.resize(flock.size());
    z.resize(flock.z.size());
    return *this;
  }
  void load(Span span, LaneVectors& lanes) const { lanes.load(x, y, z, span); }
  void store(Span span, const LaneVectors& lanes) {
    lanes.x.store(x, span);
    lanes.y.store(y, span);
    if (!z.empty()) lanes.z.store(z, span);
  }
};

/// One species during a tick. Nothing in it changes the next tick's result.
struct Group {
  const Species* species = nullptr;
  Flock* boids = nullptr;
  RowIndex index;
  std::shared_ptr<const Obstacles> obstacles;
  /// 1 for each boid that follows a way to a zone, and so need not look out. It may be empty.
  std::vector<std::uint8_t> is_led;
  /// The Ways that have been found not to reach all of its boids.
  std::set<std::weak_ptr<const void>, std::owner_less<>> warned_of;
  /// The velocities that the boids will move by. Once they have, and if there is a zone, its x and
  /// y say where they were before.
  VectorColumn next;
  /// What acts on each boid besides its flock. Empty until a phase asks for it.
  VectorColumn push;
  /// What changes each boid's velocity before it steers. Empty until a phase asks for it.
  VectorColumn early_push;
  /// What formula.speed gave. Empty without one.
  PaddedColumn top_speeds;

  /// 1 for each boid that formula.catch has given a prey. Empty without that formula.
  PaddedColumn has_caught;
  /// What formula.update gives the variables that it sets, until all have read the old values.
  std::vector<PaddedColumn> next_state;

  enum Fate : std::uint8_t { lives, breeds, dies };
  /// What becomes of each boid in this tick. Empty without a formula.death or a formula.birth.
  std::vector<Fate> fates;
  /// The indexes of the boids that breed, once the dead have gone.
  std::vector<std::uint32_t> parents;

  struct Formulas {
    formula::Programs programs;
    /// For this tick, if there is such a formula.
    std::optional<formula::Evaluator> hunt, flight;
    /// For each of formula::outputs: whether it gave a result that was not finite in this tick, and
    /// whether people have heard of that.
    std::bitset<formula::outputs.size()> faults, has_warned;
    bool is_new = false;  ///< Whether any text has changed since the last tick.
  } formulas;

  struct NearestPoint {
    float squared;
    std::uint32_t index;
  };
  std::vector<NearestPoint> nearest;  ///< For Tick::for_each_with_nearest.

  /// Call before any parallel work that adds to it.
  VectorColumn& pushes() { return push.fit(*boids); }
  float top_speed(std::size_t i) const {
    return top_speeds.empty() ? species->max_speed : top_speeds[i];
  }
};

/// Something that went wrong in a tick, and that people should hear of.
struct Warning {
  std::string key;  ///< Of the parameter at fault.
  std::string text;
};

/// How far births may raise most_boids() in this tick.
struct Allowance {
  std::uint64_t boids = 0;
  std::string limit{};  ///< Names the limit that stops further births, for people.
};
/// It is given what most_boids() is now, and by how much births would raise that.
using BirthCheck = std::function<Allowance(std::uint64_t boids, std::uint64_t wanted)>;

/// What the phases of a tick share.
struct Tick {
  World& world;
  const Settings& settings;
  Space space;
  std::span<Group> groups;
  MixedFlock& mixed;
  const Workers& workers;
  const Obstacles& obstacles;  ///< Those of predators and leaders.
  const Actions& actions;
  std::set<BoidPlace> caught{};
  std::vector<Warning> warnings{};
  formula::SearchedFlocks searched{};  ///< For the formulas' sums.
  std::string birth_limit{};           ///< The Allowance::limit that stopped births, if one did.

  bool flocks_with_others(const Group& group) const {
    return group.species->flocks_with == Company::all && groups.size() > 1;
  }

  /// Among whom the group's boids find company. If that is all species, `mixed` must be built.
  SearchedFlock company_of(Group& group) {
    if (!flocks_with_others(group)) return {group.index};
    return {mixed.index, mixed.true_ids(world)};
  }

  /// Calls `visit(begin, end)` for ranges of the boids, in parallel. It is for light work.
  template <class Visit>
  void for_each_range(const Group& group, Visit visit) const {
    workers.for_ranges(group.boids->size(), 8192, visit);
  }

  /// Calls `visit(index)` for each boid, in parallel.
  template <class Visit>
  void for_each_boid(const Group& group, Visit visit) const {
    for_each_range(group, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) visit(i);
    });
  }

  /// Calls `visit(block)` for each block of boids, in parallel.
  template <class Visit>
  void for_each_block(const RowIndex& index, Visit visit) const {
    const std::span<const Span> blocks = index.blocks();
    const std::size_t grain = 512 * blocks.size() / (index.flock().size() + 1) + 1;  // 512 boids.
    workers.for_ranges(blocks.size(), grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        interruption_point();
        Block block(index.flock(), blocks[i]);
        visit(block);
      }
    });
  }

  /// Calls `visit(point's index, boid's index, offset from the point, squared distance)` for each
  /// boid within `radius_of(point's index)` of each point. Threads take different bands, so each
  /// boid meets its points on one thread, in order.
  template <class Radius, class Visit>
  void for_each_near(const Group& group, std::span<const Point> points, Radius radius_of,
                     Visit visit) const {
    const std::size_t bands = group.index.grid().bands.count();
    const std::size_t grain = points.size() * group.boids->size() < 100'000 ? bands : bands / 8 + 1;
    workers.for_ranges(bands, grain, [&](std::size_t begin, std::size_t end) {
      const SliceRange own{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
      std::vector<Span> spans;
      for (std::uint32_t point = 0; point < points.size(); ++point) {
        interruption_point();
        group.index.for_each_near(points[point], radius_of(point), spans, own,
                                  [&](auto... near) { visit(point, near...); });
      }
    });
  }

  /// Calls `visit(boid index, offset from the point)` for each boid that has one of the points
  /// within `radius`, with the nearest such.
  template <class Visit>
  void for_each_with_nearest(Group& group, std::span<const Point> points, float radius,
                             Visit visit) const {
    constexpr float none = std::numeric_limits<float>::infinity();
    group.nearest.assign(group.boids->size(), {none, 0});
    for_each_near(
        group, points, [radius](std::uint32_t) { return radius; },
        [&](std::uint32_t point, std::uint32_t i, Vec3, float squared) {
          if (squared < group.nearest[i].squared) group.nearest[i] = {squared, point};
        });
    for_each_boid(group, [&](std::size_t i) {
      if (group.nearest[i].squared != none)
        visit(i, space.offset_from(points[group.nearest[i].index], group.boids->position(i)));
    });
  }
};

}  // namespace boids::sim
