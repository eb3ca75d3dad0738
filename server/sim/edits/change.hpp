#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/sim/world/world.hpp"

namespace boids::sim {

/// What an edit touched, and how each part was before. Undo puts those parts back. Events and the
/// journal take the same parts from the world that the edit left.
struct Change {
  /// A boid that was given new values was removed, and added again with the same id.
  struct Boids {
    std::vector<std::uint32_t> added{};  ///< Their ids, ascending. They are last in their flock.
    Flock removed{};
  };
  struct RemovedSpecies {
    Species species;
    std::size_t index = 0;
  };

  /// By key, which is bare only if it has no owners. None for a species or zone that was not there.
  std::map<std::string, std::optional<Value>> settings{};
  /// By id. None for one that was not there, or was dead.
  std::map<std::uint32_t, std::optional<Thing>> things{};
  std::map<std::string, Boids> boids{};  ///< By species. Only those that gained or lost some.
  std::string added_species{};
  std::optional<RemovedSpecies> removed_species{};
  /// The scenario's, before the keys of a species or a zone were taken out of them.
  std::optional<std::vector<Cue>> cues{};
  std::map<std::string, std::uint64_t> entered{};  ///< Of the zones that went, or absorbed boids.
  /// Whether boids have been replaced, renumbered or given new values, which `boids` cannot tell.
  /// Moving them out of an obstacle or into a smaller world does not count: recovery repeats that.
  bool rewrites_boids = false;
  /// Whether `boids` came and went with no effect on the species' counts.
  bool keeps_counts = false;

  bool empty() const;
  bool touches_boids() const { return rewrites_boids || !boids.empty(); }
  bool adds(std::uint32_t boid) const;
  std::size_t added_to(const Species& species) const;
  std::size_t added_boids() const;
  std::size_t removed_boids() const;

  /// Makes it cover a later change too.
  void operator+=(Change later);
};

Change difference(const Settings& before, const Settings& after);
/// Of the settings and the things.
Change difference(const Scenario& before, const Scenario& after);

/// Gives the world these settings, and does nothing else.
Change adopt(World& world, Settings settings);
/// Puts another world in its place. That begins a new epoch, so that clients do not take the new
/// boids for the old ones.
Change replace(World& world, World next);

}  // namespace boids::sim
