#include "client/sdk/server_clock.hpp"

#include <algorithm>
#include <vector>

namespace boids::sdk {
namespace {

/// Half a minute's worth, in which two clocks drift apart by 3 ms at the very most.
constexpr std::size_t kept_samples = 64;
constexpr std::size_t first_samples = 16;
constexpr Duration first_interval = std::chrono::milliseconds(23);
constexpr Duration usual_interval = std::chrono::milliseconds(490);

}  // namespace

void ClockEstimate::add(Time asked, Duration server_time, Time answered) {
  if (samples_.size() == kept_samples) samples_.pop_front();
  const Duration trip = answered - asked;
  samples_.push_back({trip, (asked + trip / 2).time_since_epoch() - server_time});
}

std::optional<Duration> ClockEstimate::offset() const {
  if (samples_.empty()) return std::nullopt;
  return std::ranges::min(samples_, {}, &Sample::round_trip).offset;
}

std::optional<Duration> ClockEstimate::round_trip() const {
  if (samples_.empty()) return std::nullopt;
  std::vector<Sample> last(samples_.end() - std::min<std::ptrdiff_t>(5, std::ssize(samples_)),
                           samples_.end());
  std::ranges::sort(last, {}, &Sample::round_trip);
  return last[last.size() / 2].round_trip;
}

void ServerClock::restart() {
  ++connection_;
  estimate_ = {};
  ask();
}

void ServerClock::ask() {
  v1::Request request;
  request.mutable_get_time();
  client_.send(request, [this, connection = connection_,
                         asked = Clock::now()](const Result<v1::Reply>& reply) {
    // A question that is repeated after a reconnection has waited for who knows how long.
    if (connection != connection_ || !client_.connected()) return;
    if (const auto time = reply ? wire::server_time(reply->time_us()) : reply.error())
      estimate_.add(asked, *time, Clock::now());
    timer_.start(reply && estimate_.size() < first_samples ? first_interval : usual_interval,
                 [this] { ask(); });
  });
}

}  // namespace boids::sdk
