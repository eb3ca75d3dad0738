#include <sstream>

#include "server/scenario/builtin.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/sim/games.hpp"
#include "tests/support/sim/repeats.hpp"

namespace boids::test {
namespace {

TEST(Repeat, EveryScenarioOnAnyThreadsTargetAndOrder) {
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    SCOPED_TRACE(builtin.name);
    const sim::World world = started(builtin_world(std::string(builtin.name)));
    expect_repeats(world, world.boid_count() > 10'000 ? 4 : 40);
  }
}

TEST(Repeat, EveryScenarioFliesAsItsPinnedHashSays) {
  std::istringstream pins(content_of(source_path("tests/data/state-hashes.txt")));
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    std::string name;
    int ticks = 0;
    std::string hash;
    pins >> name >> ticks >> hash;
    ASSERT_EQ(name, builtin.name) << "for a new scenario, run scripts/pin-hashes";
    EXPECT_EQ(hash_after(started(builtin_world(name)), ticks, 2), hash)
        << name << " flies differently. If that is intended, run scripts/pin-hashes";
  }
}

}  // namespace
}  // namespace boids::test
