#include "common/net/listener.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "common/net/channel.hpp"

namespace boids::net {
namespace {

using boost::asio::ip::tcp;

/// An accept that fails, as when file descriptors run out, would fail again at once.
constexpr auto accept_retry_delay = std::chrono::milliseconds(100);

class TcpListener final : public Listener {
 public:
  TcpListener(Loop& loop, const tcp::endpoint& endpoint)
      : acceptor_(std::make_shared<tcp::acceptor>(loop.context(), endpoint)), retry_(loop) {}

  void start(Settings settings) override {
    settings_ = std::move(settings);
    accept();
  }

  Address address() const override {
    const tcp::endpoint endpoint = acceptor_->local_endpoint();
    return {endpoint.address().to_string(), endpoint.port()};
  }

 private:
  void accept() {
    acceptor_->async_accept([this, alive = std::weak_ptr(acceptor_)](
                                boost::system::error_code error, tcp::socket socket) {
      if (alive.expired()) return;
      if (error) {
        settings_.on_trouble(error.message());
        retry_.start(accept_retry_delay, [this] { accept(); });
        return;
      }
      answer(std::move(socket), settings_.limits, settings_.tls, settings_.greeter);
      accept();
    });
  }

  std::shared_ptr<tcp::acceptor> acceptor_;
  Timer retry_;
  Settings settings_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::open(Loop& loop, const Address& address) {
  try {
    tcp::resolver resolver(loop.context());
    const auto found = resolver.resolve(address.host, std::to_string(address.port));
    // A name such as localhost may have both kinds of address; clients default to IPv4.
    tcp::endpoint endpoint = *found.begin();
    for (const auto& entry : found) {
      if (!endpoint.address().is_v4() && entry.endpoint().address().is_v4()) endpoint = entry;
    }
    return {std::make_unique<TcpListener>(loop, endpoint)};
  } catch (const boost::system::system_error& failure) {
    const bool in_use = failure.code() == boost::asio::error::address_in_use;
    return Error{"cannot listen on " + address.text() + ": " +
                     (in_use ? "the port is already in use; stop the program that has it, or "
                               "choose another with --listen HOST:PORT"
                             : failure.code().message()),
                 "listen", Error::Code::unavailable};
  }
}

}  // namespace boids::net
