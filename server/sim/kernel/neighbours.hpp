#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "server/sim/kernel/pair_batch.hpp"
#include "server/sim/kernel/rules.hpp"

namespace boids::sim {

/// What the inner loop must do besides adding up the terms. Each leaves out work of the one before.
enum class Loop : std::uint8_t {
  general,   ///< Count the neighbours, and ask Sight which are seen.
  facing,    ///< The same, but only a blind spot can hide one.
  counting,  ///< Count the neighbours. All in the radius are seen, and none has two copies there.
  terms_only,
};

struct PlannedRule : Rule {
  std::size_t sum = 0;  ///< Its place in the list of rules, and so in Sums.

  bool is_on() const { return reach.radius > 0; }
};

/// The kernel adds up such a term as a push, which points away from the neighbour.
inline bool is_push(Term term) { return term != Term::velocity && term != Term::offset; }

/// One look at the neighbours, for up to one rule of each kind.
struct Pass {
  Loop loop = Loop::terms_only;
  PlannedRule pushes{};
  PlannedRule velocities{};
  PlannedRule offsets{};
  FieldOfView view{};

  std::array<PlannedRule, 3> rules() const { return {pushes, velocities, offsets}; }
  float radius() const {
    return std::max({pushes.reach.radius, velocities.reach.radius, offsets.reach.radius});
  }
};

/// Passes that share one near search, in which each gets a list of candidates.
struct NearPlan {
  static constexpr std::size_t max_passes = 3;

  std::vector<Pass> passes{};
  std::vector<Pass> joined{};             ///< Those passes, joined where that saves work.
  std::array<float, max_passes> radii{};  ///< Of each joined pass's list.
  /// Whether there are two lists, and a boid goes only into the first that it fits. The first
  /// joined pass then takes both.
  bool one_list_each = false;
};

/// The boids among which neighbours are sought.
struct SearchedFlock {
  RowIndex& index;
  /// Set if they are a copy that holds the seekers too, under other ids. It gives their true ids.
  const std::uint32_t* copied_ids = nullptr;

  const std::uint32_t* true_ids() const {
    return copied_ids != nullptr ? copied_ids : index.flock().id.data();
  }
  bool includes(const Block& block) const {
    return block.flock == &index.flock() || copied_ids != nullptr;
  }
};

/// How the kernel works out the sums of some rules, until the flock is indexed again.
struct SearchPlan : SearchedFlock {
  std::vector<Rule> rules;
  std::vector<Pass> wide{};  ///< Those that go through running sums.
  std::vector<NearPlan> near{};
  /// Rules that count only the nearest. Those of one list have one view, and share a search.
  std::vector<std::vector<PlannedRule>> nearest{};
};

/// Builds the index in which it is cheapest to search the flock for these rules.
void index_for(std::span<const Rule> rules, Flock& flock, const Space& space,
               const Workers& workers, RowIndex& index);

/// Takes up to max_rules. Also fills the index's running sums, if the plan needs them.
SearchPlan plan_search(const SearchedFlock& others, std::vector<Rule> rules,
                       const Workers& workers);

/// For each boid of the block, sums over its neighbours among the plan's boids, which may be its
/// own flock or another.
void gather(const Block& block, const SearchPlan& plan, Sums& sums);

/// Hands over the neighbours themselves. `spans` is scratch space.
void visit_pairs(const Block& block, const SearchedFlock& others, const Reach& reach,
                 std::vector<Span>& spans, PairVisitor& visitor);

}  // namespace boids::sim
