#pragma once

#include <string>
#include <vector>

#include "server/sim/kernel/rules.hpp"
#include "server/sim/parameters/assignments.hpp"

// All that is known of each model. docs/models.md has the formulas.

namespace boids::sim {

/// How the sums of separation, alignment and cohesion become a velocity, in steering/steering.cpp.
enum class Steering : std::uint8_t {
  capped_forces,  ///< Each rule steers toward its sum, by at most max_force.
  plain_forces,   ///< Each rule pushes in proportion to its sum.
  cruising,       ///< As plain_forces, with cohesion relative to its radius and a cruise speed.
  turning,       ///< A limited turn toward separation if anyone is near, or else toward the others.
  mean_heading,  ///< Alignment alone, with no weight.
};

/// How the home range holds a boid.
enum class Homing : std::uint8_t {
  pull,   ///< It changes the velocity before the boid steers.
  push,   ///< For a boid whose own velocity is lost among its neighbours'.
  roost,  ///< The boid banks toward it, and keeps to a height.
};

struct ModelInfo {
  /// A parameter that the model uses, with a value that suits it. Its unit is a length and a rate,
  /// to these powers.
  struct Use {
    std::string_view key;
    double value;
    int lengths = 0;
    int rates = 0;
  };

  std::string name;
  Steering steering;
  float Species::* least_speed = nullptr;  ///< Null if a boid may stand still.
  Term separation_term = Term::inverse_square;
  Term cohesion_term = Term::offset;
  /// Whether separation sees all round, and cohesion begins where alignment ends.
  bool has_zones = false;
  Homing homing = Homing::pull;
  std::vector<Use> uses;
};

const ModelInfo& model_info(Model model);
/// In the order of Model.
std::vector<std::string> model_names();

/// The names of the models that use the parameter. Empty if all do.
std::vector<std::string> models_using(const Parameter& parameter);

/// For each species whose model differs between `before` and `after`: values that suit the new one.
/// They are those of `origin` if the species has that model there, and are otherwise scaled to its
/// speed and size.
std::vector<Assignment> suited_values(const Settings& before, const Settings& after,
                                      const Settings& origin);

/// For a species that has changed its model, and kept weights that are far from suiting the new
/// one: a sentence that suggests others. Otherwise empty.
std::string advice_on_weights(const Settings& before, const Settings& after);

}  // namespace boids::sim
