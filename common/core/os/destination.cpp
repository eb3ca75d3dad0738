#include <cerrno>
#include <filesystem>
#include <limits>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids {
namespace {

namespace fs = std::filesystem;

Destination descriptor_destination(int descriptor) {
  return {descriptor, "/proc/self/fd/" + std::to_string(descriptor)};
}

std::optional<int> descriptor_at(const fs::path& path) {
  const auto number = parse_unsigned(path.filename().string());
  if (!number || *number > std::numeric_limits<int>::max()) return std::nullopt;
  std::error_code ignored;
  for (const char* const folder : {"/proc/self/fd", "/proc/thread-self/fd"}) {
    if (fs::equivalent(path.parent_path(), folder, ignored)) return static_cast<int>(*number);
  }
  return std::nullopt;
}

/// A link there, such as /proc/1/fd/1, stands for an open file rather than for a path.
bool is_in_proc(const std::string& path) { return path.starts_with("/proc/"); }

}  // namespace

Result<Destination> Destination::of(const std::string& name) {
  if (name == standard_stream) return descriptor_destination(STDOUT_FILENO);
  // The kernel goes first, since it refuses a loop of links, and a stranger's link in /tmp.
  std::error_code error;
  if (!fs::status_known(fs::status(name, error))) return file_error("write", name, error.value());
  fs::path path = fs::absolute(name, error);
  while (!error) {
    if (const auto descriptor = descriptor_at(path)) {
      // One that closes at an exec was not inherited: the program has opened it for itself.
      if (fcntl(*descriptor, F_GETFD) != 0) return file_error("write", name, EBADF);
      return descriptor_destination(*descriptor);
    }
    path = fs::canonical(path.parent_path(), error) / path.filename();
    if (error) break;
    if (std::error_code missing; !fs::is_symlink(path, missing) || is_in_proc(path))
      return Destination{std::nullopt, path};
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return file_error("write", name, error.value());
}

bool Destination::is_stdout() const {
  return is_in_proc(path) && clashes_with(descriptor_destination(STDOUT_FILENO));
}

bool Destination::clashes_with(const Destination& other) const {
  if (path == other.path) return true;
  struct stat one{};
  struct stat two{};
  // Streams share a terminal, or /dev/null, without harm.
  return (descriptor || other.descriptor) && stat(path.c_str(), &one) == 0 &&
         stat(other.path.c_str(), &two) == 0 && one.st_dev == two.st_dev &&
         one.st_ino == two.st_ino && !S_ISCHR(one.st_mode);
}

}  // namespace boids
