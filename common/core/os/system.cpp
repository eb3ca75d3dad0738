#include "common/core/os/system.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <limits>
#include <sstream>
#include <vector>

#include <fcntl.h>
#include <pwd.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace boids {
namespace {

bool lists(const std::string& list, const std::string& word) {
  return ("," + list + ",").find("," + word + ",") != list.npos;
}

/// The process's cgroup in the v2 hierarchy, or in v1's for a controller. It ends with a slash.
std::string own_cgroup(const std::string& root, bool is_v2, const std::string& controller) {
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (is_v2 ? controllers.empty() : lists(controllers, controller))
      return path == "/" ? path : path + "/";
  }
  return "";
}

/// The folders of the process's cgroups and of their ancestors, as far up as they are mounted.
std::vector<std::string> cgroup_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // ID PARENT DEVICE TOP MOUNT_POINT ... - TYPE SOURCE OPTIONS. In a container, the top of a
    // mount is often the container's own cgroup.
    std::istringstream fields(line);
    std::string skipped;
    std::string top;
    std::string mount_point;
    std::string type;
    std::string options;
    fields >> skipped >> skipped >> skipped >> top >> mount_point;
    while (skipped != "-" && fields) fields >> skipped;
    fields >> type >> skipped >> options;
    if (type != "cgroup2" && !(type == "cgroup" && lists(options, controller))) continue;
    if (top != "/") top += '/';
    const std::string own = own_cgroup(root, type == "cgroup2", controller);
    if (!own.starts_with(top)) continue;
    const std::string folder = root + mount_point + "/" + own.substr(top.size());
    for (std::size_t end = root.size() + mount_point.size(); end != folder.npos;
         end = folder.find('/', end + 1))
      folders.push_back(folder.substr(0, end));
  }
  return folders;
}

std::uint64_t read_memory_limit() {
  auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  for (const std::string& folder : cgroup_folders("", "memory")) {
    for (const char* const file : {"/memory.max", "/memory.limit_in_bytes"}) {
      if (std::uint64_t bytes = 0; std::ifstream(folder + file) >> bytes)
        least = std::min(least, bytes);
    }
  }
  return least;
}

}  // namespace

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

unsigned usable_cores() {
  static const unsigned cores = [] {
    std::array<cpu_set_t, 16> allowed{};  // One set holds only 1,024 cores.
    sched_getaffinity(0, sizeof allowed, allowed.data());
    const double count = std::max(CPU_COUNT_S(sizeof allowed, allowed.data()), 1);
    return static_cast<unsigned>(std::min(count, std::ceil(cpu_quota().value_or(count))));
  }();
  return cores;
}

std::optional<double> cpu_quota(const std::string& root) {
  std::optional<double> tightest;
  for (const std::string& folder : cgroup_folders(root, "cpu")) {
    // With no quota, v2 says "max" and v1 says -1. A file that is not there changes nothing.
    double quota = 0;
    double period = 0;
    std::ifstream(folder + "/cpu.max") >> quota >> period;
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) tightest = std::min(quota / period, tightest.value_or(HUGE_VAL));
  }
  return tightest;
}

std::uint64_t usable_memory() {
  static const std::uint64_t bytes = read_memory_limit();
  return bytes;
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
  mallopt(M_TRIM_THRESHOLD, 6 << 20);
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

}  // namespace boids
