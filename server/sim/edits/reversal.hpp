#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/edits/population.hpp"

namespace boids::sim {

/// What it takes to undo an edit, in a world that has flown on and had other edits since.
struct Reversal {
  struct RemovedSpecies {
    Species species;
    std::size_t index = 0;
    std::vector<Cue> cues;  ///< The scenario's, before its own keys were taken out of them.
  };

  /// The values to go back to. None is a count, and a key is bare only if it is not per species.
  std::map<std::string, Value> settings;
  /// By id, as they were. None for one that was not there.
  std::map<std::uint32_t, std::optional<Thing>> things;
  std::vector<std::uint32_t> added_boids;      ///< Their ids, ascending.
  std::map<std::string, Flock> removed_boids;  ///< By species.
  std::string added_species;
  std::optional<RemovedSpecies> removed_species;

  bool empty() const;
  std::size_t boids_to_bring_back() const;
  /// Roughly, what it takes in memory.
  std::size_t bytes() const;
  /// Makes it undo a later edit too. False, and no change, if either adds or removes a species.
  bool absorb(const Reversal& later);
  /// Drops the parts that would also undo the later edit, which was someone else's.
  void yield_to(const Reversal& later);
};

/// Remembers a world from before an edit.
class Baseline {
 public:
  /// With `keeps_boids` it copies the flocks, which only the removal of a species needs.
  Baseline(const World& world, bool keeps_boids);

  /// The way back from the edited world, which must be in the same epoch.
  Reversal reversal(const World& edited, const BoidChanges& changes) const;

 private:
  void note_settings(const World& edited, Reversal& reversal) const;
  void note_things(const World& edited, Reversal& reversal) const;

  Settings settings_;
  std::vector<Cue> cues_;
  std::vector<Glide> glides_;
  std::vector<Thing> placed_;
  std::vector<Thing> living_;  ///< The same, with those that move where they were at the time.
  std::vector<Flock> flocks_;
};

/// Applies it whole, or returns an error and changes nothing. Boids come back with their own ids,
/// where they were removed. Those that have died since stay dead.
Result<BoidChanges> revert(World& world, const Reversal& reversal);

}  // namespace boids::sim
