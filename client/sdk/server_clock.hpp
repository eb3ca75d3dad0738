#pragma once

#include <deque>
#include <optional>

#include "client/sdk/client.hpp"

namespace boids::sdk {

/// Works out the server's clock from timed questions. An answer is taken to have been given halfway
/// through its round trip, so the quickest of the recent ones is the one to trust. The error is
/// half the difference between the link's two directions.
class ClockEstimate {
 public:
  void add(Time asked, Duration server_time, Time answered);

  /// Our clock minus the server's. None before the first answer.
  std::optional<Duration> offset() const;
  /// The median of the last few.
  std::optional<Duration> round_trip() const;
  std::size_t size() const { return samples_.size(); }

 private:
  struct Sample {
    Duration round_trip;
    Duration offset;
  };
  std::deque<Sample> samples_;
};

/// Keeps an estimate current over a client's connection, by two small requests a second.
class ServerClock {
 public:
  ServerClock(net::Loop& loop, Client& client) : client_(client), timer_(loop) {}

  /// Call at each welcome, since another server has another clock.
  void restart();
  const ClockEstimate& estimate() const { return estimate_; }

 private:
  void ask();

  Client& client_;
  net::Timer timer_;
  ClockEstimate estimate_;
  std::uint64_t connection_ = 0;
};

}  // namespace boids::sdk
