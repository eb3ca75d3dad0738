#pragma once

#include <string>

#include "boids/v1/recording.pb.h"
#include "common/core/clock.hpp"
#include "common/core/os/files.hpp"

namespace boids::recording {

inline constexpr FileFormat file_format{"a recording", ".boids"};

/// Writes the entries of a recording to a file, which must outlive it. The file remembers a
/// failure.
class EntryWriter {
 public:
  /// Writes the preamble and the start, with the present date and this release's version.
  static Result<EntryWriter> start(OutputFile& file, v1::RecordingStart start);

  /// Whether a snapshot at this time should begin a section, and so be a keyframe.
  bool is_section_due(Duration time) const { return time >= next_section_; }
  /// Makes the next section due at once.
  void end_section() { next_section_ = {}; }
  void begin_section(Duration time, v1::Update state);
  void write(Duration time, v1::RecordingEntry entry);
  void write_end(Duration time);

  std::uint64_t bytes() const { return bytes_; }

 private:
  explicit EntryWriter(OutputFile& file) : file_(&file) {}
  void write(const std::string& raw);

  OutputFile* file_;
  std::string mark_;
  Duration next_section_{};
  std::uint64_t bytes_ = 0;
};

}  // namespace boids::recording
