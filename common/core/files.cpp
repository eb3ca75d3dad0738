#include "common/core/files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "common/core/system.hpp"
#include "common/core/text.hpp"

namespace boids {

namespace fs = std::filesystem;

Error file_error(const std::string& verb, const std::string& path, int error_number) {
  return {"cannot " + verb + " " + printable(path) + ": " +
          std::generic_category().message(error_number)};
}

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  std::FILE* const stream = std::fopen(path.c_str(), "rb");
  if (stream == nullptr) return file_error("read", path, errno);
  std::string content;
  std::array<char, 65536> chunk{};
  while (content.size() <= max_bytes && std::feof(stream) == 0 && std::ferror(stream) == 0) {
    content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stream));
  }
  const int error_number = std::ferror(stream) != 0 ? errno : 0;
  std::fclose(stream);
  if (error_number != 0) return file_error("read", path, error_number);
  if (content.size() > max_bytes) {
    return Error::over_limit(printable(path) + " is larger than the limit of " +
                             counted(max_bytes, "byte"));
  }
  return content;
}

std::string state_directory() {
  const std::string state = environment("XDG_STATE_HOME");
  if (state.starts_with('/')) return state + "/boids";
  const std::string home = environment("HOME");
  return home.starts_with('/') ? home + "/.local/state/boids" : "";
}

Result<> make_private_directory(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  if (error) return file_error("create the directory", path, error.value());
  return Done{};
}

Result<> write_private_file(const std::string& path, std::string_view content) {
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());  // Its mode is 0600.
  if (file < 0) return file_error("write", path, errno);
  errno = ENOSPC;  // A short write sets none.
  const bool written =
      std::cmp_equal(::write(file, content.data(), content.size()), content.size()) &&
      fsync(file) == 0 && std::rename(draft.c_str(), path.c_str()) == 0;
  const int error_number = errno;
  close(file);
  if (written) return Done{};
  std::remove(draft.c_str());
  return file_error("write", path, error_number);
}

Result<std::unique_ptr<OutputFile>> OutputFile::open(const std::string& path) {
  std::error_code ignored;
  // Renaming over a link or a device would replace it instead of writing to it.
  const fs::file_status existing = fs::symlink_status(path, ignored);
  const bool direct = path.empty() || (fs::exists(existing) && !fs::is_regular_file(existing));
  const std::string draft = direct ? "" : path + ".part" + std::to_string(std::random_device{}());
  std::FILE* const stream =
      std::fopen(direct ? path.c_str() : draft.c_str(), direct ? "wb" : "wbx");
  if (stream == nullptr) return file_error("write", path, errno);
  if (fs::is_regular_file(existing)) fs::permissions(draft, existing.permissions(), ignored);
  return std::make_unique<OutputFile>(stream, path, draft);
}

OutputFile::OutputFile(std::FILE* stream, std::string path, std::string draft_path)
    : stream_(stream), path_(std::move(path)), draft_path_(std::move(draft_path)) {}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_path_.empty()) std::remove(draft_path_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (error_number_ == 0 && std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) {
    error_number_ = errno;
  }
}

Result<> OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0 && error_number_ == 0)
    error_number_ = errno;
  if (error_number_ == 0 && !draft_path_.empty() &&
      std::rename(draft_path_.c_str(), path_.c_str()) != 0) {
    error_number_ = errno;
  }
  if (error_number_ != 0) return file_error("write", path_, error_number_);
  draft_path_.clear();
  return Done{};
}

}  // namespace boids
