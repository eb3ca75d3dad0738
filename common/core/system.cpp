#include "common/core/system.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <limits>
#include <system_error>

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace boids {

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string login_name() {
  if (const char* const user = std::getenv("USER")) return user;
  const passwd* const account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : "";
}

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

bool is_own_process(std::uint64_t id) {
  return id <= std::numeric_limits<pid_t>::max() && kill(static_cast<pid_t>(id), 0) == 0;
}

std::size_t raise_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{std::min<rlim_t>(limit.rlim_max, 1U << 20U), limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

std::optional<std::size_t> resident_bytes() {
  std::size_t all_pages = 0;
  std::size_t resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> all_pages >> resident_pages)) return std::nullopt;
  return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

void prepare_to_run_long() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // Each thread's heap would otherwise keep the largest copies of a world that it has ever held.
  mallopt(M_MMAP_THRESHOLD, 3 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

std::string local_time_text(std::uint64_t seconds, const char* format) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  std::array<char, 64> text{};
  if (localtime_r(&time, &parts) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::uint64_t seconds_since_1970() { return static_cast<std::uint64_t>(std::time(nullptr)); }

SilencedStderr::SilencedStderr() : saved_(dup(STDERR_FILENO)) {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

SilencedStderr::~SilencedStderr() {
  dup2(saved_, STDERR_FILENO);
  close(saved_);
}

DirectoryLock::~DirectoryLock() {
  if (file_ >= 0) close(file_);
}

Result<bool> DirectoryLock::take(const std::string& directory) {
  file_ = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file_ >= 0 && flock(file_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return Error{std::generic_category().message(errno)};
}

}  // namespace boids
