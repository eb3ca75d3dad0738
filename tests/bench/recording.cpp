// The size of a recording, and the memory that writing and reading one take.
#include <fmt/format.h>

#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {

void measure_recording() {
  const test::Server server(test::Words{});
  const test::Sandbox files;
  fmt::print("\n{:<44}{:>10}{:>20}{:>20}\n", "recording the default scenario", "MB a min",
             "peak MB, recording", "peak MB, to CSV");
  for (const auto& [seconds, precision] : {std::pair(3, "0.125"), {12, "0.125"}, {3, "0"}}) {
    const std::string file = files.path("a.boids");
    const double writing =
        peak_memory_of_run(server.ctl_command({"record", file, "--overwrite", "--seconds",
                                               std::to_string(seconds), "--precision", precision}));
    const double reading =
        peak_memory_of_run(server.ctl_command({"recording", "csv", file, "/dev/null"}));
    fmt::print("{:<44}{:>10.1f}{:>20.1f}{:>20.1f}\n",
               fmt::format("{} seconds, precision {}", seconds, precision),
               static_cast<double>(test::content_of(file).size()) * 60 / seconds / 1e6,
               writing / 1e6, reading / 1e6);
  }
}

}  // namespace boids::bench
