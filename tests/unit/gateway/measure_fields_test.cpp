#include <set>
#include <tuple>

#include <gmock/gmock.h>

#include "common/wire/measures.hpp"
#include "server/sim/measures/measure_table.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(Measures, TheTableAndTheProtocolHaveTheSameOnesWithTheSameTypes) {
  const sim::World world = builtin_world("maze");
  const sim::MeasuredWorld measured{world};
  v1::Measures message;
  std::set<std::tuple<std::string, bool, bool, double>> declared;
  for (const sim::Measure& measure : sim::measure_table()) {
    const double value = std::fmax(measure.value(measured, {}), 1);
    wire::add_measure({std::string(measure.key), "boid", value}, message);
    declared.emplace(measure.key, measure.unit == sim::Measure::Unit::count,
                     measure.each != sim::Measure::Each::world, value);
  }
  decltype(declared) received;
  for (const wire::MeasureValue& each : wire::list_measures(message))
    received.emplace(each.key, each.is_integer, !each.subject.empty(), each.value);
  EXPECT_EQ(received, declared);
  EXPECT_EQ(v1::Measures::descriptor()->field_count(), declared.size());
}

}  // namespace
}  // namespace boids::test
