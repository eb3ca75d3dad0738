#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "common/core/os/destination.hpp"
#include "common/core/result.hpp"

namespace boids {

/// In place of a file's name, this is standard input or output.
inline constexpr std::string_view standard_stream = "-";

/// What to call a file that is read: its path, or "stdin".
inline std::string input_name(const std::string& path) {
  return path == standard_stream ? "stdin" : path;
}

/// Tells a file from a built-in name by its spelling, so that a stray file cannot hide a name.
inline bool looks_like_a_path(std::string_view text) {
  return text == standard_stream || text.find_first_of("./") != std::string_view::npos;
}

/// "cannot read a.csv: No such file or directory".
Error file_error(const std::string& verb, const std::string& path, int error_number);

/// A whole file, or an error that names it and the cause. Standard input can be read once.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Where this user's programs keep what they remember: $XDG_STATE_HOME/boids, or
/// ~/.local/state/boids. Empty if there is no home.
std::string state_directory();

/// Makes it and its parents. A new one is for this user only.
Result<> make_private_directory(const std::string& path);

/// Replaces a file in one step, with one that only this user can read and that is synced to disk.
/// If root writes it in another user's folder, it is that user's.
Result<> write_private_file(const std::string& path, std::string_view content);

/// An empty file in the temporary folder, for this user only. It is removed with this object.
class TemporaryFile {
 public:
  static Result<std::unique_ptr<TemporaryFile>> create(const std::string& extension);

  explicit TemporaryFile(std::string path) : path_(std::move(path)) {}
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::remove(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// A file that appears whole or not at all: until commit(), whatever was at the path stays there.
/// A symbolic link stays, and its target is replaced. Devices, pipes and open descriptors, such as
/// "-" and /dev/stdout, are written directly, and never emptied.
class OutputFile {
 public:
  /// Fails early, so that no long run ends at a path that cannot be written.
  static Result<std::unique_ptr<OutputFile>> open(const std::string& path);

  OutputFile(std::FILE* stream, std::string name, Destination destination, std::string draft_path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// For messages: the path as it was given, or "standard output".
  const std::string& name() const { return name_; }
  const Destination& destination() const { return destination_; }
  bool is_terminal() const { return is_terminal_; }
  /// Where another program may write the content, until commit(). Empty if it is written directly.
  const std::string& draft_path() const { return draft_path_; }

  /// A failure is remembered, and reported by each of the calls below.
  void write(std::string_view text);
  bool has_failed() const { return error_number_ != 0; }
  /// Hands what has been written to the system.
  Result<> flush();
  /// Makes the file appear as it is so far, for one that is of use while it grows.
  Result<> publish();
  /// Publishes and closes it.
  Result<> commit();

 private:
  Result<> outcome() const;

  std::FILE* stream_;
  std::string name_;
  Destination destination_;
  std::string draft_path_;  ///< Empty when writing directly, and once published.
  bool is_terminal_;
  int error_number_ = 0;
};

}  // namespace boids
