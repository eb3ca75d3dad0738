#pragma once

#include <optional>
#include <string>

#include "client/viewer/camera.hpp"
#include "client/viewer/remote.hpp"

namespace boids::viewer {

/// The side panel. Its controls are built from the parameters that the server describes, so it
/// knows no rule by name.
class Panel {
 public:
  static constexpr float width = 310;

  void show(Remote& remote, Camera& camera, const sdk::Scene& scene);

  /// The species that the controls and spawning apply to; empty for all.
  const std::string& species() const { return species_; }
  /// Until the user chooses, headings colour the boids unless a colour means something: there are
  /// several species, or someone has picked one.
  bool colour_by_heading(const sdk::Replica& replica) const;

 private:
  void choose_species(const sdk::Replica& replica);
  void show_parameter(Remote& remote, const v1::Parameter& parameter) const;

  std::string species_;
  std::optional<bool> colour_by_heading_;
};

}  // namespace boids::viewer
