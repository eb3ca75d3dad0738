#pragma once

#include <functional>

#include "client/recording/summary.hpp"
#include "common/core/os/files.hpp"

// A recording in other programs' formats. docs/recordings.md specifies them.

namespace boids::recording {

/// The snapshots that an export takes. It can go through them several times.
class Selection {
 public:
  /// It keeps one snapshot in `every`.
  Selection(SceneReader& scenes, Span span, std::uint64_t every)
      : scenes_(&scenes), span_(span), every_(every) {}

  /// Returns what the span holds, with those that it passed over. A paused world sends one tick
  /// again after each edit, and the last of those stands for it.
  Summary for_each(const std::function<void(const RecordedScene&)>& visit) const;
  EntryReader& reader() const { return scenes_->reader(); }

 private:
  SceneReader* scenes_;
  Span span_;
  std::uint64_t every_;
};

struct Exported {
  Summary summary;
  std::uint64_t snapshots = 0;
  std::uint64_t boids = 0;  ///< In all of those together.
};

/// A row for each boid and snapshot.
Exported write_csv(const Selection& selection, OutputFile& file);
/// One animated point instancer, in the text form of Universal Scene Description.
Exported write_usd(const Selection& selection, OutputFile& file);

}  // namespace boids::recording
