// Any checkpoint and journal. What is accepted must fly, and be stored and read again.
#include "server/session/storage/recovery.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/fuzz/pieces.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace boids;
  const std::vector<std::string> pieces = test::pieces_of(test::text_of(data, size));
  int work = 0;
  const sim::InterruptSource budget{true, [&work] { return ++work > 20'000; }};
  const sim::InterruptScope scope(&budget);
  try {
    const auto state =
        session::recover({pieces[0], std::nullopt, {pieces.begin() + 1, pieces.end()}});
    if (!state) return 0;
    const auto again = session::recover(checkpoint_of(*state, true));
    require(again && sim::state_hash(*again->stage.world) == sim::state_hash(*state->stage.world),
            "what is recovered can be stored");
    sim::World world = *state->stage.world;
    sim::count_flocks(world);
    sim::mean_nearest_distance(world);
    const sim::Workers workers(1);
    sim::Engine(workers).step(world);
  } catch (const sim::Interrupted&) {
    return -1;  // Too slow to be worth keeping.
  }
  return 0;
}
