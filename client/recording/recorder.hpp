#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"
#include "common/recording/entry_writer.hpp"

namespace boids::recording {

/// Writes what a client receives. Each entry goes to the system at once, so a crash of the program
/// loses none, and nothing is kept in memory. The file appears with its first snapshot.
class Recorder {
 public:
  /// Unless told to overwrite, it refuses a file that holds anything.
  static Result<std::unique_ptr<Recorder>> start(const std::string& path, bool overwrite,
                                                 const sdk::Replica& replica);
  Recorder(std::unique_ptr<OutputFile> file, EntryWriter writer)
      : file_(std::move(file)), writer_(std::move(writer)) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// A new connection has another state, and maybe another clock.
  void add_welcome();
  void add(const v1::Event& event);
  /// With the replica and the decoder as they are after it.
  void add(const v1::Snapshot& snapshot, const sdk::Replica& replica,
           const sdk::SceneDecoder& decoder, Time now);
  /// Nothing can be added afterwards.
  Result<> finish(Time now);

  const OutputFile& file() const { return *file_; }
  const std::string& path() const { return file_->name(); }
  /// After a failure nothing more is written, and the file plays up to there.
  const std::optional<Error>& failure() const { return failure_; }
  Duration length() const { return time_; }
  std::uint64_t snapshots() const { return snapshots_; }
  std::uint64_t bytes() const { return writer_.bytes(); }

 private:
  void set_time(const v1::Snapshot& snapshot, Time now);
  bool is_open() const { return !finished_ && !failure_; }
  void keep_failure(const Result<>& written);

  std::unique_ptr<OutputFile> file_;
  EntryWriter writer_;
  bool finished_ = false;
  std::optional<Error> failure_;
  std::optional<Time> began_;
  /// The server's clock minus the recording's.
  std::optional<Duration> offset_;
  Duration time_{};
  std::uint64_t snapshots_ = 0;
};

}  // namespace boids::recording
