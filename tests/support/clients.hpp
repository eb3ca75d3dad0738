#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/sdk/client.hpp"

namespace boids::test {

/// The limit is far above any normal wait; it only ends a failure.
bool run_until(net::Loop& loop, const std::function<bool()>& condition);

/// From protobuf's text form: "spawn { count: 3 }".
v1::Request request(const std::string& text);

/// A member with snapshots, as a viewer is, that notes what it gets.
struct Guest {
  Guest(net::Loop& shared_loop, const std::string& link, const std::string& name = "guest",
        bool retry = false);
  /// Whatever the options say, it joins and gets plain snapshots.
  Guest(net::Loop& shared_loop, sdk::Client::Options options);

  /// The refusal's message, or "" if it is done.
  std::string ask(const std::string& request_text);
  bool comes_in() {
    return run_until(loop, [this] { return client.connected(); });
  }
  bool is_sent_away() {
    return run_until(loop, [this] { return client.gave_up(); });
  }
  /// Whether snapshots of this many further ticks come.
  bool sees_ticks(std::uint64_t count = 30);

  net::Loop& loop;
  std::vector<v1::Event> events;
  v1::Snapshot snapshot;
  int welcomes = 0;
  sdk::Client client;
};

}  // namespace boids::test
