#include "server/app/offline/run.hpp"

#include <vector>

#include "common/core/clock.hpp"
#include "common/core/median.hpp"
#include "server/sim/engine.hpp"

namespace boids::app {

Result<RunSummary> run_offline(sim::World& world, std::uint64_t ticks, const sim::Workers& workers,
                               const RunObserver& observe, const std::function<bool()>& is_over) {
  RunSummary summary;
  TRY(observe(world));

  sim::Engine engine(workers);
  std::vector<float> milliseconds;
  for (std::uint64_t tick = 1; tick <= ticks && !(is_over && is_over()); ++tick) {
    const Time started = Clock::now();
    const sim::StepReport report = engine.step(world);
    if (const auto& refusal = report.timeline.refusal)
      return Error{"the cue or glide at tick " + std::to_string(world.tick) +
                   " cannot be played: " + refusal->message};
    for (const sim::Warning& warning : report.warnings) summary.warnings.insert(warning.text);
    milliseconds.push_back(static_cast<float>(to_seconds(Clock::now() - started) * 1000));
    TRY(observe(world));
  }
  if (!milliseconds.empty()) summary.ms_per_tick = median_of(std::move(milliseconds));
  return summary;
}

}  // namespace boids::app
