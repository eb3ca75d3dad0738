#pragma once

#include <algorithm>

#include "common/core/clock.hpp"

namespace boids {

/// A rate limit. It fills at a steady rate up to a burst, and starts full.
class TokenBucket {
 public:
  TokenBucket(double per_second, double burst)
      : per_second_(per_second), burst_(burst), left_(burst) {}

  double left(Time now) const {
    return std::min(burst_, left_ + per_second_ * to_seconds(now - updated_));
  }
  bool full(Time now) const { return left(now) >= burst_; }

  /// When it has refilled to zero. That may be in the past.
  Time out_of_debt() const { return updated_ + from_seconds(std::max(0.0, -left_) / per_second_); }

  /// Takes the cost even if there is not enough. The bucket must then refill from below zero.
  void charge(Time now, double cost) {
    left_ = left(now) - cost;
    updated_ = now;
  }

  /// Takes one, if there is one.
  bool take(Time now) {
    if (left(now) < 1) return false;
    charge(now, 1);
    return true;
  }

 private:
  double per_second_;
  double burst_;
  double left_;
  Time updated_{};
};

}  // namespace boids
