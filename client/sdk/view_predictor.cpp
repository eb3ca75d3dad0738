#include "client/sdk/view_predictor.hpp"

#include <algorithm>

#include "common/wire/messages.hpp"

namespace boids::sdk {

v1::View ViewPredictor::view(Vec2 min, Vec2 max, float pixels_per_unit, Time now) {
  constexpr Duration memory = std::chrono::milliseconds(100);
  constexpr double seconds_ahead = 0.4;
  while (recent_.size() > 1 && recent_[1].time <= now - memory) recent_.pop_front();
  recent_.push_back({now, min, max});
  const PastWindow& before = recent_.front();
  const auto ahead =
      static_cast<float>(seconds_ahead / std::max(to_seconds(now - before.time), 0.01));
  const Vec2 size = max - min;
  const auto lead = [&](Vec2 moved) {
    return Vec2{std::clamp(moved.x * ahead, 0.0F, size.x),
                std::clamp(moved.y * ahead, 0.0F, size.y)};
  };
  v1::View view;
  *view.mutable_min() = wire::to_wire(min - lead(before.min - min));
  *view.mutable_max() = wire::to_wire(max + lead(max - before.max));
  view.set_pixels_per_unit(pixels_per_unit);
  return view;
}

}  // namespace boids::sdk
