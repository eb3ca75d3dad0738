#include "client/recording/recorder.hpp"

#include <filesystem>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include "client/recording/format.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"

namespace boids::recording {

Result<std::unique_ptr<Recorder>> Recorder::start(const std::string& path, bool overwrite,
                                                  const sdk::Replica& replica) {
  auto file = TRY(OutputFile::open(path, {"a recording", ".boids"}));
  if (file->is_terminal()) return Error{"a recording is not text; send it to a file or a pipe"};
  const Destination& there = file->destination();
  if (std::error_code no_file; !overwrite && !there.descriptor &&
                               std::filesystem::file_size(there.path, no_file) > 0 && !no_file)
    return Error{printable(path) + " exists; choose another name, or give --overwrite"};
  auto recorder = std::make_unique<Recorder>(std::move(file));
  v1::RecordingEntry entry;
  v1::RecordingStart& start = *entry.mutable_start();
  start.set_session(replica.session);
  start.set_started(seconds_since_1970());
  start.set_version(version());
  start.mutable_parameters()->Add(replica.parameters.begin(), replica.parameters.end());
  recorder->write(std::move(entry));
  if (recorder->failure_) return *recorder->failure_;
  return recorder;
}

Recorder::Recorder(std::unique_ptr<OutputFile> file) : file_(std::move(file)) {
  for (std::random_device random; mark_.size() < mark_bytes;) mark_ += static_cast<char>(random());
  write(preamble(mark_));
}

Recorder::~Recorder() { std::ignore = finish(Clock::now()); }

void Recorder::add_welcome() {
  offset_.reset();
  next_section_ = {};
}

void Recorder::add(const v1::Event& event) {
  if (!began_) return;  // The first section's state will hold its effect.
  v1::RecordingEntry entry;
  *entry.mutable_event() = event;
  write(std::move(entry));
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
  set_time(snapshot, now);
  v1::RecordingEntry entry;
  *entry.mutable_snapshot() = snapshot;
  if (time_ >= next_section_) {
    next_section_ = time_ + section_length;
    write(section_start(mark_));
    v1::RecordingEntry state;
    *state.mutable_state() = replica.state();
    write(std::move(state));
    decoder.make_keyframe(*entry.mutable_snapshot());
  }
  write(std::move(entry));
  if (snapshots_ == 0 && !finished_) keep_failure(file_->publish());
  if (!failure_) ++snapshots_;
}

Result<> Recorder::finish(Time now) {
  if (!finished_) {
    time_ = std::max(time_, now - began_.value_or(now));
    v1::RecordingEntry entry;
    entry.mutable_end();
    write(std::move(entry));
    if (snapshots_ > 0) keep_failure(file_->commit());
    finished_ = true;
  }
  if (failure_) return *failure_;
  if (snapshots_ == 0) return Error{"stopped before the first snapshot, so no file was written"};
  return Done{};
}

void Recorder::write(v1::RecordingEntry entry) {
  entry.set_time_us(static_cast<std::uint64_t>(time_ / std::chrono::microseconds(1)));
  write(record_of(entry.SerializeAsString()));
}

void Recorder::write(const std::string& raw) {
  if (failure_ || finished_) return;
  file_->write(raw);
  keep_failure(file_->flush());
  bytes_ += raw.size();
}

void Recorder::keep_failure(const Result<>& written) {
  if (!written && !failure_) failure_ = written.error();
}

}  // namespace boids::recording
