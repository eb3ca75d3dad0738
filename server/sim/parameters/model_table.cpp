#include "server/sim/parameters/model_table.hpp"

#include <algorithm>
#include <cmath>

namespace boids::sim {
namespace {

/// The values below are for boids of this radius and top speed.
constexpr double usual_radius = 4;
constexpr double usual_speed = 2.5;

/// A parameter that a model uses. Its unit is a length and a rate, to these powers.
struct Use {
  const char* key;
  double value;
  int lengths = 0;
  int rates = 0;
};
using Uses = std::vector<Use>;

struct RuleValues {
  double radius;
  Use weight;
  double nearest = 0;
};

Uses with_rules(const RuleValues& separation, const RuleValues& alignment,
                const RuleValues& cohesion, Uses more) {
  more.insert(more.end(), {{"separation.radius", separation.radius, 1},
                           separation.weight,
                           {"separation.nearest", separation.nearest},
                           {"alignment.radius", alignment.radius, 1},
                           alignment.weight,
                           {"alignment.nearest", alignment.nearest},
                           {"cohesion.radius", cohesion.radius, 1},
                           cohesion.weight,
                           {"cohesion.nearest", cohesion.nearest}});
  return more;
}

Uses uses_of(Model model) {
  const char* const apart = "separation.weight";
  const char* const along = "alignment.weight";
  const char* const together = "cohesion.weight";
  switch (model) {
    case Model::steering:
      return with_rules({25, {apart, 1.5}}, {50, {along, 1}}, {50, {together, 1}},
                        {{"max_force", 0.1, 1, 2}, {"noise", 0.05}});
    case Model::linear:
      return with_rules({14, {apart, 0.02, 0, 2}}, {45, {along, 0.05, 0, 1}},
                        {50, {together, 0.001, 0, 2}}, {{"min_speed", 1.7, 1, 1}, {"noise", 0.08}});
    case Model::zonal:
    case Model::couzin:
      return with_rules({9, {apart, 1}}, {45, {along, 1}}, {70, {together, 0.3}},
                        {{"max_turn", 0.12, 0, 1}, {"noise", 0.08}});
    case Model::vicsek:
      return {{"alignment.radius", 35, 1}, {"alignment.nearest", 0}, {"noise", 0.4}};
    case Model::starling:
      break;
  }
  return with_rules({24, {apart, 0.08, 1, 2}, 7}, {50, {along, 0.2, 0, 1}, 7},
                    {50, {together, 0.03, 1, 2}},
                    {{"cruise.speed", 1.9, 1, 1},
                     {"cruise.rate", 0.05},
                     {"height.pull", 0.0003},
                     {"height.damping", 0.02},
                     {"home.ramp", 60},
                     {"noise", 0.04}});
}

double rounded_to_two_digits(double value) {
  double factor = 1;
  while (value > 0 && value * factor < 10) factor *= 10;
  return std::round(value * factor) / factor;
}

double scaled(const Use& use, const Settings& settings, const Species& species) {
  const double length = settings.boid_radius / usual_radius;
  const double speed = species.max_speed / usual_speed;
  // Much quicker than this, a boid would overshoot what its rules want in every tick.
  const double rate = std::clamp(speed / length, 0.25, 1.5);
  const bool is_motion = use.lengths > 0 && use.rates > 0;
  double value = use.value * (is_motion ? speed : use.lengths > 0 ? length : 1);
  for (int i = is_motion ? 1 : 0; i < use.rates; ++i) value *= rate;
  return rounded_to_two_digits(value);
}

/// The uses of a species' model, with cohesion that reaches at least this far. A scenario with few
/// boids in a large world needs that, or they lose each other.
Uses reaching(double reach, const Settings& settings, const Species& species) {
  Uses uses = uses_of(species.model);
  const auto use_of = [&](std::string_view key) { return std::ranges::find(uses, key, &Use::key); };
  if (use_of("cohesion.radius") == uses.end()) return uses;
  const double factor =
      std::max(reach / scaled(*use_of("cohesion.radius"), settings, species), 1.0);
  use_of("cohesion.radius")->value *= factor;
  // This model's pull grows with the distance.
  if (species.model == Model::linear) use_of("cohesion.weight")->value /= std::sqrt(factor);
  return uses;
}

const Parameter& parameter_named(std::string_view key) {
  const auto found = std::ranges::find(parameters(), key, &Parameter::key);
  require(found != parameters().end(), "the table of models names only parameters that exist");
  return *found;
}

}  // namespace

std::vector<std::string> models_using(const Parameter& parameter) {
  const std::vector<std::string>& all = parameter_named("model").choices;
  std::vector<std::string> users;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (std::ranges::count(uses_of(static_cast<Model>(i)), parameter.key, &Use::key) != 0)
      users.push_back(all[i]);
  }
  if (users.size() == all.size()) users.clear();
  return users;
}

std::vector<Assignment> suited_values(const Settings& before, const Settings& after,
                                      const Settings& origin) {
  std::vector<Assignment> values;
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    const Species& species = after.species[i];
    if (species.model == before.species[i].model) continue;
    const auto first = find_species(origin, species.name);
    const bool goes_back = first && origin.species[*first].model == species.model;
    for (const Use& use :
         reaching(first ? origin.species[*first].cohesion_radius : 0, after, species)) {
      const Parameter& parameter = parameter_named(use.key);
      if (!parameter.per_species()) continue;
      values.push_back({key_of(parameter, after, i),
                        goes_back ? parameter.get(origin, *first)
                                  : std::min(scaled(use, after, species), parameter.range.max)});
    }
  }
  return values;
}

}  // namespace boids::sim
