#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "common/net/loop/keyed_background_queue.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/session/peer.hpp"

namespace boids::gateway {

/// Decodes the requests that may hold a text or a picture to trace, which can take a second, away
/// from the network thread. Admins have one thread, and the others one for texts and one for
/// pictures. Belongs to the network thread.
class Tracer {
 public:
  /// For each thread but the admins', where only the limit on connections binds.
  static constexpr std::size_t max_waiting = 32;
  /// So that whoever holds one token cannot take all the places.
  static constexpr std::size_t max_waiting_of_a_group = 4;

  explicit Tracer(net::Loop& loop) : queue_(loop) {}

  static bool is_needed_for(const v1::Request& request);

  /// Unless it refuses, it calls `then` later.
  Result<> decode(const v1::Request& request, const std::shared_ptr<const session::Peer>& from,
                  std::function<void(const Result<Decoded>&)> then);

 private:
  /// By thread, the groups whose requests wait.
  std::map<std::string, std::multiset<std::string>> waiting_;
  net::KeyedBackgroundQueue queue_;
};

}  // namespace boids::gateway
