#include "common/recording/entry_writer.hpp"

#include <random>
#include <utility>

#include "common/core/os/system.hpp"
#include "common/core/version.hpp"
#include "common/recording/format.hpp"

namespace boids::recording {

Result<EntryWriter> EntryWriter::start(OutputFile& file, v1::RecordingStart start) {
  if (file.is_terminal()) return Error{"a recording is not text; send it to a file or a pipe"};
  EntryWriter writer(file);
  for (std::random_device random; writer.mark_.size() < mark_bytes;)
    writer.mark_ += static_cast<char>(random());
  writer.write(preamble(writer.mark_));
  start.set_started(seconds_since_1970());
  start.set_version(version());
  v1::RecordingEntry entry;
  *entry.mutable_start() = std::move(start);
  writer.write({}, std::move(entry));
  return writer;
}

void EntryWriter::begin_section(Duration time, v1::Update state) {
  next_section_ = time + section_length;
  write(section_start(mark_));
  v1::RecordingEntry entry;
  *entry.mutable_state() = std::move(state);
  write(time, std::move(entry));
}

void EntryWriter::write(Duration time, v1::RecordingEntry entry) {
  entry.set_time_us(static_cast<std::uint64_t>(time / std::chrono::microseconds(1)));
  write(record_of(entry.SerializeAsString()));
}

void EntryWriter::write_end(Duration time) {
  v1::RecordingEntry entry;
  entry.mutable_end();
  write(time, std::move(entry));
}

void EntryWriter::write(const std::string& raw) {
  file_->write(raw);
  bytes_ += raw.size();
}

}  // namespace boids::recording
