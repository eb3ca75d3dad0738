// Reading and writing large files, beside pandas.
#include <fmt/format.h>

#include "common/core/clock.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {
namespace {

using test::Words;
using test::operator+;

const Words python{"/usr/bin/python3", "-c"};

/// It leaves out the time that Python and pandas take to start.
constexpr const char* read_with_pandas = R"(
import resource, sys, time, pandas
started = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - started, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
)";

struct Job {
  std::string name;
  Words command;
  std::string input{};  ///< If there is one, pandas reads it too.
  std::vector<double> seconds{}, pandas_seconds{};
  double peak = 0, pandas_peak = 0;

  void run(bool has_pandas) {
    const Time started = Clock::now();
    peak = peak_memory_of_run(command);
    seconds.push_back(to_seconds(Clock::now() - started));
    if (input.empty() || !has_pandas) return;
    const std::string figures = test::run(python + Words{read_with_pandas, input}).out;
    pandas_seconds.push_back(std::stod(figures));
    pandas_peak = std::stod(figures.substr(figures.find(' ')));
  }

  void print() const {
    const double ours = median_of(seconds), theirs = median_of(pandas_seconds);
    fmt::print("{:<48}{:>8.3f}{:>9.0f}", name, ours, peak / 1e6);
    if (theirs > 0)
      fmt::print("{:>11.3f}{:>9.0f}{:>15.2f}", theirs, pandas_peak / 1e6, theirs / ours);
    fmt::print("\n");
  }
};

/// The flags for `bench` in a world that has its density with this many boids.
Words world_for(std::uint32_t boids) {
  const float side = bench_of(boids).settings.width;
  return {"--scenario", "bench",
          "--set",      fmt::format("world.width={}", side),
          "--set",      fmt::format("world.height={}", side)};
}

}  // namespace

void measure_files() {
  const test::Sandbox files;
  const std::string flock = files.path("flock.csv"), tracks = files.path("tracks.csv"),
                    recording = files.path("tracks.boids");
  const std::string program = test::program_path("boids-server");
  const Words simulate{program, "simulate", "--threads", "1"};
  const Words million = simulate + world_for(1'000'000);
  const Words flight = simulate + world_for(5000) + Words{"--set", "count=5000", "--ticks", "599"};
  peak_memory_of_run(million + Words{"--set", "count=1000000", "--ticks", "3", "--out", flock});
  const test::Server server(world_for(1'000'000));
  server.json({"pause"});

  std::vector<Job> jobs{
      {"simulate --from, 1,000,000 boids", million + Words{"--from", flock, "--ticks", "0"}, flock},
      {"boidsctl import, the same", server.ctl_command({"import", flock}), flock},
      {"boidsctl export, the same", server.ctl_command({"export", files.path("exported.csv")})},
      {"simulate --trajectories, 3,000,000 rows", flight + Words{"--trajectories", tracks}},
      {"  to /dev/null", flight + Words{"--trajectories", "/dev/null"}},
      {"  its ticks alone", flight},
      {"measure, of those rows", {program, "measure", tracks, "--out", "/dev/null"}, tracks},
      {"boidsctl recording from-csv, the same",
       server.ctl_command({"recording", "from-csv", tracks, recording, "--overwrite"}), tracks},
      {"boidsctl recording csv, the same",
       server.ctl_command({"recording", "csv", recording, files.path("recorded.csv")})}};
  const test::Finished pandas =
      test::run(python + Words{"import pandas; print(pandas.__version__, end='')"});
  // A job's runs follow each other, in turns with pandas. On some virtual machines the first is
  // slow for both, since memory that has lain free must be fetched from the host.
  for (Job& job : jobs) {
    for (int turn = 0; turn < 5; ++turn) job.run(pandas.code == 0);
  }
  fmt::print("\n{:<48}{:>8}{:>9}{:>11}{:>9}{:>15}\n",
             pandas.code == 0 ? "files, beside pandas " + pandas.out : "files, with no pandas here",
             "seconds", "peak MB", "read_csv", "peak MB", "times as fast");
  for (const Job& job : jobs) job.print();
}

}  // namespace boids::bench
