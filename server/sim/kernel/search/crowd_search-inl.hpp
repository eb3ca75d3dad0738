// The search for a packet with thousands of candidates, where running sums are of no use.
#if defined(BOIDS_CROWD_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BOIDS_CROWD_SEARCH_INL
#undef BOIDS_CROWD_SEARCH_INL
#else
#define BOIDS_CROWD_SEARCH_INL
#endif

#include "server/sim/kernel/search/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {

/// Runs a pass over the spans in rounds, each an even sample of all their boids. A boid is done
/// once it has met more than exact_neighbours, and its sum is scaled up; any other boid sees every
/// round.
template <bool Deep>
HWY_NOINLINE void add_sample(const Query& query, const Pass& pass, Packet packet,
                             const std::vector<Span>& spans) {
  constexpr std::uint32_t candidates_per_round = 512;
  Sums partial{};
  Lanes inside{};
  const Query trial{query.block, query.others, query.perception, query.shift, partial, &inside};
  Pass general = pass;
  general.loop = Loop::general;

  const std::uint32_t total = boids_in(spans);
  const std::uint32_t rounds = total / candidates_per_round + 1;
  std::array<bool, packet_size> done{};
  for (std::uint32_t round = 0, visited = 0, waiting = packet.size; waiting > 0; ++round) {
    // Packets start at different candidates, so that no boid is left out of every sample.
    std::uint32_t skip = (round + (query.block.span.begin + packet.lane) / packet_size) % rounds;
    visited += (total + rounds - 1 - skip) / rounds;
    PairList<Deep> sample(trial, general);
    sample.start(packet);
    for (const Span& span : spans) {
      sample.add_run(span.begin + skip, span.end, rounds);
      skip = (skip + rounds - span.size() % rounds) % rounds;
    }
    sample.flush();
    const float scale = static_cast<float>(total) / static_cast<float>(visited);
    for (std::uint32_t i = 0, lane = packet.lane; i < packet.size; ++i, ++lane) {
      if (done[i] || (inside[lane] <= exact_neighbours && round + 1 < rounds)) continue;
      for (const Rule& rule : pass.rules()) {
        if (rule.sum == nullptr) continue;
        const RuleSum& part = partial.*rule.sum;
        RuleSum& sum = query.sums.*rule.sum;
        sum.set(lane, sum.at(lane, Deep) + part.at(lane, Deep) * scale);
        sum.count[lane] += part.count[lane] * scale;
      }
      done[i] = true;
      --waiting;
    }
  }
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
  if (!pass.is_plain && boids_in(spans) > 2 * exact_neighbours) {
    add_sample<Deep>(query, pass, packet, spans);
  } else {
    for (const Span& span : spans) exact.add_run(span.begin, span.end);
  }
  exact.flush();
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
