#pragma once

#include <list>
#include <memory>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "common/net/address.hpp"

namespace boids::net {

/// Connects once, to whichever of a name's addresses answers first, as in Happy Eyeballs (RFC
/// 8305): each attempt has a short head start on the next. Only for this folder, and for the loop's
/// thread.
class Connector : public std::enable_shared_from_this<Connector> {
 public:
  using Tcp = boost::asio::ip::tcp;

  explicit Connector(const boost::asio::any_io_executor& executor) : wake_(executor) {}

  /// Throws a system_error if every address fails, or after cancel().
  boost::asio::awaitable<Tcp::socket> connect(Address address);
  void cancel();

 private:
  void attempt(const Tcp::endpoint& endpoint);

  boost::asio::steady_timer wake_;  ///< Cancelled when an attempt ends.
  std::list<Tcp::socket> sockets_;
  Tcp::socket* connected_ = nullptr;
  std::size_t failures_ = 0;
  boost::system::error_code error_;
  bool cancelled_ = false;
};

}  // namespace boids::net
