#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "common/core/result.hpp"
#include "common/net/address.hpp"
#include "common/net/loop/loop.hpp"

namespace boids::net {

/// Receives UDP packets until it is destroyed. Belongs to the loop's thread.
class DatagramPort {
 public:
  using OnPacket = std::function<void(std::string_view)>;

  static Result<std::unique_ptr<DatagramPort>> open(Loop& loop, const Address& address,
                                                    OnPacket on_packet);
  virtual ~DatagramPort() = default;

  /// In numbers. The port was chosen if 0 was asked for.
  virtual Address address() const = 0;
};

}  // namespace boids::net
