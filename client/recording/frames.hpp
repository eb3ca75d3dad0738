#pragma once

#include <deque>
#include <memory>

#include "client/recording/reader.hpp"
#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"

namespace boids::recording {

/// One snapshot, decoded, with the session as it was then.
struct Frame {
  static constexpr std::size_t max_events = 100;

  sdk::Scene scene;  ///< Its time is the recording's.
  std::shared_ptr<const sdk::Replica> replica;
  std::deque<v1::Event> events;  ///< The last of those since the frame before.
  float largest_error = 0;       ///< Of a position, on each axis.
  bool follows_damage = false;
};

/// Turns a recording's entries into frames. Those that damage has cost are left out.
class Frames {
 public:
  explicit Frames(Reader reader) : reader_(std::move(reader)) {}

  const Reader& reader() const { return reader_; }

  /// False at the end. Reuses the frame's memory.
  bool next(Frame& frame);
  /// As Reader's.
  void seek(Duration time);

 private:
  bool decode(const v1::RecordingEntry& entry, Frame& frame);

  Reader reader_;
  sdk::SceneDecoder decoder_;
  sdk::Replica replica_;
  std::shared_ptr<const sdk::Replica> copy_;  ///< Null once the replica has changed.
  Duration time_{};
};

}  // namespace boids::recording
