#pragma once

#include <algorithm>

#include "common/core/clock.hpp"

namespace boids::session {

/// Says when a session must store a whole checkpoint, and when a journal entry is enough.
class CheckpointPolicy {
 public:
  /// Half of the ten seconds of flight that a crash may cost; the rest is for a slow disk.
  static constexpr Duration interval = std::chrono::seconds(5);
  /// Recovery does the journal's edits again, so this bounds how long it takes.
  static constexpr Duration max_journaled_work = std::chrono::seconds(1);

  /// A tick or a journal entry has left the last checkpoint out of date.
  void note_change(Time now) { due_ = std::min(due_, now + interval); }
  /// An edit and its entry took this long.
  void note_work(Duration work) { journaled_work_ += work; }
  /// Something has changed that no entry records, so recovery could not apply a later entry.
  void note_unjournaled_change() { accepts_entries_ = false; }
  /// The world that `restore` brings back has changed, so the next checkpoint must include it.
  void note_replaced_world() { has_new_replaced_world_ = true; }
  void note_checkpoint() { *this = {}; }

  /// Never, while the last checkpoint is up to date.
  Time due() const { return due_; }
  bool accepts_entries() const { return accepts_entries_ && journaled_work_ <= max_journaled_work; }
  bool has_new_replaced_world() const { return has_new_replaced_world_; }

 private:
  Time due_ = Time::max();
  Duration journaled_work_{};
  bool accepts_entries_ = true;
  bool has_new_replaced_world_ = false;
};

}  // namespace boids::session
