#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "client/sdk/client.hpp"
#include "common/core/hash.hpp"

namespace boids::ctl {

/// From 0 to 1. It differs between viewers, and between salts below 3.
inline float share_of(std::size_t number, std::uint64_t salt) {
  return static_cast<float>(mix64(3 * number + salt) % 1000) / 1000;
}

/// A player's thumb. It keeps the creature near a place of its own by a right angle each second,
/// and times how soon each turn shows.
class Thumb {
 public:
  Thumb(net::Loop& loop, sdk::Client& client, std::vector<Duration>& turn_times, std::size_t number)
      : client_(client),
        turn_times_(turn_times),
        number_(number),
        steerings_(number),
        timer_(loop),
        due_(Clock::now() + from_seconds(to_seconds(steering_interval) * share_of(number, 2))) {
    wait();
  }

  /// Null if the player has no creature in the scene.
  const sdk::Body* see(const sdk::Scene& scene) {
    const v1::Player* const player = client_.replica().own_player();
    const sdk::Body* const creature =
        player != nullptr ? sdk::find_body(scene.creatures, player->id()) : nullptr;
    if (creature == nullptr) return nullptr;
    at_ = creature->at.xy();
    heading_ = unit(creature->velocity.xy());
    if (client_.replica().game.phase() == v1::Game::PHASE_COUNTDOWN) turned_at_.reset();
    if (dot(heading_, way_) > aligned_before_ + visible_turn) note_turn();
    return creature;
  }

 private:
  static constexpr Duration steering_interval = std::chrono::milliseconds(50);
  static constexpr std::size_t steerings_per_turn = 20;
  /// The sine of the least turn that counts: about 3 degrees, which is more than rounding gives.
  static constexpr float visible_turn = 0.05F;

  void wait() {
    due_ = std::max(due_ + steering_interval, Clock::now());
    timer_.start(due_ - Clock::now(), [this] { steer(); });
  }

  void steer() {
    if (++steerings_ % steerings_per_turn == 0) turn();
    // Only a change is sent, and both of these lengths ask for the top speed.
    client_.set_steering(Point(way_ * (steerings_ % 2 == 0 ? 1.0F : 1.01F)));
    wait();
  }

  void turn() {
    note_turn();  // One that never showed took all this time.
    const Space space = client_.replica().space();
    const Vec2 home{space.width * (0.2F + 0.6F * share_of(number_, 0)),
                    space.height * (0.2F + 0.6F * share_of(number_, 1))};
    way_ = perpendicular(way_);
    if (dot(home - at_, way_) < 0) way_ = way_ * -1;
    aligned_before_ = dot(heading_, way_);
    // A creature that an edge has turned that way already has no turn to show.
    if (heading_ != Vec2{} && aligned_before_ < 0.5F) turned_at_ = Clock::now();
  }

  void note_turn() {
    if (turned_at_) turn_times_.push_back(Clock::now() - *turned_at_);
    turned_at_.reset();
  }

  sdk::Client& client_;
  std::vector<Duration>& turn_times_;
  std::size_t number_;
  std::size_t steerings_;
  net::Timer timer_;
  Time due_;
  Vec2 at_{};
  Vec2 heading_{};
  Vec2 way_{1, 0};
  float aligned_before_ = 0;
  std::optional<Time> turned_at_;  ///< Of the turn that has not shown yet.
};

}  // namespace boids::ctl
