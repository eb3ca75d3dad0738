#pragma once

#include <functional>
#include <memory>

#include "common/core/result.hpp"
#include "common/net/address.hpp"
#include "common/net/loop.hpp"
#include "common/net/socket.hpp"

namespace boids::net {

/// Accepts WebSocket connections until it is destroyed. Belongs to the loop's thread.
class Listener {
 public:
  /// Makes the receiver for a new connection, or null to turn it away.
  using Greeter = std::function<std::shared_ptr<Receiver>()>;

  static Result<std::unique_ptr<Listener>> open(Loop& loop, const Address& address,
                                                SocketLimits limits, Greeter greeter);
  virtual ~Listener() = default;

  /// With the port that was chosen, if 0 was asked for.
  virtual Address address() const = 0;
};

}  // namespace boids::net
