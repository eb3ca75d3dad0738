#pragma once

#include <string_view>

#include "boids/v1/protocol.pb.h"
#include "common/core/bytes.hpp"
#include "common/core/result.hpp"
#include "common/net/websocket/http.hpp"

namespace boids::gateway {

/// The form of a connection's messages: binary protobuf, or JSON. Everything behind the gateway
/// speaks binary.
class MessageFormat {
 public:
  /// The first subprotocol offered that the server has.
  static Result<MessageFormat> chosen_by(const net::HttpRequest& request);

  const net::Subprotocol& subprotocol() const { return subprotocol_; }
  /// For a snapshot in that encoding.
  std::uint32_t max_boids(v1::Encoding encoding) const;

  /// The error may quote the client, so it is not for the log.
  Result<> parse(std::string_view bytes, v1::ClientMessage& message) const;
  /// A serialised ServerMessage, in this form. Safe on any thread.
  Bytes converted(const Bytes& message) const;

 private:
  net::Subprotocol subprotocol_;
};

}  // namespace boids::gateway
