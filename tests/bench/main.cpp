// The sections of scripts/bench that link the programs' parts: all, or those that are named.
#include <cstdio>

#include <fmt/format.h>

#include "tests/bench/cases.hpp"

int main(int argc, char** argv) try {
  using namespace boids::bench;
  const std::vector<std::pair<std::string, void (*)()>> sections{
      {"kernel", measure_kernel},         {"behaviours", measure_behaviours},
      {"dense", measure_dense_flocks},    {"scale", measure_scale},
      {"crowds", measure_crowds},         {"depth", measure_depth},
      {"depth-live", measure_depth_live}, {"formulas", measure_formulas},
      {"codec", measure_codec},           {"slow-link", measure_slow_link},
      {"heavy", measure_heavy_world},     {"recording", measure_recording},
      {"cluster", measure_cluster},       {"web", measure_web_page},
      {"laboratory", measure_laboratory}, {"neighbours", measure_neighbours},
      {"disruption", measure_disruption}, {"zones", measure_zones},
      {"games", measure_games},           {"files", measure_files},
#ifdef BOIDS_VIEWER
      {"viewer", measure_viewer},         {"perspective", measure_perspective},
#endif
  };
  const std::vector<std::string> wanted(argv + 1, argv + argc);
  for (const std::string& name : wanted) {
    if (std::ranges::count(sections, name, [](const auto& each) { return each.first; }) != 0)
      continue;
    fmt::print(stderr, "there is no section '{}'; there are:\n", name);
    for (const auto& [known, measure] : sections) fmt::print(stderr, "  {}\n", known);
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (const auto& [name, measure] : sections) {
    if (wanted.empty() || std::ranges::count(wanted, name) != 0) measure();
  }
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
