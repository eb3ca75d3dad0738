#include "client/sdk/shot.hpp"

#include <cmath>

#include "common/core/blending/glide.hpp"

namespace boids::sdk {
namespace {

/// A number that no parameter can have counts as 0.
Glide glide_from(const v1::Glide& message) {
  const auto sound = [](float number) { return std::abs(number) <= 1e6F ? number : 0; };
  return {sound(message.to()), sound(message.from()), message.over(), message.done(),
          message.ease()};
}

}  // namespace

float Glide::after(double ticks) const {
  if (over == 0) return to;
  return static_cast<float>(from + (double{to} - from) * glide_progress(done + ticks, over, eases));
}

Shot Shot::of(const v1::Shot& message) {
  return {message.has_x(),           message.has_zoom() ? glide_from(message.zoom()) : Glide{1},
          glide_from(message.x()),   glide_from(message.y()),
          glide_from(message.z()),   glide_from(message.turn()),
          glide_from(message.tilt())};
}

Shot Shot::between(const Shot& from, const Shot& to, double since, double until) {
  Shot shot{from.is_scripted};
  for (const auto part : {&Shot::zoom, &Shot::x, &Shot::y, &Shot::z, &Shot::turn, &Shot::tilt}) {
    const Glide& later = to.*part;
    const bool has_begun = later.over > 0 && later.done >= until;
    shot.*part = {has_begun ? later.after(-until) : (from.*part).after(since)};
  }
  return shot;
}

}  // namespace boids::sdk
