// The web page, in a real browser. tests/web/bench does the measuring.
#include <fmt/format.h>

#include "common/core/require.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {

void measure_web_page() {
  const test::Finished finished = test::run_node("bench/measure", {});
  fmt::print("\n{}{}", finished.out, finished.err);
  require(finished.code == 0, "the web page can be measured");
}

}  // namespace boids::bench
