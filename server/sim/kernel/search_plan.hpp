#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "server/sim/index/row_index.hpp"
#include "server/sim/kernel/perception.hpp"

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
  Term term{};
  float inner_radius = 0;
  std::uint32_t nearest = 0;
};

/// The kernel adds up such a term as a push, which points away from the neighbour.
inline bool is_push(Term term) { return term != Term::velocity && term != Term::offset; }

/// One look at the neighbours, for one rule or for several.
struct Pass {
  Loop loop = Loop::terms_only;
  Rule pushes{};
  Rule velocities{};
  Rule offsets{};
  /// Whether it adds up only positions or velocities, and of all the boids within its radius.
  bool is_plain = false;
  float view_cosine = -1;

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

/// Rules that count only the nearest, and have one field of view. They share a search.
struct NearestPass {
  float view_cosine = -1;
  std::vector<Rule> rules{};
};

/// How the kernel finds neighbours among one indexed flock, until that is indexed again.
struct SearchPlan {
  const RowIndex& others;
  Perception perception;
  Passes wide{};    ///< Those that go through running sums.
  Passes narrow{};  ///< The rest.
  NearPlan near{};  ///< The narrow passes, joined where that saves work.
  std::vector<NearestPass> nearest{};
  /// Set this if the others are a copy that holds the blocks' own boids too, under other ids. It
  /// gives each one's true id.
  const std::uint32_t* copied_ids = nullptr;

  const std::uint32_t* true_ids() const {
    return copied_ids != nullptr ? copied_ids : others.flock().id.data();
  }
  /// Whether the block's own boids are among the others.
  bool includes(const Block& block) const {
    return block.flock == &others.flock() || copied_ids != nullptr;
  }
};

/// How far the search for each rule will usually reach in this flock, for RowIndex::build.
std::array<float, 3> searched_radii(const Flock& flock, const Perception& perception,
                                    const Workers& workers);

/// Also fills the index's running sums, if the plan needs them.
SearchPlan plan_search(RowIndex& others, const Perception& perception, const Workers& workers);

/// For visit_pairs. Of the perception's rules it reads only alignment.
SearchPlan plan_pairs(const RowIndex& others, const Perception& perception);

}  // namespace boids::sim
