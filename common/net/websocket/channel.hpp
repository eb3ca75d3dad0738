#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "common/net/websocket/listener.hpp"

namespace boids::net {

/// Runs the server's side of an accepted connection. Only for this folder.
void answer(boost::asio::ip::tcp::socket socket, SocketLimits limits, const Tls& tls,
            const Listener::Greeter& greeter);

}  // namespace boids::net
