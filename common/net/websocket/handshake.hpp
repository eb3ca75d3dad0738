#pragma once

#include <optional>
#include <string>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "common/net/websocket/socket.hpp"
#include "common/net/websocket/transport.hpp"

// From a TCP connection to an open WebSocket. Only for this folder, as Beast is slow to compile.

namespace boids::net {

using Stream = boost::beast::websocket::stream<Transport, /*deflateSupported=*/false>;

// Beast calls these two to close a Transport.
inline void beast_close_socket(Transport& transport) {
  transport.direct()->close();
  boost::beast::close_socket(transport.tcp());
}

template <class Handler>
void async_teardown(boost::beast::role_type /*role*/, Transport& transport, Handler&& handler) {
  transport.async_finish([handler = std::forward<Handler>(handler)](
                             Transport::Failure error, std::size_t) mutable { handler(error); });
}

/// The server's side. False if the request got an HTTP response instead, or if `receiver` has
/// become null, which means that the connection has ended.
boost::asio::awaitable<bool> accept_upgrade(Stream& stream, Tls tls,
                                            const std::shared_ptr<Receiver>& receiver);

struct UpgradeAnswer {
  std::optional<CloseReason> refusal{};
  std::string server_urls{};
};

/// The client's side.
boost::asio::awaitable<UpgradeAnswer> request_upgrade(Stream& stream, Url url, Tls tls);

}  // namespace boids::net
