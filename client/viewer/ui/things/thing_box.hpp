#pragma once

#include "client/viewer/camera.hpp"
#include "client/viewer/things/selection.hpp"
#include "client/viewer/ui/panel/parameter_controls.hpp"
#include "client/viewer/ui/things/card.hpp"

namespace boids::viewer::ui {

/// The handles of the selected thing, and the box beside it that has its values.
class ThingBox {
 public:
  ThingBox(RemoteSession& remote, Selection& selection) : remote_(remote), selection_(selection) {}

  /// These need a selection. `world` is the world's part of the window.
  void show_handles(const Camera& camera, float pixels_to_a_point);
  /// After show_handles(). Returns the area that it covers.
  Rect show(const Rect& world, const sdk::Scene& scene);
  /// The next show() puts it beside the thing, even if the pointer is where it was.
  void forget_place() { last_shown_ = {}; }

 private:
  Vec2 place_in(const Rect& world, Vec2 size) const;
  void show_title(const v1::Thing& thing, const sdk::Scene& scene);
  void show_zone(const v1::Zone& zone);
  void show_size(const v1::Thing& thing);
  void show_strength(const v1::Thing& thing);
  /// A row for a number of the thing itself. `move_to` gives the change for a new one.
  void show_number(const v1::Parameter& parameter, float number,
                   const std::function<v1::Move(float)>& move_to);

  RemoteSession& remote_;
  Selection& selection_;
  ParameterControls controls_;
  Card card_;
  Rect beside_;  ///< Round the thing and its handles, in points.
  Rect area_;
  std::pair<std::uint32_t, int> last_shown_;  ///< For which thing, and in which frame.
};

}  // namespace boids::viewer::ui
