#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "common/core/result.hpp"

namespace boids {

/// Tells a file from a built-in name by its spelling, so that a stray file cannot hide a name.
inline bool looks_like_a_path(std::string_view text) {
  return text.find_first_of("./") != std::string_view::npos;
}

/// "cannot read a.csv: No such file or directory".
Error file_error(const std::string& verb, const std::string& path, int error_number);

/// A whole file, or an error that names it and the cause.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Where this user's programs keep what they remember: $XDG_STATE_HOME/boids, or
/// ~/.local/state/boids. Empty if there is no home.
std::string state_directory();

/// Makes it and its parents. A new one is for this user only.
Result<> make_private_directory(const std::string& path);

/// Replaces a file in one step, with one that only this user can read and that is synced to disk.
Result<> write_private_file(const std::string& path, std::string_view content);

/// A file that appears whole or not at all: until commit(), whatever was at the path stays there.
/// Devices and pipes, such as /dev/stdout, are written directly.
class OutputFile {
 public:
  /// Fails early, so that no long run ends at a path that cannot be written.
  static Result<std::unique_ptr<OutputFile>> open(const std::string& path);

  OutputFile(std::FILE* stream, std::string path, std::string draft_path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// A failure is remembered, and reported by commit().
  void write(std::string_view text);
  Result<> commit();

 private:
  std::FILE* stream_;
  std::string path_;
  std::string draft_path_;  ///< Empty when writing directly, and once committed.
  int error_number_ = 0;
};

}  // namespace boids
