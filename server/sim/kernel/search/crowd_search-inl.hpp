// The search for a packet with thousands of candidates, where running sums are of no use.
#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Runs a pass over a crowd. A boid is done once it has met more than exact_neighbours, and its sum
/// is scaled up; any other boid sees every round.
template <bool Deep>
HWY_NOINLINE void add_sample(const Query& query, const Pass& pass, Packet packet,
                             const std::vector<Span>& spans) {
  Sums partial;
  for (const PlannedRule& rule : pass.rules()) partial[rule.sum] = {};
  Lanes inside{};
  const Query trial{query.block, query.others, query.shift, partial, &inside};
  Pass general = pass;
  general.loop = Loop::general;
  PairList<Deep> sample(trial, general);
  sample.start(packet);
  std::uint32_t waiting = (1U << packet.size) - 1;  // A bit for each boid that is not done.
  const auto add = [&](const Span& span, std::uint32_t first, std::uint32_t step)
                       HWY_ATTR { sample.add_run(first, span.end, step); };
  sample_in_rounds(query.block, packet, spans, add, [&](float scale, bool is_last) HWY_ATTR {
    sample.flush();
    sample.start(packet);
    for (std::uint32_t i = 0, lane = packet.lane; i < packet.size; ++i, ++lane) {
      if ((waiting >> i & 1U) == 0 || (inside[lane] <= exact_neighbours && !is_last)) continue;
      for (const PlannedRule& rule : pass.rules()) {
        if (rule.is_on()) query.sums[rule.sum].add(lane, partial[rule.sum], lane, Deep, scale);
      }
      waiting ^= 1U << i;
    }
    return waiting != 0;
  });
}

/// Runs one pass for one packet: over all its candidates if it is plain or they are few, or else
/// over a sample.
template <bool Deep>
HWY_NOINLINE void search_crowd(const Query& query, const Pass& pass, Packet packet,
                               std::vector<Span>& spans) {
  // The packet's own boids stay out of any sample, so that each counts itself exactly once.
  const bool has_own = query.block.flock == &query.others.flock() && query.shift == Vec3{};
  const std::uint32_t own = query.block.span.begin + packet.lane;
  PairList<Deep> exact(query, pass);
  exact.start(packet);
  spans.clear();
  query.others.for_each_run(box_of<Deep>(query.block, packet, query.shift),
                            query.others.padded_reach(pass.radius()), {},
                            [&](std::uint32_t begin, std::uint32_t end) HWY_ATTR {
                              if (has_own && begin <= own && own < end) {
                                spans.push_back({begin, own});
                                exact.add_run(own, own + packet.size);
                                begin = own + packet.size;
                              }
                              spans.push_back({begin, end});
                            });
  if (!pass.is_plain() && boids_in(spans) > 2 * exact_neighbours) {
    add_sample<Deep>(query, pass, packet, spans);
  } else {
    for (const Span& span : spans) exact.add_run(span.begin, span.end);
  }
  exact.flush();
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
