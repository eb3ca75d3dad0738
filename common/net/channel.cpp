// The only file that includes Beast, which is slow to compile.
#include "common/net/channel.hpp"

#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <netinet/tcp.h>

#include "common/core/text.hpp"

namespace boids::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

namespace {

constexpr auto handshake_timeout = std::chrono::seconds(5);
/// A ping goes out after half of this in silence.
constexpr auto idle_timeout = std::chrono::seconds(20);
constexpr auto close_timeout = std::chrono::seconds(2);
constexpr std::size_t max_close_reason_bytes = 123;
/// Bytes that the kernel may hold unsent. Past it a write waits, so a newer snapshot can replace a
/// stale one here instead of queueing behind it there.
constexpr int max_unsent_bytes = 128 * 1024;

}  // namespace

/// One WebSocket connection, owned by its pending operations and used on the loop's thread only.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(tcp::socket socket, SocketLimits limits, std::shared_ptr<Receiver> receiver)
      : executor_(socket.get_executor()),
        stream_(std::move(socket)),
        wake_writer_(executor_, Time::max()),
        deadline_(executor_),
        limits_(limits),
        receiver_(std::move(receiver)) {}

  const asio::any_io_executor& executor() const { return executor_; }

  /// Runs a coroutine of this channel. However it ends, the connection ends with it.
  void spawn(awaitable<void> task) {
    asio::co_spawn(executor_, std::move(task),
                   [self = shared_from_this()](std::exception_ptr error) { self->end(error); });
  }

  awaitable<void> run_as_server() {
    give_up_after(handshake_timeout, "no handshake in time");
    beast::flat_buffer buffer;
    http::request<http::empty_body> request;
    co_await http::async_read(stream_.next_layer(), buffer, request, use_awaitable);
    configure();
    // Beast answers anything but a WebSocket upgrade with an HTTP error that says so.
    co_await stream_.async_accept(request, use_awaitable);
    co_await read_messages(std::string(request.target()));
  }

  awaitable<void> run_as_client(Url url) {
    give_up_after(handshake_timeout, "no answer in time");
    tcp::resolver resolver(executor_);
    const std::string port = std::to_string(url.address.port);
    const auto endpoints = co_await resolver.async_resolve(url.address.host, port, use_awaitable);
    if (!receiver_) co_return;
    co_await asio::async_connect(stream_.next_layer(), endpoints, use_awaitable);
    configure();
    const std::string host = url.address.text();
    const std::string path = "/" + url.session;
    co_await stream_.async_handshake(host, path, use_awaitable);
    co_await read_messages(path);
  }

  void send(Bytes message) {
    if (closing_) return;
    queued_bytes_ += message->size();
    queue_.push_back(std::move(message));
    if (queued_bytes_ > limits_.queued_bytes) {
      queue_.clear();
      close(CloseCode::refused,
            "reading too slowly: more than " + counted(limits_.queued_bytes, "byte") + " waiting");
    }
    wake_writer_.cancel();
  }

  void offer(Bytes message) {
    offered_ = std::move(message);
    wake_writer_.cancel();
  }

  void close(CloseCode code, const std::string& reason) {
    if (closing_ || !receiver_) return;
    closing_.emplace(static_cast<websocket::close_code>(code),
                     printable(reason, max_close_reason_bytes));
    give_up_after(close_timeout, reason);
    wake_writer_.cancel();
  }

 private:
  void configure() {
    stream_.next_layer().set_option(tcp::no_delay(true));
#ifdef TCP_NOTSENT_LOWAT
    setsockopt(stream_.next_layer().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT,
               &max_unsent_bytes, sizeof max_unsent_bytes);
#endif
    stream_.set_option(websocket::stream_base::timeout{handshake_timeout, idle_timeout, true});
    stream_.read_message_max(limits_.incoming_message_bytes);
    stream_.auto_fragment(false);
    stream_.binary(true);
  }

  void give_up_after(Duration delay, std::string reason) {
    deadline_.expires_after(delay);
    deadline_.async_wait(
        [self = shared_from_this(), reason = std::move(reason)](beast::error_code error) {
          if (!error) self->end_because(reason);
        });
  }

  awaitable<void> read_messages(std::string path) {
    if (!receiver_) co_return;
    deadline_.cancel();
    receiver_->on_open(Socket(weak_from_this()), path);
    spawn(write_messages());
    beast::flat_buffer buffer;
    while (receiver_) {
      co_await stream_.async_read(buffer, use_awaitable);
      if (receiver_ && !closing_) {
        receiver_->on_message({static_cast<const char*>(buffer.data().data()), buffer.size()});
      }
      buffer.clear();
    }
  }

  awaitable<void> write_messages() {
    while (receiver_) {
      Bytes message;
      if (!queue_.empty()) {
        message = std::move(queue_.front());
        queue_.pop_front();
        queued_bytes_ -= message->size();
      } else if (closing_) {
        co_await stream_.async_close(*closing_, use_awaitable);
        co_return;
      } else {
        message = std::exchange(offered_, nullptr);
      }
      if (message) {
        co_await stream_.async_write(asio::buffer(*message), use_awaitable);
      } else {
        beast::error_code woken;
        co_await wake_writer_.async_wait(asio::redirect_error(use_awaitable, woken));
      }
    }
  }

  void end(const std::exception_ptr& error) {
    const websocket::close_reason& given = closing_ ? *closing_ : stream_.reason();
    std::string reason = printable({given.reason.data(), given.reason.size()});
    try {
      if (error && reason.empty()) std::rethrow_exception(error);
    } catch (const boost::system::system_error& failure) {
      const bool cut = failure.code() == asio::error::eof;
      reason = cut ? "the other side went away" : failure.code().message();
    } catch (const std::exception& failure) {
      reason = failure.what();
    }
    end_because(reason);
  }

  void end_because(const std::string& reason) {
    if (!receiver_) return;
    beast::close_socket(stream_.next_layer());
    wake_writer_.cancel();
    deadline_.cancel();
    std::exchange(receiver_, nullptr)->on_close(reason);
  }

  const asio::any_io_executor executor_;
  websocket::stream<tcp::socket, /*deflateSupported=*/false> stream_;
  asio::steady_timer wake_writer_;  ///< Never expires; cancelling it is the signal.
  asio::steady_timer deadline_;
  SocketLimits limits_;
  std::shared_ptr<Receiver> receiver_;  ///< Null once the connection has ended.
  std::deque<Bytes> queue_;
  std::size_t queued_bytes_ = 0;
  Bytes offered_;
  std::optional<websocket::close_reason> closing_;
};

