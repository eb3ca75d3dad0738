#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "common/core/result.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/parameters/parameters.hpp"

// Cues and glides. docs/files.md says how they behave.

namespace boids::sim {

/// In all of a scenario's cues together.
inline constexpr std::size_t max_cued_values = 2000;
inline constexpr std::uint64_t max_cue_tick = 1'000'000'000'000;
inline constexpr std::uint32_t max_glide_ticks = 10'000'000;

bool can_glide(const Parameter& parameter);

/// Whether the cue sets this key's value, for any of the species that it names. The key must exist.
bool sets(const Cue& cue, const std::string& key, const Settings& settings);

/// An error unless the cues leave room for `more` values.
Result<> check_cued_values(std::span<const Cue> cues, std::size_t more);

/// Checks the cue, and adds it after those of the same tick. An error's field is the key at fault.
/// With `names`, its formulas may read only those, to which it adds the variables that it declares.
Result<> add_cue(Scenario& scenario, Cue cue, formula::Names* names = nullptr);

/// An error if, with these settings, a cue's formula would read a variable, species or zone that is
/// not there. A scenario file that was saved then would be refused.
Result<> check_cued_formulas(const World& world, const Settings& after);

/// The state variables that a scenario starts with, and then those that its cues declare.
std::vector<std::string> variables_ever(const Scenario& scenario);

/// As set(), but numbers and colours glide to their values in `over` ticks.
Result<Change> set_over(World& world, std::span<const Assignment> assignments, std::uint32_t over,
                        bool eases = false);
/// The number that a value stands for: itself, unless it means the middle of the world.
double number_meant(const std::string& key, const Value& value, const Settings& settings);
/// For an edit of these keys, which must exist: ends their glides, and makes their values those
/// that a reset starts from.
void take_from_timeline(World& world, std::span<const Assignment> assignments);
/// Takes the keys of a species or a zone out of the cues and glides.
Change forget_keys(World& world, const std::string& prefix);
/// Whether a glide that was stored is one that set_over could have started.
Result<> check(const Glide& glide, const Settings& settings);

/// Says whether a world may take on these settings.
using SizeCheck = std::function<Result<>(const World& world, const Settings& next)>;

/// What the timeline did at one tick.
struct TimelineStep {
  std::optional<std::uint64_t> cue;  ///< The `tick` of the last cue that it played.
  Change change;
  std::optional<Error> refusal;  ///< Of a cue or glide that would have passed a limit.
};

/// Whether the cue comes at the world's present tick.
bool is_due(const Cue& cue, const World& world);

/// Call when the world has reached a new tick. Moves each glide on, and plays the cues that are
/// due.
TimelineStep play_timeline(World& world, const SizeCheck& allows = {});

/// What a reset starts from: the scenario with its edits, but without what its cues have done.
Scenario starting_scenario(const World& world);

}  // namespace boids::sim
