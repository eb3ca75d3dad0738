#pragma once

#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "boids/v1/recording.pb.h"
#include "common/core/clock.hpp"
#include "common/core/result.hpp"

namespace boids::recording {

inline Duration time_of(const v1::RecordingEntry& entry) {
  return std::chrono::microseconds(entry.time_us());
}

/// The entries of a recording, one at a time.
class EntryReader {
 public:
  /// A pipe is read to its end first.
  static Result<EntryReader> open(const std::string& path);
  /// `name` is for errors.
  static Result<EntryReader> open(std::unique_ptr<std::istream> stream, const std::string& name);

  const v1::RecordingStart& start() const { return start_; }
  std::uint64_t bytes() const { return size_; }
  Duration length() const { return length_; }
  /// Whether it lacks its end: after a crash, or while it is being written.
  bool is_cut() const { return is_cut_; }

  /// None at the end. After damage it goes on at the next section.
  std::optional<v1::RecordingEntry> next();
  /// Reads from a position that the caller keeps, and that starts at 0. It does not disturb next().
  std::optional<v1::RecordingEntry> next_from(std::uint64_t& position);
  /// For damage that only the caller can see.
  void skip_to_next_section();
  /// How many damaged parts it has skipped since the last seek.
  std::size_t skips() const { return skips_; }

  /// Goes to the last section that starts by then, or else to the first.
  void seek(Duration time);

 private:
  struct Section {
    std::uint64_t offset;
    Duration time;
  };

  /// It gives fewer than `count` at the end of the file.
  std::string bytes_at(std::uint64_t offset, std::size_t count);
  /// Moves `offset` past the record, unless that is damaged.
  std::optional<v1::RecordingEntry> entry_at(std::uint64_t& offset);
  /// The first undamaged section that starts in this range.
  std::optional<Section> find_section(std::uint64_t from, std::uint64_t to);

  std::unique_ptr<std::istream> stream_;
  std::uint64_t size_ = 0;
  std::string section_start_;
  v1::RecordingStart start_;
  Duration length_{};
  bool is_cut_ = true;
  std::uint64_t first_section_ = 0;
  std::uint64_t position_ = 0;
  std::size_t skips_ = 0;
};

}  // namespace boids::recording
