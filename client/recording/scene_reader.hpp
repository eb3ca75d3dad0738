#pragma once

#include <deque>
#include <memory>

#include "client/recording/entry_reader.hpp"
#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"

namespace boids::recording {

/// One snapshot, decoded, with the session as it was then.
struct RecordedScene {
  static constexpr std::size_t max_events = 100;

  sdk::Scene scene;  ///< Its time is the recording's.
  std::shared_ptr<const sdk::Replica> replica;
  std::deque<v1::Event> events;  ///< The latest of those since the scene before.
  float largest_error = 0;       ///< Of a position, on each axis.
  bool follows_damage = false;
};

/// Decodes a recording's entries into scenes. It skips those that damage has made unreadable.
class SceneReader {
 public:
  explicit SceneReader(EntryReader reader) : reader_(std::move(reader)) {}

  const EntryReader& reader() const { return reader_; }
  EntryReader& reader() { return reader_; }

  /// False at the end. Reuses the memory of `recorded`.
  bool next(RecordedScene& recorded);
  /// Goes to the last section that starts by then, or else to the first.
  void seek(Duration time);

 private:
  bool decode(const v1::RecordingEntry& entry, RecordedScene& recorded);

  EntryReader reader_;
  sdk::SceneDecoder decoder_;
  sdk::Replica replica_;
  std::shared_ptr<const sdk::Replica> copy_;  ///< Null once the replica has changed.
  Duration time_{};
};

}  // namespace boids::recording
