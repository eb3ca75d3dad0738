#include "server/sim/kernel/models.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/random.hpp"

namespace boids::sim {

void avoid_other_species(Tick& tick) {
  if (tick.groups.size() < 2) return;
  const Random random(tick.world, Purpose::twins);
  for (Group& group : tick.groups) {
    const Species& rules = *group.rules;
    if (rules.avoidance_radius == 0 || rules.avoidance_weight == 0) continue;
    const Sight sight{.separation_radius = rules.avoidance_radius,
                      .view_cosine = view_cosine(rules),
                      .counts = true};
    VectorColumn& push = group.pushes();
    tick.for_each_block(group, [&](const Block& block, std::vector<Span>& spans) {
      RuleSum total{};
      for (const Group& other : tick.groups) {
        if (&other == &group) continue;
        Sums sums;
        gather(block, other.index, sight, spans, sums);
        total += sums.separation;
      }
      for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
        if (total.count[lane] == 0) continue;
        const std::uint32_t i = block.span.begin + lane;
        const Vec2 away = unit(total.at(lane));
        // A stranger on the very same spot gives no direction, and any will do.
        push.add(i, (away == Vec2{} ? random.heading(group.boids->id[i]) : away) *
                        rules.avoidance_weight);
      }
    });
  }
}

}  // namespace boids::sim
