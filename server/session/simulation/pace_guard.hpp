#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/core/clock.hpp"
#include "server/sim/edits/change.hpp"
#include "server/sim/workers.hpp"

namespace boids::session {

/// Finds the edits by which players have slowed a world to under half its pace, so that they can be
/// taken back. A busy machine or a flock that gathers slows a world too. So an edit is blamed only
/// after trials on a copy have shown that the world is fast without it, and slow with it.
/// docs/limits.md states the rules.
class PaceGuard {
 public:
  /// A player's recent edit.
  struct Suspect {
    std::uint64_t connection = 0;
    std::uint64_t gesture = 0;
    std::string author;
    std::string name;  ///< "the change of noise".
    sim::Change change;
    /// The counts that it set gliding, as they were. A Change cannot take those back.
    std::vector<sim::Assignment> counts{};
    Duration since{};  ///< By `running_time_`: when it was made, or its glide ended.
  };
  using Suspects = std::vector<const Suspect*>;  ///< Oldest first.

  /// `before` is a recent copy of the world, from before the edit.
  void suspect(Suspect edit, const sim::World& world,
               const std::shared_ptr<const sim::World>& before);
  /// What an admin has changed is never taken back.
  void protect(const sim::Change& change);
  /// For when an admin has replaced the world.
  void start_over() { *this = {}; }

  /// How long the next tick may take before it is given up, for a review.
  std::optional<Duration> tick_limit() const;
  /// `interval` is the time between ticks at full pace, and `world` a recent copy.
  void note_tick(Duration cost, bool is_finished, Duration interval,
                 const std::shared_ptr<const sim::World>& world);
  bool is_review_due() const { return slow_.has_value(); }

  /// Runs the trials, for a few seconds at most. Returns the edits to blame, if any.
  Suspects review(const sim::World& world, const sim::Workers& workers);
  /// Also puts the boids back where they were while the world was fast, since a small world or a
  /// strong pull leaves them in a heap.
  sim::Change take_back(const Suspects& edits, sim::World& world) const;
  void forget(const Suspects& edits);
  /// "the change of noise and the spawning of boids by Ada".
  static std::string describe(const Suspects& edits);

 private:
  class Trials;

  void end_window(Duration last_cost, const std::shared_ptr<const sim::World>& world);

  std::deque<Suspect> suspects_;
  std::size_t bytes_ = 0;
  /// The world when it last ran at its usual pace. Null while there are no suspects.
  std::shared_ptr<const sim::World> calm_;

  // Each of these is the time from one tick to the next.
  Duration interval_{};
  Duration usual_{};
  std::optional<Duration> slow_;

  bool was_acquitted_ = false;  ///< At the last review, and the world has been slow since.
  Duration running_time_{};
  Duration window_time_{};
  int window_ticks_ = 0;
};

}  // namespace boids::session
