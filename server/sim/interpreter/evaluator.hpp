#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "common/core/boid_table.hpp"
#include "server/sim/interpreter/landmarks.hpp"
#include "server/sim/interpreter/program.hpp"
#include "server/sim/kernel/neighbours.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim::formula {

/// The flocks in which neighbours are sought: each species', and then the mix of all.
inline constexpr std::size_t mixed_species = max_species;
using SearchedFlocks = std::array<std::optional<SearchedFlock>, mixed_species + 1>;

/// One look at the neighbours.
struct Search {
  Reach reach;
  std::size_t among = 0;  ///< Indexes SearchedFlocks.

  friend bool operator==(const Search&, const Search&) = default;
};

/// Runs one species' program in one tick. Each instruction goes over a whole block of boids, or
/// over a batch of their pairs with neighbours, so that choosing it costs little.
class Evaluator {
 public:
  /// Works out the uniform values. `has_caught` has a value for each boid by the time that the
  /// program runs, or is empty.
  Evaluator(const Program& program, const World& world, std::size_t species,
            std::span<const Cursor> cursors = {}, const PaddedColumn* has_caught = nullptr);

  const Program& program() const { return program_; }

  /// The different searches of the program's sums. One whose radius is each boid's own has 0.
  std::vector<Search> searches() const;

  /// Leaves to the kernel the sums that it knows. It must come after the flocks are indexed.
  void plan(const SearchedFlocks& others, const Workers& workers);

  /// Returns the boids' registers, for Program::results to index. They last until this thread's
  /// next call. Any number of threads may call it at once.
  std::span<Lanes> run(const Block& block, const SearchedFlocks& others) const;
  /// For a program with no sums, and up to block_size of the species' boids.
  std::span<Lanes> run(Span boids) const;

 private:
  class BlockRun;

  float uniform(std::uint32_t index) const { return uniforms_[index][0]; }
  /// Where a sum's radius is each boid's own, it has 0.
  Search search_of(const Program::Code& pass) const;
  bool suits_kernel(const Program::Stage& stage, const Program::Code& pass,
                    const SearchedFlocks& others) const;
  double uniform_input(const Instruction& input) const;
  Search search_of(const Instruction& sum, float radius) const;

  const Program& program_;
  const World& world_;
  std::size_t species_;
  const PaddedColumn* has_caught_;
  Reach widest_;  ///< With the species' view, and its formula.nearest.
  Random random_;
  Random traits_;
  struct alignas(64) Uniform : std::array<float, Frame::uniform_size> {};
  std::vector<Uniform> uniforms_;
  std::vector<std::pair<const Program::Stage*, Gathering>> gatherings_;
  std::vector<const Program::Code*> gathered_;        ///< The passes that those stand in for.
  using LandmarksKey = std::pair<Op, std::uint32_t>;  ///< With the index of a zone's name.
  std::map<LandmarksKey, Landmarks> landmarks_;
};

/// Copies a block's results to a variable's column. One that is not finite becomes 0, so that it
/// cannot spread. Returns whether all were finite.
bool store_finite(const Lanes& values, Span span, PaddedColumn& column);

}  // namespace boids::sim::formula
