#pragma once

#include <cstdint>

#include "common/core/clock.hpp"

namespace boids::cli {

/// A progress bar on stderr, if that is a terminal. It wipes itself when destroyed.
class Progress {
 public:
  /// `step` is what is counted, such as "tick".
  Progress(std::uint64_t total, const char* step, bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t done);

 private:
  std::uint64_t total_;
  const char* step_;
  bool shown_;
  Time started_ = Clock::now();
  Time last_shown_{};
};

}  // namespace boids::cli
