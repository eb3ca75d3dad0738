#include "common/core/os/disk.hpp"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/core/os/files.hpp"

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
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error_number = file < 0 || fsync(file) != 0 ? errno : 0;
  if (file >= 0) close(file);
  if (error_number != 0) return file_error("write", path, error_number);
  return Done{};
}

void reserve_disk_space(const std::string& path, std::size_t bytes) {
  constexpr off_t step = 65536;
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  off_t size = lseek(file, 0, SEEK_END);
  while (std::cmp_less(size, bytes) && posix_fallocate(file, size, step) == 0) size += step;
  close(file);
}

}  // namespace boids
