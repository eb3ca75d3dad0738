#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/session/state.hpp"
#include "server/store/interfaces/archive.hpp"

// A session's state as checkpoints and journal entries, and back.

namespace boids::session {

inline constexpr std::uint32_t checkpoint_format = 1;

store::Archive::Content checkpoint_of(const State& state, bool with_replaced);

/// Enough of a world, noted before an edit, to tell afterwards which boids the edit added.
class Baseline {
 public:
  explicit Baseline(const sim::World& world);

  /// The entry for the edit. None if it removed boids or added very many: that takes a checkpoint.
  std::optional<std::string> entry_for(const sim::World& edited, const Control& control,
                                       std::uint64_t client_key) const;

 private:
  std::uint64_t epoch_;
  std::vector<std::size_t> sizes_;
};

/// The entry for a change that left the world alone.
std::string entry_of(const Control& control, std::uint64_t client_key);

/// The checkpoint with its entries applied, in a new epoch. No tick is run.
Result<State> recover(const store::Archive::Content& content);

}  // namespace boids::session
