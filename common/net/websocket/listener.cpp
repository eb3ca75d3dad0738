#include "common/net/websocket/listener.hpp"

#include <list>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "common/core/text.hpp"
#include "common/net/websocket/channel.hpp"

namespace boids::net {
namespace {

using boost::asio::ip::tcp;

/// An accept that fails, as when file descriptors run out, would fail again at once.
constexpr auto accept_retry_delay = std::chrono::milliseconds(100);
/// With port 0, the port that was free on 127.0.0.1 may be taken on ::1.
constexpr int max_ports_tried = 20;

class TcpListener final : public Listener {
 public:
  explicit TcpListener(Loop& loop) : loop_(loop) {}

  boost::system::error_code add(const tcp::endpoint& endpoint) {
    try {
      ports_.emplace_back(loop_, endpoint);
      return {};
    } catch (const boost::system::system_error& failure) {
      return failure.code();
    }
  }

  void start(Settings settings) override {
    settings_ = std::move(settings);
    for (Port& port : ports_) accept(port);
  }

  std::vector<Address> addresses() const override {
    std::vector<Address> all;
    for (const Port& port : ports_) {
      const tcp::endpoint endpoint = port.acceptor->local_endpoint();
      all.push_back({endpoint.address().to_string(), endpoint.port()});
    }
    return all;
  }

 private:
  struct Port {
    Port(Loop& loop, const tcp::endpoint& endpoint)
        : acceptor(std::make_shared<tcp::acceptor>(loop.context(), endpoint)), retry(loop) {}

    std::shared_ptr<tcp::acceptor> acceptor;
    Timer retry;
  };

  void accept(Port& port) {
    port.acceptor->async_accept([this, &port, alive = std::weak_ptr(port.acceptor)](
                                    boost::system::error_code error, tcp::socket socket) {
      if (alive.expired()) return;
      if (error) {
        settings_.on_trouble(error.message());
        port.retry.start(accept_retry_delay, [this, &port] { accept(port); });
        return;
      }
      answer(std::move(socket), settings_.limits, settings_.tls, settings_.greeter);
      accept(port);
    });
  }

  Loop& loop_;
  std::list<Port> ports_;
  Settings settings_;
};

Error cannot_listen(const Address& address, const boost::system::error_code& error) {
  return {"cannot listen on " + address.text() + ": " +
              (error == boost::asio::error::address_in_use
                   ? "the port is already in use; stop the program that has it, or choose another "
                     "with --listen HOST:PORT"
                   : error.message()),
          "listen", Error::Code::unavailable};
}

/// Does not ask the resolver: browsers try ::1 for localhost even if /etc/hosts leaves it out.
Result<std::unique_ptr<Listener>> open_localhost(Loop& loop, std::uint16_t port) {
  for (int tried = 1;; ++tried) {
    auto listener = std::make_unique<TcpListener>(loop);
    if (const auto error = listener->add({boost::asio::ip::address_v4::loopback(), port}))
      return cannot_listen({"127.0.0.1", port}, error);
    const std::uint16_t chosen = listener->addresses().front().port;
    const auto error = listener->add({boost::asio::ip::address_v6::loopback(), chosen});
    // Any other error means that the machine has no ::1.
    if (error != boost::asio::error::address_in_use) return {std::move(listener)};
    // Whatever has the port there would be sent the tokens that are meant for this server.
    if (port != 0 || tried == max_ports_tried) return cannot_listen({"::1", chosen}, error);
  }
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::open(Loop& loop, const Address& address) {
  if (lower_case(address.host) == "localhost") return open_localhost(loop, address.port);
  boost::system::error_code error;
  const auto found =
      tcp::resolver(loop.context()).resolve(address.host, std::to_string(address.port), error);
  if (error) return cannot_listen(address, error);
  // A name may have both kinds of address, and more clients can reach IPv4.
  tcp::endpoint endpoint = *found.begin();
  for (const auto& entry : found) {
    if (!endpoint.address().is_v4() && entry.endpoint().address().is_v4()) endpoint = entry;
  }
  auto listener = std::make_unique<TcpListener>(loop);
  error = listener->add(endpoint);
  if (error) return cannot_listen(address, error);
  return {std::move(listener)};
}

}  // namespace boids::net
