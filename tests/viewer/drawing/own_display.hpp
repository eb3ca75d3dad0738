#pragma once

#include <cstdlib>

#include "tests/support/screen.hpp"

namespace boids::test {

/// A screen on which this process itself can use OpenGL. It must outlive all that SFML makes.
class OwnDisplay {
 public:
  /// `driver` holds more variables, for Mesa.
  explicit OwnDisplay(Environment driver = {}) : variables_(std::move(driver)) {
    variables_.insert(screen_.environment().begin(), screen_.environment().end());
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment meanwhile.
    for (const auto& [name, value] : variables_) setenv(name.c_str(), value.c_str(), 1);
  }
  OwnDisplay(const OwnDisplay&) = delete;
  OwnDisplay& operator=(const OwnDisplay&) = delete;
  ~OwnDisplay() {
    for (const auto& [name, value] : variables_) unsetenv(name.c_str());
    // NOLINTEND(concurrency-mt-unsafe)
  }

 private:
  Screen screen_;
  Environment variables_;
};

}  // namespace boids::test