namespace {

template <class Action>
void post_to(const std::weak_ptr<Channel>& weak, Action action) {
  if (std::shared_ptr<Channel> channel = weak.lock()) {
    // The reference moves into the handler, so that the channel is destroyed on its own thread.
    const asio::any_io_executor executor = channel->executor();
    asio::post(executor,
               [channel = std::move(channel), action = std::move(action)] { action(*channel); });
  }
}

}  // namespace

void Socket::send(Bytes message) const {
  post_to(channel_, [message = std::move(message)](Channel& to) { to.send(message); });
}

void Socket::offer(Bytes message) const {
  post_to(channel_, [message = std::move(message)](Channel& to) { to.offer(message); });
}

void Socket::close(CloseCode code, std::string reason) const {
  post_to(channel_, [code, reason = std::move(reason)](Channel& to) { to.close(code, reason); });
}

void answer(tcp::socket socket, SocketLimits limits, std::shared_ptr<Receiver> receiver) {
  const auto channel = std::make_shared<Channel>(std::move(socket), limits, std::move(receiver));
  channel->spawn(channel->run_as_server());
}

void dial(Loop& loop, const Url& url, SocketLimits limits, std::shared_ptr<Receiver> receiver) {
  const auto channel =
      std::make_shared<Channel>(tcp::socket(loop.context()), limits, std::move(receiver));
  channel->spawn(channel->run_as_client(url));
}

}  // namespace boids::net
