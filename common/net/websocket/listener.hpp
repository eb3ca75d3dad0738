#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "common/core/result.hpp"
#include "common/net/address.hpp"
#include "common/net/loop/loop.hpp"
#include "common/net/websocket/socket.hpp"

namespace boids::net {

/// Holds a port until it is destroyed. Belongs to the loop's thread.
class Listener {
 public:
  /// Makes the receiver for a connection that has only just been accepted.
  using Greeter = std::function<std::shared_ptr<Receiver>(const Socket&, const RemoteEndpoint&)>;

  struct Settings {
    SocketLimits limits;
    Tls tls;
    Greeter greeter;
    /// Told why an accept failed. The listener waits a moment, and goes on.
    std::function<void(const std::string&)> on_trouble;
  };

  /// `localhost` is 127.0.0.1, and also ::1 if the machine has that. Any other host is one address.
  static Result<std::unique_ptr<Listener>> open(Loop& loop, const Address& address);
  virtual ~Listener() = default;

  /// In numbers, IPv4 first. They share one port, which was chosen if 0 was asked for.
  virtual std::vector<Address> addresses() const = 0;
  /// Until this, connections wait.
  virtual void start(Settings settings) = 0;
};

}  // namespace boids::net
