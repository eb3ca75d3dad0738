#include "server/stream/shot.hpp"

#include <algorithm>

#include "server/sim/edits/timeline.hpp"

namespace boids::stream {

v1::Shot shot_of(const sim::World& world) {
  const sim::Settings& settings = world.settings();
  const auto glide_of = [&](const std::string& key, float present) {
    const auto number = [&](const sim::Value& value) {
      return static_cast<float>(sim::number_meant(key, value, settings));
    };
    v1::Glide out;
    out.set_to(number(present));
    for (const sim::Glide& glide : world.glides) {
      if (glide.to.key != key) continue;
      out.set_to(number(glide.to.value));
      out.set_from(number(glide.from));
      out.set_over(glide.over);
      out.set_done(glide.done);
      out.set_ease(glide.eases);
    }
    return out;
  };
  v1::Shot shot;
  if (v1::Glide zoom = glide_of("view.zoom", settings.view_zoom); zoom.over() > 0 || zoom.to() != 1)
    *shot.mutable_zoom() = std::move(zoom);
  if (settings.viewpoint != sim::Viewpoint::scripted) return shot;
  *shot.mutable_x() = glide_of("view.x", settings.view_x);
  *shot.mutable_y() = glide_of("view.y", settings.view_y);
  *shot.mutable_turn() = glide_of("view.turn", settings.view_turn);
  if (settings.depth == 0) return shot;
  *shot.mutable_z() = glide_of("view.z", settings.view_z);
  *shot.mutable_tilt() = glide_of("view.tilt", settings.view_tilt);
  return shot;
}

}  // namespace boids::stream
