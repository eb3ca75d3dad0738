#include "server/auth/guess_limiter.hpp"

namespace boids::auth {

bool GuessLimiter::allows(const std::string& address, Time now) const {
  const auto known = addresses_.find(address);
  return overall_.left(now) >= 1 && (known == addresses_.end() || known->second.left(now) >= 1);
}

void GuessLimiter::was_wrong(const std::string& address, Time now) {
  std::erase_if(addresses_, [now](const auto& each) { return each.second.full(now); });
  overall_.charge(now, 1);
  addresses_.try_emplace(address, per_second_per_address, burst_per_address)
      .first->second.charge(now, 1);
}

}  // namespace boids::auth
