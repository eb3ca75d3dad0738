#include "common/cli/progress.hpp"

#include <cstdio>
#include <string>

#include <fmt/format.h>
#include <unistd.h>

namespace boids::cli {

Progress::Progress(std::uint64_t total, const char* step, bool wanted)
    : total_(total), step_(step), shown_(wanted && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(std::uint64_t done) {
  if (!shown_) return;
  const Time now = Clock::now();
  if (now < last_shown_ + std::chrono::milliseconds(100)) return;
  last_shown_ = now;
  const double seconds_left =
      to_seconds(now - started_) * static_cast<double>(total_ - done) / static_cast<double>(done);
  fmt::print(stderr, "\r[{:<30}] {:>3}%  {} {}, {:.0f} s left\x1b[K",
             std::string(30 * done / total_, '#'), 100 * done / total_, step_, done, seconds_left);
}

}  // namespace boids::cli
