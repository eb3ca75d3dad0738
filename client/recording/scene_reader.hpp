#pragma once

#include <deque>
#include <memory>

#include "client/recording/film.hpp"
#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"
#include "common/recording/format.hpp"

namespace boids::recording {

/// One snapshot, decoded, with the session as it was then.
struct RecordedScene {
  static constexpr std::size_t max_events = 100;

  sdk::Scene scene;  ///< Its time is by the reader's timing.
  Duration recorded_at{};
  std::shared_ptr<const sdk::Replica> replica;
  std::deque<v1::Event> events;  ///< The latest of those since the scene before.
  float largest_error = 0;       ///< Of a position, on each axis.
  bool follows_damage = false;
  bool follows_jump = false;  ///< Only in a film: no motion leads to it from the scene before.

  /// As 0xRRGGBB.
  std::uint32_t colour_of(const sdk::Body& boid) const;
};

/// Where a scene's time comes from. A film can be read only from its start.
enum class Timing : std::uint8_t { as_recorded, film };

/// Decodes a recording's entries into scenes. It skips those that damage has made unreadable.
class SceneReader {
 public:
  explicit SceneReader(EntryReader reader, Timing timing = Timing::as_recorded)
      : reader_(std::move(reader)), timing_(timing) {}

  Timing timing() const { return timing_; }
  const EntryReader& reader() const { return reader_; }
  EntryReader& reader() { return reader_; }

  /// False at the end. Reuses the memory of `recorded`.
  bool next(RecordedScene& recorded);
  /// Goes to the last section that starts by then, or else to the first.
  void seek(Duration time);

 private:
  bool decode(const v1::RecordingEntry& entry, RecordedScene& recorded);

  EntryReader reader_;
  Timing timing_;
  FilmClock film_clock_{reader_.start()};
  sdk::SceneDecoder decoder_{max_boids};
  sdk::Replica replica_;
  std::shared_ptr<const sdk::Replica> copy_;  ///< Null once the replica has changed.
  Duration time_{};
};

}  // namespace boids::recording
