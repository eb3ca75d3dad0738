#pragma once

#include <optional>

#include "common/recording/entry_reader.hpp"

// A video, an export and the flags that cut them go by ticks: 60 are a second, however fast the
// world ran while it was recorded.

namespace boids::recording {

/// Gives each snapshot of a recording its time in the film. It must see them all, in order.
class FilmClock {
 public:
  /// Animals' tracks have no ticks, and keep their own times.
  explicit FilmClock(const v1::RecordingStart& start) : has_ticks_(!start.parameters().empty()) {}

  Duration time_of(const v1::RecordingEntry& entry);
  /// Whether the world was replaced before the last snapshot, or jumped too far to be followed.
  bool has_jumped() const { return has_jumped_; }

 private:
  struct Seen {
    std::uint64_t epoch;
    std::uint64_t tick;
    Duration time;
  };

  bool has_ticks_;
  bool has_jumped_ = false;
  std::optional<Seen> last_;
  std::uint64_t ticks_ = 0;
};

/// What --start and --seconds ask for.
struct Excerpt {
  std::optional<double> start;
  std::optional<double> seconds;
};

/// A part of a film.
struct Span {
  Duration start{};
  Duration end = Duration::max();  ///< The first time that is left out.
  Duration film_length{};          ///< Of all of it, up to its last snapshot.

  Duration length() const { return std::min(end, film_length) - start; }
  /// Whether more was asked for than there is.
  bool is_cut_short() const {
    return end != Duration::max() && end > film_length + snapshot_interval;
  }
};

/// It reads the whole file. An error if the start is past the end.
Result<Span> span_of(const Excerpt& excerpt, EntryReader& reader);

}  // namespace boids::recording
