// Syncing, reserving and locking, which the standard library cannot ask of a file system.
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids {

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

bool is_unreadable(const std::string& path) {
  return access(path.c_str(), R_OK) != 0 && errno == EACCES;
}

Result<> sync_to_disk(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file < 0 || fsync(file) != 0) return file_error("write", path, errno);
  return Done{};
}

void reserve_disk_space(const std::string& path, std::size_t bytes) {
  constexpr off_t step = 65536;
  const Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (file < 0) return;
  off_t size = lseek(file, 0, SEEK_END);
  while (std::cmp_less(size, bytes) && posix_fallocate(file, size, step) == 0) size += step;
}

Result<Descriptor> lock_directory(const std::string& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) == 0) return folder;
  if (errno == EWOULDBLOCK) return Error::unavailable("another process is using it");
  return Error{std::generic_category().message(errno)};
}

Result<std::unique_ptr<AppendFile>> AppendFile::open(const std::string& path) {
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (file < 0) return file_error("write", path, errno);
  // Some clusters' file systems have no locks. Any other failure is therefore ignored.
  if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return Error::unavailable("another process is writing " + printable(path));
  return std::make_unique<AppendFile>(std::move(file), path);
}

Result<> AppendFile::append(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written < 0) return file_error("write", path_, errno);
    text.remove_prefix(static_cast<std::size_t>(written));
  }
  return Done{};
}

Result<> AppendFile::truncate(std::size_t bytes) {
  if (ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0) return Done{};
  return file_error("write", path_, errno);
}

}  // namespace boids
