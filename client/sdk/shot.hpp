#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "boids/v1/protocol.pb.h"
#include "common/core/blending/glide.hpp"

namespace boids::sdk {

/// A number that is `to`, or on its way there.
struct Glide {
  float to = 0;
  float from = 0;
  std::uint32_t over = 0;
  std::uint32_t done = 0;
  bool eases = false;

  /// A number that no parameter can have counts as 0.
  static Glide of(const v1::Glide& message) {
    const auto sound = [](float number) { return std::abs(number) <= 1e6F ? number : 0; };
    return {sound(message.to()), sound(message.from()), message.over(), message.done(),
            message.ease()};
  }
  /// Its value so many ticks after its snapshot.
  float after(double ticks) const {
    if (over == 0) return to;
    return static_cast<float>(from +
                              (double{to} - from) * glide_progress(done + ticks, over, eases));
  }
  float now() const { return after(0); }
};

/// The scenario's camera: the parameters view.x and so on.
struct Shot {
  bool is_scripted = false;  ///< If not, only the zoom counts.
  Glide zoom{1};
  Glide x{}, y{}, z{}, turn{}, tilt{};

  static std::array<Glide Shot::*, 6> parts() {
    return {&Shot::zoom, &Shot::x, &Shot::y, &Shot::z, &Shot::turn, &Shot::tilt};
  }
  static Shot of(const v1::Shot& message) {
    return {message.has_x(),          message.has_zoom() ? Glide::of(message.zoom()) : Glide{1},
            Glide::of(message.x()),   Glide::of(message.y()),
            Glide::of(message.z()),   Glide::of(message.turn()),
            Glide::of(message.tilt())};
  }
  /// Whether it jumps on its way to the shot of the next snapshot, which is so many ticks later.
  bool cuts_to(const Shot& next, double ticks) const {
    return is_scripted != next.is_scripted || std::ranges::any_of(parts(), [&](const auto part) {
             const Glide& later = next.*part;
             const double until = std::min<double>(later.done, ticks);
             return std::abs((this->*part).after(ticks - until) - later.after(-until)) > 1e-3F;
           });
  }
  /// At a moment that is `since` ticks after one snapshot, and `until` before the next.
  static Shot between(const Shot& from, const Shot& to, double since, double until) {
    Shot shot{from.is_scripted};
    for (const auto part : parts()) {
      const Glide& later = to.*part;
      const bool has_begun = later.over > 0 && later.done >= until;
      shot.*part = {has_begun ? later.after(-until) : (from.*part).after(since)};
    }
    return shot;
  }
};

}  // namespace boids::sdk
