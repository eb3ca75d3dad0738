#include "server/sim/parameters/model_table.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/text.hpp"

namespace boids::sim {
namespace {

/// The values below are for boids of this radius and top speed.
constexpr double usual_radius = 4;
constexpr double usual_speed = 2.5;

using Use = ModelInfo::Use;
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

/// None past the last model.
std::optional<ModelInfo> row_of(Model model) {
  const char* const apart = "separation.weight";
  const char* const along = "alignment.weight";
  const char* const together = "cohesion.weight";
  const Uses of_fish = with_rules({9, {apart, 1}}, {45, {along, 1}}, {70, {together, 0.3}},
                                  {{"max_turn", 0.12, 0, 1}, {"noise", 0.08}});
  // clang-format off
  switch (model) {
    case Model::steering:
      return ModelInfo{.name = "steering", .steering = Steering::capped_forces,
          .uses = with_rules({25, {apart, 1.5}}, {50, {along, 1}}, {50, {together, 1}},
                             {{"max_force", 0.1, 1, 2}, {"noise", 0.05}})};
    case Model::linear:
      return ModelInfo{.name = "linear", .steering = Steering::plain_forces,
          .least_speed = &Species::min_speed, .separation_term = Term::offset,
          .uses = with_rules({14, {apart, 0.02, 0, 2}}, {45, {along, 0.05, 0, 1}},
                             {50, {together, 0.001, 0, 2}},
                             {{"min_speed", 1.7, 1, 1}, {"noise", 0.08}})};
    case Model::zonal:
      return ModelInfo{.name = "zonal", .steering = Steering::turning,
          .least_speed = &Species::max_speed, .uses = of_fish};
    case Model::vicsek:
      return ModelInfo{.name = "vicsek", .steering = Steering::mean_heading,
          .least_speed = &Species::max_speed, .homing = Homing::push,
          .uses = {{"alignment.radius", 35, 1}, {"alignment.nearest", 0}, {"noise", 0.4}}};
    case Model::couzin:
      return ModelInfo{.name = "couzin", .steering = Steering::turning,
          .least_speed = &Species::max_speed, .separation_term = Term::direction,
          .cohesion_term = Term::direction, .has_zones = true, .uses = of_fish};
    case Model::starling:
      return ModelInfo{.name = "starling", .steering = Steering::cruising,
          .least_speed = &Species::cruise_speed, .separation_term = Term::fading_direction,
          .homing = Homing::roost,
          .uses = with_rules({24, {apart, 0.08, 1, 2}, 7}, {50, {along, 0.2, 0, 1}, 7},
                             {50, {together, 0.03, 1, 2}},
                             {{"cruise.speed", 1.9, 1, 1}, {"cruise.rate", 0.05},
                              {"height.pull", 0.0003}, {"height.damping", 0.02},
                              {"home.ramp", 60}, {"noise", 0.04}})};
  }
  // clang-format on
  return std::nullopt;
}

std::span<const ModelInfo> all_models() {
  static const std::vector<ModelInfo> table = [] {
    std::vector<ModelInfo> rows;
    while (const auto row = row_of(static_cast<Model>(rows.size()))) rows.push_back(*row);
    return rows;
  }();
  return table;
}

/// Null if the key is not among them.
template <class AnyUses>
auto* find_use(AnyUses& uses, std::string_view key) {
  const auto found = std::ranges::find(uses, key, &Use::key);
  return found != uses.end() ? &*found : nullptr;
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
  Uses uses = model_info(species.model).uses;
  Use* const radius = find_use(uses, "cohesion.radius");
  if (radius == nullptr) return uses;
  const double factor = std::max(reach / scaled(*radius, settings, species), 1.0);
  radius->value *= factor;
  // A weight that is a pure rate multiplies the distance, so its pull would grow with the radius.
  if (Use& weight = *find_use(uses, "cohesion.weight"); weight.lengths == 0 && weight.rates > 0)
    weight.value /= std::sqrt(factor);
  return uses;
}

}  // namespace

const ModelInfo& model_info(Model model) { return all_models()[static_cast<std::size_t>(model)]; }

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const ModelInfo& model : all_models()) names.push_back(model.name);
  return names;
}

std::vector<std::string> models_using(const Parameter& parameter) {
  std::vector<std::string> users;
  for (const ModelInfo& model : all_models()) {
    if (find_use(model.uses, parameter.key) != nullptr) users.push_back(model.name);
  }
  if (users.size() == all_models().size()) users.clear();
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

std::string advice_on_weights(const Settings& before, const Settings& after) {
  constexpr double far = 8;
  for (std::size_t i = 0; i < after.species.size(); ++i) {
    const Species& species = after.species[i];
    const ModelInfo& model = model_info(species.model);
    const Use* const was = find_use(model_info(before.species[i].model).uses, "cohesion.weight");
    const Use* const now = find_use(model.uses, "cohesion.weight");
    // Weights carry over between models in which they have one unit.
    if (now == nullptr ||
        (was != nullptr && was->lengths == now->lengths && was->rates == now->rates))
      continue;
    const double ratio = species.cohesion_weight / scaled(*now, after, species);
    if (ratio == 0 || (ratio > 1 / far && ratio < far)) continue;
    std::string advice = "the model " + model.name + " needs much " +
                         (ratio > 1 ? "smaller" : "larger") + " weights; try";
    for (const Use& use : model.uses) {
      if (use.key.ends_with(".weight"))
        advice.append(" ").append(use.key).append("=" + number_text(scaled(use, after, species)));
    }
    return advice;
  }
  return "";
}

}  // namespace boids::sim
