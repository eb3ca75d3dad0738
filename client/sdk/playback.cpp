#include "client/sdk/playback.hpp"

#include <algorithm>
#include <utility>

namespace boids::sdk {
namespace {

constexpr std::size_t remembered_snapshots = 60;
constexpr Duration spare_delay = std::chrono::milliseconds(10);
/// More jitter than this is a stall, and is not worth being late for all the time.
constexpr Duration max_jitter = std::chrono::milliseconds(300);
/// Further behind than this, catching up smoothly would take too long.
constexpr Duration longest_catch_up = std::chrono::seconds(5);
constexpr double catch_up_seconds = 0.4;
constexpr double slowest_rate = 0.6;
/// Until it is a second behind. From there the limit rises with each further second.
constexpr double fastest_rate = 1.5;

}  // namespace

void Playback::add(Scene scene, Time arrived) {
  // The same moment again, for a new view.
  if (!scenes_.empty() && scene.time <= scenes_.back().time) {
    scene.time = scenes_.back().time;
    scenes_.back() = std::move(scene);
    return;
  }
  Duration previous = scene.time - snapshot_interval;
  if (!scenes_.empty() && scenes_.back().paused) {
    // Nothing moved during the pause, so the motion starts one interval before this snapshot.
    Duration& paused_at = scenes_.back().time;
    if (shown_time_ >= paused_at && !fixed_offset_) shown_time_ = std::max(shown_time_, previous);
    paused_at = std::max(paused_at, previous);
  }
  if (!scenes_.empty()) previous = scenes_.back().time;
  if (needs_.size() == remembered_snapshots) needs_.pop_front();
  needs_.push_back(arrived.time_since_epoch() - previous);
  const auto [least, most] = std::ranges::minmax(needs_);
  // Three in a row that are late are no stall, but a link or a world that has become slower.
  const Duration lately = *std::min_element(
      needs_.end() - std::min<std::ptrdiff_t>(3, std::ssize(needs_)), needs_.end());
  offset_ = std::max(std::min(most, least + max_jitter), lately) + spare_delay;
  // The first two are being shown, so dropping one of those would be a jump.
  if (scenes_.size() == max_snapshots) scenes_.erase(scenes_.begin() + 2);
  scenes_.push_back(std::move(scene));
}

void Playback::advance(Time now) {
  const Duration wanted = now.time_since_epoch() - fixed_offset_.value_or(offset_);
  const Duration elapsed = now - std::exchange(shown_at_, now);
  const Duration newest = scenes_.back().time;
  if (fixed_offset_ || shown_time_ < std::min(wanted, newest) - longest_catch_up - elapsed) {
    shown_time_ = std::max(shown_time_, wanted);
  } else {
    const double behind = to_seconds(wanted - shown_time_ - elapsed);
    const double rate = std::clamp(1 + behind / catch_up_seconds, slowest_rate,
                                   fastest_rate + std::clamp(behind - 1, 0.0, 2.0));
    shown_time_ += from_seconds(to_seconds(elapsed) * rate);
  }
  shown_time_ = std::min(shown_time_, newest);
}

const Scene& Playback::scene_at(Time now, const Space& space) {
  if (scenes_.empty()) {
    shown_at_ = now;
    return blended_;
  }
  advance(now);
  while (scenes_.size() > 1 && scenes_[1].time <= shown_time_) {
    spare_ = std::move(scenes_.front());
    scenes_.pop_front();
  }
  const Scene& from = scenes_.front();
  if (scenes_.size() == 1 || shown_time_ <= from.time || scenes_[1].epoch != from.epoch)
    return from;
  blend(from, scenes_[1], from.time, shown_time_, space, blended_);
  return blended_;
}

}  // namespace boids::sdk
