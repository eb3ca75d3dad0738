#pragma once

namespace boids {

[[noreturn]] void abort_for_bug(const char* broken_promise);

/// Asserts in every build type. For bugs only: bad input returns an Error.
inline void require(bool holds, const char* promise) {
  if (!holds) abort_for_bug(promise);
}

}  // namespace boids
