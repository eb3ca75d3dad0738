#include <limits>
#include <optional>

#include "server/sim/phases/edges.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {
namespace {

std::optional<Vec2> way_to_nearest(const Tick& tick, Vec2 from, std::vector<Span>& spans) {
  std::optional<Vec2> way;
  float limit = std::numeric_limits<float>::infinity();
  for (const Group& group : tick.groups) {
    if (const auto found = group.index.nearest(from, limit, spans)) {
      way = found->offset;
      limit = std::sqrt(found->squared);
    }
  }
  return way;
}

}  // namespace

void move_predators(Tick& tick) {
  const Settings& settings = tick.settings;
  std::vector<Predator>& predators = tick.world.predators;
  tick.workers.for_ranges(predators.size(), 32, [&](std::size_t begin, std::size_t end) {
    std::vector<Span> spans;
    for (Predator& predator : std::span(predators).subspan(begin, end - begin)) {
      const Vec2 way = way_to_nearest(tick, predator.at, spans).value_or(predator.velocity);
      const Vec2 wanted = unit(way) * settings.predator_speed;
      const Vec2 force = capped(wanted - predator.velocity, settings.predator_force) +
                         margin_push(settings, predator.at);
      predator.velocity = capped(predator.velocity + force, settings.predator_speed);
      advance(tick, predator.at, predator.velocity);
    }
  });
}

}  // namespace boids::sim
