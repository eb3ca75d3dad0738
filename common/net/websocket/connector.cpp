#include "common/net/websocket/connector.hpp"

#include <array>
#include <deque>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "common/core/clock.hpp"

namespace boids::net {

namespace asio = boost::asio;

namespace {

constexpr auto head_start = std::chrono::milliseconds(250);

/// In the resolver's order, but IPv6 and IPv4 take turns, since often one of them fails as a whole.
std::deque<asio::ip::tcp::endpoint> interleaved(
    const asio::ip::tcp::resolver::results_type& found) {
  std::array<std::deque<asio::ip::tcp::endpoint>, 2> families;
  for (const auto& entry : found) {
    const bool is_like_first = entry.endpoint().protocol() == found.begin()->endpoint().protocol();
    families[is_like_first ? 0 : 1].push_back(entry);
  }
  std::deque<asio::ip::tcp::endpoint> all;
  for (std::size_t i = 0; all.size() < found.size(); ++i) {
    for (const auto& family : families) {
      if (i < family.size()) all.push_back(family[i]);
    }
  }
  return all;
}

}  // namespace

asio::awaitable<Connector::Tcp::socket> Connector::connect(Address address) {
  Tcp::resolver resolver(wake_.get_executor());
  const std::string port = std::to_string(address.port);
  const auto found = co_await resolver.async_resolve(address.host, port, asio::use_awaitable);
  std::deque<Tcp::endpoint> untried = interleaved(found);
  while (!cancelled_ && connected_ == nullptr && failures_ < found.size()) {
    if (!untried.empty()) {
      attempt(untried.front());
      untried.pop_front();
    }
    wake_.expires_at(untried.empty() ? Time::max() : Clock::now() + head_start);
    boost::system::error_code woken;
    co_await wake_.async_wait(asio::redirect_error(asio::use_awaitable, woken));
  }
  if (cancelled_) throw boost::system::system_error(asio::error::operation_aborted);
  if (connected_ == nullptr) throw boost::system::system_error(error_);
  Tcp::socket socket = std::move(*connected_);
  cancel();
  co_return socket;
}

void Connector::cancel() {
  cancelled_ = true;
  sockets_.clear();
  wake_.cancel();
}

void Connector::attempt(const Tcp::endpoint& endpoint) {
  Tcp::socket& socket = sockets_.emplace_back(wake_.get_executor());
  socket.async_connect(endpoint,
                       [this, self = shared_from_this(), &socket](boost::system::error_code error) {
                         if (cancelled_ || connected_ != nullptr) return;
                         if (error) {
                           ++failures_;
                           // That nothing listens says more than that another address has no route.
                           if (error_ != asio::error::connection_refused) error_ = error;
                         } else {
                           connected_ = &socket;
                         }
                         wake_.cancel();
                       });
}

}  // namespace boids::net
