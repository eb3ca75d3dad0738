#pragma once

#include <cstdio>
#include <cstdlib>

namespace boids {

[[noreturn, gnu::cold]] inline void abort_for_bug(const char* broken_promise) {
  std::fprintf(stderr, "internal error: expected that %s\n", broken_promise);
  std::abort();
}

/// Asserts in every build type. For bugs only: bad input returns an Error.
inline void require(bool holds, const char* promise) {
  if (!holds) abort_for_bug(promise);
}

}  // namespace boids
