#pragma once

#include <cstddef>
#include <optional>
#include <string>

// What the standard library cannot ask of the operating system, apart from the network.

namespace boids {

/// Empty if it is not set.
std::string environment(const char* name);

/// Empty if it is not known.
std::string login_name();

std::uint64_t process_id();
/// Whether a process runs that this user may signal.
bool is_own_process(std::uint64_t id);

/// How many threads can work at once: the cores that the process may run on, or its CPU quota,
/// rounded up, if that is less. It is worked out once.
unsigned usable_cores();
/// In cores: the tightest quota of the process's cgroup and its ancestors, in cgroup v1 or v2.
/// /proc and /sys are looked for under `root`.
std::optional<double> cpu_quota(const std::string& root = "");

/// In bytes: the machine's memory, or less if the process or one of its cgroups is limited. It is
/// read once.
std::uint64_t usable_memory();
/// The limit on open files is raised as far as it goes, and returned.
std::size_t raise_file_limit();
std::optional<std::size_t> resident_bytes();

/// For a server: a write to a closed pipe, or past a limit on file size, fails instead of ending
/// the process, and large blocks of memory go back to the system when they are freed.
void prepare_to_run_long();

/// Seconds since 1970 in local time, by a format of strftime.
std::string local_time_text(std::uint64_t seconds, const char* format = "%F %R");
std::uint64_t seconds_since_1970();

/// While it lives, what any thread writes to stderr goes nowhere.
class SilencedStderr {
 public:
  SilencedStderr();
  SilencedStderr(const SilencedStderr&) = delete;
  SilencedStderr& operator=(const SilencedStderr&) = delete;
  ~SilencedStderr();

 private:
  int saved_;
};

}  // namespace boids
