#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "common/core/median.hpp"
#include "server/sim/world/world.hpp"
#include "tests/support/process.hpp"

// Cases take turns, so that a noisy machine slows them alike. Trust the ratios more than the times.

namespace boids::bench {

struct Case {
  std::string name;
  std::size_t boids;
  std::function<void()> tick;
  std::function<void()> prepare{};  ///< Before each tick, and not timed.
  std::vector<double> seconds{};

  double median_seconds() const { return median_of(seconds); }
  double ns_per_boid() const { return median_seconds() * 1e9 / static_cast<double>(boids); }
};

/// `bench` with this many boids, in a world that keeps its density.
sim::Scenario bench_of(std::uint32_t boids);
/// 300 ticks in.
sim::World warmed_up(const sim::Scenario& scenario);

struct Ticking {
  unsigned threads = 1;
  std::int64_t instruction_set = 0;  ///< One of Highway's. 0 is the best that the processor has.
  bool rewinds = false;              ///< Every tick starts from the same world.
};

Case engine_case(const std::string& name, const sim::World& start, Ticking ticking = {});
void run_in_turns(std::vector<Case>& cases, int turns = 9, int ticks_a_turn = 7);

/// In bytes; 0 once it has ended.
double peak_memory_of(const test::Process& process);
/// Runs the command to its end, and gives its peak in bytes.
double peak_memory_of_run(const test::Words& command);
double processor_seconds_of(const test::Process& process);

void print_figure(const std::string& name, double value);

// The sections of docs/performance.md.
void measure_kernel();
void measure_behaviours();
void measure_dense_flocks();
void measure_scale();
void measure_crowds();
void measure_depth();
void measure_depth_live();
void measure_formulas();
void measure_zones();
void measure_games();
void measure_codec();
void measure_slow_link();
void measure_heavy_world();
void measure_recording();
void measure_files();
void measure_cluster();
void measure_web_page();
void measure_laboratory();
void measure_neighbours();
void measure_disruption();
void measure_viewer();
void measure_perspective();

}  // namespace boids::bench
