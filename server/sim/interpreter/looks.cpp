#include "server/sim/interpreter/looks.hpp"

#include "common/core/wide_loops.hpp"
#include "server/sim/interpreter/evaluator.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

/// Rounds each value times `scale` to a level from 0 to `most`. NaN counts as 0.
BOIDS_WIDE_LOOPS void store_levels(const Lanes& values, float scale, float most, std::size_t count,
                                   std::uint8_t* __restrict levels) {
  for (std::size_t i = 0; i < count; ++i) {
    const float level = values[i] > 0 ? values[i] * scale + 0.5F : 0;
    levels[i] = static_cast<std::uint8_t>(static_cast<int>(level < most ? level : most));
  }
}

void shade_by_leader(const World& world, const Flock& boids, std::vector<std::uint8_t>& shades) {
  shades.assign(boids.size(), 0);
  for (std::size_t i = 0; i < boids.leader.size(); ++i) {
    if (const auto index = world.game.find(boids.leader[i]))
      shades[i] = static_cast<std::uint8_t>(
          1 + world.game.players[*index].shown_colour(world.game.teams.size()));
  }
}

}  // namespace

std::vector<Colour> shades_of(const Settings& settings, std::size_t species) {
  if (settings.creature() != Creature::leader) return shades_of(settings.species[species]);
  static_assert(player_colours.size() < max_shades);
  std::vector<Colour> shades{settings.species[species].colour};
  for (const std::uint32_t rgb : player_colours) shades.push_back({rgb});
  return shades;
}

std::span<const Looks> Stylist::looks_of(const World& world, std::span<const Cursor> cursors,
                                         const Workers& workers) {
  programs_.resize(world.flocks.size());
  looks_.resize(world.flocks.size());
  for (std::size_t species = 0; species < looks_.size(); ++species) {
    programs_[species].update(world, species);
    const formula::Program& program = programs_[species].at(formula::Occasion::look);
    const auto& colour = program.results[formula::place_of(&Species::formula_colour)];
    const auto& size = program.results[formula::place_of(&Species::formula_size)];
    const std::size_t boids = world.flocks[species].size();
    Looks& looks = looks_[species];
    const bool is_led = world.settings().creature() == Creature::leader;
    looks.shades.resize(colour.empty() ? 0 : boids);
    if (is_led) shade_by_leader(world, world.flocks[species], looks.shades);
    looks.sizes.resize(size.empty() ? 0 : boids);
    if (program.empty()) continue;
    const float last = static_cast<float>(shades_of(world.settings().species[species]).size()) - 1;
    const formula::Evaluator evaluator(program, world, species, cursors);
    workers.for_ranges(boids, 16'384, [&](std::size_t begin, std::size_t end) {
      for_each_span(begin, end, [&](Span span) {
        const std::span<const Lanes> values = evaluator.run(span);
        if (!colour.empty() && !is_led)
          store_levels(values[colour[0]], last, last, span.size(), &looks.shades[span.begin]);
        if (!size.empty())
          store_levels(values[size[0]], usual_size, 255, span.size(), &looks.sizes[span.begin]);
      });
    });
  }
  return looks_;
}

}  // namespace boids::sim
