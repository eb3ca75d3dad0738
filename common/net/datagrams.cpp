#include "common/net/datagrams.hpp"

#include <array>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

namespace boids::net {
namespace {

using boost::asio::ip::udp;

class UdpPort final : public DatagramPort {
 public:
  UdpPort(Loop& loop, const udp::endpoint& endpoint, OnPacket on_packet)
      : socket_(std::make_shared<udp::socket>(loop.context(), endpoint)),
        on_packet_(std::move(on_packet)) {
    receive();
  }

  Address address() const override {
    const udp::endpoint endpoint = socket_->local_endpoint();
    return {endpoint.address().to_string(), endpoint.port()};
  }

 private:
  void receive() {
    socket_->async_receive(
        boost::asio::buffer(packet_),
        [this, alive = std::weak_ptr(socket_)](boost::system::error_code error, std::size_t size) {
          if (alive.expired()) return;
          if (!error) on_packet_({packet_.data(), size});
          receive();
        });
  }

  std::array<char, 65536> packet_{};  ///< No UDP packet is larger.
  std::shared_ptr<udp::socket> socket_;
  OnPacket on_packet_;
};

}  // namespace

Result<std::unique_ptr<DatagramPort>> DatagramPort::open(Loop& loop, const Address& address,
                                                         OnPacket on_packet) {
  try {
    // Few OSC senders speak IPv6, so localhost means the IPv4 address.
    const auto found = udp::resolver(loop.context())
                           .resolve(address.host == "localhost" ? Address().host : address.host,
                                    std::to_string(address.port), udp::resolver::passive);
    return {std::make_unique<UdpPort>(loop, found.begin()->endpoint(), std::move(on_packet))};
  } catch (const boost::system::system_error& failure) {
    return Error::unavailable("cannot listen on " + address.text() + ": " +
                              failure.code().message());
  }
}

}  // namespace boids::net
