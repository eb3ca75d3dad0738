// Any scenario file. What is accepted must read the same when it has been saved.
#include <tuple>

#include "server/scenario/flat_toml.hpp"
#include "server/scenario/scenario_file.hpp"
#include "tests/fuzz/pieces.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace boids;
  std::ignore = scenario::read_flat_toml(test::text_of(data, size), "config.toml");
  const auto read = scenario::parse_scenario(test::text_of(data, size), "a.toml");
  if (!read) return 0;
  const auto again = scenario::parse_scenario(scenario::to_toml(*read), "a.toml");
  require(again && again->settings == read->settings && again->cues == read->cues &&
              again->things.size() == read->things.size(),
          "a saved scenario reads the same");
  return 0;
}
