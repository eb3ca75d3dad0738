#include "common/core/require.hpp"

#include <cstdio>
#include <cstdlib>

namespace boids {

void abort_for_bug(const char* broken_promise) {
  std::fprintf(stderr, "internal error: expected that %s\n", broken_promise);
  std::abort();
}

}  // namespace boids
