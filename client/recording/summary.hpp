#pragma once

#include <string>

#include "client/recording/scene_reader.hpp"

namespace boids::recording {

/// What the scenes of a recording hold.
struct Summary {
  std::uint64_t snapshots = 0;
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = 0;
  std::uint64_t last_epoch = 0;
  std::uint64_t epochs = 0;
  std::size_t fewest_boids = 0;
  std::size_t most_boids = 0;
  float largest_error = 0;
  /// Snapshots that lack boids: those outside a window, or those that a sample left out.
  std::uint64_t windowed = 0;
  std::uint64_t sampled = 0;

  void add(const RecordedScene& recorded);

  std::string precision_text() const;
  std::string boids_text() const;
};

/// What is wrong with a file that has been read to its end. Empty if nothing is.
std::string faults_text(const EntryReader& reader);

/// Empty unless the recording ends before the span does.
std::string shortfall_text(const Span& span);

/// "1:05.3".
std::string time_text(Duration time);

}  // namespace boids::recording
