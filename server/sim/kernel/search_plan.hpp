#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "server/sim/kernel/perception.hpp"
#include "server/sim/kernel/row_index.hpp"

namespace boids::sim {

/// What the inner loop must do besides adding up the terms. Each leaves out work of the one before.
enum class Loop : std::uint8_t {
  general,   ///< Count the neighbours, and ask Sight which are seen.
  counting,  ///< Count the neighbours. All in the radius are seen, and none has two copies there.
  terms_only,
};

struct Rule {
  RuleSum Sums::* sum = nullptr;
  float radius = 0;
};

/// One look at the neighbours, for one rule or for several.
struct Pass {
  Loop loop = Loop::terms_only;
  Rule pushes{};
  Rule velocities{};
  Rule offsets{};
  /// Whether it adds up only positions or velocities, and of all the boids within its radius.
  bool is_plain = false;

  std::array<Rule, 3> rules() const { return {pushes, velocities, offsets}; }
  float radius() const { return std::max({pushes.radius, velocities.radius, offsets.radius}); }
};

struct Passes {
  std::array<Pass, 3> items;
  std::size_t count = 0;

  void add(const Pass& pass) { items[count++] = pass; }
  std::span<const Pass> all() const { return {items.data(), count}; }
};

/// The passes of a near search. Each gets a list of candidates.
struct NearPlan {
  Passes passes;
  std::array<float, 3> radii{};  ///< Of each pass's list.
  /// Whether there are two passes, and a boid goes only into the first list that it fits.
  bool one_list_each = false;
};

/// How the kernel finds neighbours among one indexed flock, until that is indexed again.
struct SearchPlan {
  const RowIndex& others;
  Perception perception;
  Passes wide{};    ///< Those that go through running sums.
  Passes narrow{};  ///< The rest.
  NearPlan near{};  ///< The narrow passes, joined where that saves work.
};

/// Also fills the index's running sums, if the plan needs them.
SearchPlan plan_search(RowIndex& others, const Perception& perception, const Workers& workers);

}  // namespace boids::sim
