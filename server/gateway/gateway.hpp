#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "common/net/listener.hpp"
#include "server/session/runner.hpp"

namespace boids::gateway {

class Connection;

/// The listener and its connections. Belongs to the network thread.
class Gateway {
 public:
  static constexpr std::size_t max_connections = 4096;
  /// Replies and events that may wait for one slow reader before it is disconnected.
  static constexpr std::size_t max_queued_bytes = std::size_t{8} << 20U;

  Gateway(net::Loop& loop, session::Runner& session)
      : loop_(loop), session_(session), grace_(loop) {}

  /// Returns the address that it got.
  Result<net::Address> listen(const net::Address& address);

  /// Stops listening and tells each client why. Calls `done` when they have gone, or after a
  /// second.
  void shut_down(const std::function<void()>& done);

 private:
  std::shared_ptr<net::Receiver> greet();

  net::Loop& loop_;
  session::Runner& session_;
  std::unique_ptr<net::Listener> listener_;
  std::map<std::uint32_t, std::weak_ptr<Connection>> connections_;
  std::uint32_t last_id_ = 0;
  std::function<void()> on_empty_;
  net::Timer grace_;
};

}  // namespace boids::gateway
