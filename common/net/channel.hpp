#pragma once

#include <memory>

#include <boost/asio/ip/tcp.hpp>

#include "common/net/socket.hpp"

namespace boids::net {

/// Runs the server's side of a WebSocket on an accepted connection. Only for this folder.
void answer(boost::asio::ip::tcp::socket socket, SocketLimits limits,
            std::shared_ptr<Receiver> receiver);

}  // namespace boids::net
