#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/session/state.hpp"
#include "server/sim/edits/population.hpp"
#include "server/store/interfaces/archive.hpp"

// A session's state as checkpoints and journal entries, and back.

namespace boids::session {

inline constexpr std::uint32_t checkpoint_format = 1;

store::Archive::Content checkpoint_of(const State& state, bool with_replaced);

/// The entry for an edit. None if it rewrote boids or added very many, which takes a checkpoint.
std::optional<std::string> entry_of(const sim::World& edited, const sim::BoidChanges& changes,
                                    const Control& control, std::uint64_t client_key);

/// The entry for a change that left the world alone.
std::string entry_of(const Control& control, std::uint64_t client_key);

/// The checkpoint with its entries applied, in a new epoch. No tick is run.
Result<State> recover(const store::Archive::Content& content);

}  // namespace boids::session
