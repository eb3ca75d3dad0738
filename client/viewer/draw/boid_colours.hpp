#pragma once

#include <array>
#include <utility>

#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"
#include "client/viewer/draw/palette.hpp"
#include "client/viewer/preferences/preferences.hpp"

namespace boids::viewer {

/// Gives each boid of one frame its colour.
class BoidColours {
 public:
  BoidColours(const sdk::Replica& replica, const sdk::Scene& scene, const Preferences& preferences)
      : colouring_(static_cast<Colouring>(preferences.colours)),
        is_dark_(preferences.has(Look::dusk)),
        per_speed_(1 / std::fmax(scene.readings.mean_speed(), 1e-6F)) {
    const bool is_plain = colouring_ == Colouring::automatic && has_usual_colours(replica);
    if (colouring_ == Colouring::automatic)
      colouring_ = is_plain ? Colouring::heading : Colouring::species;
    for (int i = 0; i < std::min<int>(replica.layout.species_size(), max_species); ++i)
      species_[static_cast<std::size_t>(i)] = Colour::of(replica.layout.species(i).colour());
    if (is_plain && preferences.is_scenic()) {
      colouring_ = Colouring::species;
      species_.fill(std::exchange(is_dark_, false) ? palette::silhouette : palette::silver);
    }
  }

  /// `heading` is as it appears in the window.
  Colour of(const sdk::Body& boid, Vec2 heading) const {
    return is_dark_ ? mixed(palette::silhouette, bright(boid, heading), 0.45F)
                    : bright(boid, heading);
  }

  Ink ink(const sdk::Body& boid, Vec2 heading) const {
    return colouring_ == Colouring::heading && !is_dark_ ? palette::of_heading(heading)
                                                         : ink_of(of(boid, heading));
  }

 private:
  Colour bright(const sdk::Body& boid, Vec2 heading) const {
    if (colouring_ == Colouring::heading) return colour_of(palette::of_heading(heading));
    if (colouring_ == Colouring::species) return species_[boid.species];
    // The scale runs from half the flock's mean speed to a quarter above it.
    const float part = (length(boid.velocity) * per_speed_ - 0.5F) * (4.0F / 3);
    return palette::of_speed(part > 0 ? std::min(part, 1.0F) : 0);
  }

  static bool has_usual_colours(const sdk::Replica& replica) {
    return std::ranges::none_of(replica.parameters, [&](const v1::Parameter& parameter) {
      if (parameter.type() != v1::Parameter::TYPE_COLOUR) return false;
      const auto value = replica.settings.find(parameter.key());
      return value == replica.settings.end() ||
             value->second.text() != parameter.default_value().text();
    });
  }

  Colouring colouring_;
  bool is_dark_;  ///< Whether colours are darkened, to stand out from a bright sky.
  float per_speed_;
  std::array<Colour, max_species> species_{};
};

}  // namespace boids::viewer
