#include "client/recording/film.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "common/core/text.hpp"

namespace boids::recording {

Duration FilmClock::time_of(const v1::RecordingEntry& entry) {
  const Seen now{entry.snapshot().epoch(), entry.snapshot().tick(), recording::time_of(entry)};
  if (!has_ticks_) return now.time;
  constexpr std::uint64_t most_followed_ticks = 2 * std::uint64_t{ticks_per_second};
  const Seen before = std::exchange(last_, now).value_or(now);
  has_jumped_ = now.epoch != before.epoch || now.tick - before.tick >= most_followed_ticks;
  // A jump takes as long as one snapshot usually does.
  const double seconds = to_seconds(std::min(now.time - before.time, snapshot_interval));
  ticks_ += has_jumped_
                ? static_cast<std::uint64_t>(std::max(std::round(seconds * ticks_per_second), 1.0))
                : now.tick - before.tick;
  return time_of_ticks(static_cast<double>(ticks_));
}

Result<Span> span_of(const Excerpt& excerpt, EntryReader& reader) {
  const double start = excerpt.start.value_or(0);
  Span span{time_of_ticks(start * ticks_per_second)};
  if (excerpt.seconds) span.end = time_of_ticks((start + *excerpt.seconds) * ticks_per_second);
  FilmClock clock(reader.start());
  for (std::uint64_t position = 0; const auto entry = reader.next_from(position);) {
    if (entry->has_snapshot()) span.film_length = std::max(span.film_length, clock.time_of(*entry));
  }
  if (start == 0 || span.start < span.film_length) return span;
  return Error{fmt::format("--start {} is past the end: the recording lasts {:.2f} seconds",
                           number_text(start), to_seconds(span.film_length))};
}

}  // namespace boids::recording
