#pragma once

#include <map>
#include <string>

#include "common/core/token_bucket.hpp"

namespace boids::auth {

/// Slows wrong guesses at short codes: for each address, and for all together. At the overall rate,
/// a day of guessing hits a given code about once in a million times.
class GuessLimiter {
 public:
  /// Room for the typos of a class behind one router.
  static constexpr double burst_per_address = 20;
  static constexpr double per_second_per_address = 0.5;
  static constexpr double burst_overall = 200;
  static constexpr double per_second_overall = 5;

  /// False means that a code must be refused without being checked.
  bool allows(const std::string& address, Time now) const;
  void was_wrong(const std::string& address, Time now);

 private:
  TokenBucket overall_{per_second_overall, burst_overall};
  /// Only addresses with recent failures, whose number the overall rate bounds.
  std::map<std::string, TokenBucket> addresses_;
};

}  // namespace boids::auth
