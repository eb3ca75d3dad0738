#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"

namespace boids::sim {

void flock(Tick& tick) {
  static constexpr LaneVectors no_push{};
  for (Group& group : tick.groups) {
    const Sight sight = sight_of(*group.rules);
    const bool pushed = !group.push.x.empty();
    tick.for_each_block(group, [&](const Block& block, std::vector<Span>& spans) {
      Sums sums;
      gather(block, group.index, sight, spans, sums);
      LaneVectors push;
      if (pushed) group.push.load(block.span, push);
      LaneVectors velocity = block.velocity;
      respond(*group.rules, sums, pushed ? push : no_push, block.size(), velocity);
      velocity.x.store(group.next.x, block.span);
      velocity.y.store(group.next.y, block.span);
    });
  }
}

}  // namespace boids::sim
