#include "client/recording/recorder.hpp"

#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include "common/core/text.hpp"

namespace boids::recording {

Result<std::unique_ptr<Recorder>> Recorder::start(const std::string& path, bool overwrite,
                                                  const sdk::Replica& replica) {
  auto file = TRY(OutputFile::open(path, file_format));
  const Destination& there = file->destination();
  if (std::error_code no_file; !overwrite && !there.descriptor &&
                               std::filesystem::file_size(there.path, no_file) > 0 && !no_file)
    return Error{printable(path) + " exists; choose another name, or give --overwrite"};
  v1::RecordingStart start;
  start.set_session(replica.session);
  start.mutable_parameters()->Add(replica.parameters.begin(), replica.parameters.end());
  auto writer = TRY(EntryWriter::start(*file, std::move(start)));
  TRY(file->flush());
  return std::make_unique<Recorder>(std::move(file), std::move(writer));
}

Recorder::~Recorder() { std::ignore = finish(Clock::now()); }

void Recorder::add_welcome() {
  offset_.reset();
  writer_.end_section();
}

void Recorder::add(const v1::Event& event) {
  if (!began_ || !is_open()) return;  // The first section's state will hold its effect.
  v1::RecordingEntry entry;
  *entry.mutable_event() = event;
  writer_.write(time_, std::move(entry));
  keep_failure(file_->flush());
}

/// The server's clock spaces snapshots evenly. Ours corrects it where it cannot be right, as for
/// the old snapshot of a world that was paused long ago.
void Recorder::set_time(const v1::Snapshot& snapshot, Time now) {
  if (!began_) began_ = now;
  const Duration ours = now - *began_;
  const Duration theirs = std::chrono::microseconds(snapshot.time_us());
  if (!offset_ || std::chrono::abs(theirs - *offset_ - ours) > std::chrono::seconds(2))
    offset_ = theirs - ours;
  time_ = std::max(time_, theirs - *offset_);
}

void Recorder::add(const v1::Snapshot& snapshot, const sdk::Replica& replica,
                   const sdk::SceneDecoder& decoder, Time now) {
  if (!is_open()) return;
  set_time(snapshot, now);
  v1::RecordingEntry entry;
  *entry.mutable_snapshot() = snapshot;
  if (writer_.is_section_due(time_)) {
    writer_.begin_section(time_, replica.state());
    decoder.make_keyframe(*entry.mutable_snapshot());
  }
  writer_.write(time_, std::move(entry));
  keep_failure(snapshots_ == 0 ? file_->publish() : file_->flush());
  if (!failure_) ++snapshots_;
}

Result<> Recorder::finish(Time now) {
  if (!finished_) {
    time_ = std::max(time_, now - began_.value_or(now));
    if (!failure_) writer_.write_end(time_);
    if (snapshots_ > 0) keep_failure(file_->commit());
    finished_ = true;
  }
  if (failure_) return *failure_;
  if (snapshots_ == 0) return Error{"stopped before the first snapshot, so no file was written"};
  return Done{};
}

void Recorder::keep_failure(const Result<>& written) {
  if (!written && !failure_) failure_ = written.error();
}

}  // namespace boids::recording
