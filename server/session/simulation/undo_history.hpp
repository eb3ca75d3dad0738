#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "boids/v1/requests.pb.h"
#include "server/sim/edits/change.hpp"

namespace boids::session {

/// What each member can undo and redo. It is kept in memory, for one epoch of the world.
class UndoHistory {
 public:
  /// For each member, each way.
  static constexpr std::size_t max_steps = 100;
  /// For all members together. Past it, the one that holds the most loses its oldest step.
  static constexpr std::size_t max_bytes = std::size_t{64} << 20U;

  struct Step {
    sim::Change change;
    v1::Request::KindCase request{};  ///< Of the edit that it began as.
    std::string name;                 ///< "the placing of wall 3".
    std::uint64_t gesture = 0;
  };
  enum class Way : std::uint8_t { undo, redo };

  /// Forgets everything if the epoch is new.
  void enter(std::uint64_t epoch);

  /// A new edit. Member 0 stands for a client that has not joined, which keeps no history.
  void record(std::uint32_t member, Step step);
  /// Null if there is none. Its change is empty if others have changed all of it since.
  const Step* next(std::uint32_t member, Way way) const;
  /// After that step has been taken back, which was itself this change.
  void complete(std::uint32_t member, Way way, sim::Change back);

 private:
  using Steps = std::deque<Step>;
  struct Stacks {
    Steps undo;
    Steps redo;
    std::size_t bytes = 0;
  };

  void claim(std::uint32_t member, const sim::Change& change);
  void trim(std::uint32_t member);

  std::uint64_t epoch_ = 0;
  std::map<std::uint32_t, Stacks> members_;
};

}  // namespace boids::session
