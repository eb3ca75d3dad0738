#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/sim/interpreter/graph.hpp"
#include "server/sim/kernel/neighbours.hpp"

namespace boids::sim::formula {

/// A sum whose term the kernel knows, and so adds up without handing out any pairs.
struct KernelSum {
  std::optional<Term> term;  ///< With none, it counts the neighbours.
  std::uint32_t axis = 0;
  bool is_negated = false;
  // These two are steps at first, and then the indexes of those steps' registers.
  std::uint32_t limit = 0;  ///< A uniform distance, from which on the term is 0.
  std::uint32_t result = 0;
};

std::optional<KernelSum> as_kernel_sum(std::span<const Graph::Step> steps, Graph::Id sum);

/// Sums over one flock that the kernel works out together, for one tick.
class Gathering {
 public:
  struct Wish {
    KernelSum sum;
    Reach reach;
  };

  /// It takes no more wishes than fit().
  Gathering(const SearchedFlock& others, std::vector<Wish> wishes, const Workers& workers);

  /// Whether one search has room for their rules.
  static bool fit(std::span<const Wish> wishes);

  /// Fills in the sums' registers.
  void run(const Block& block, std::span<Lanes> registers) const;

 private:
  std::vector<Wish> wishes_;
  SearchPlan plan_;
};

}  // namespace boids::sim::formula
