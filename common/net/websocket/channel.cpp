// An open WebSocket: its queue, its reading and writing, and its close.
#include "common/net/websocket/channel.hpp"

#include <deque>
#include <optional>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <netinet/tcp.h>

#include "common/core/text.hpp"
#include "common/net/address.hpp"
#include "common/net/websocket/backlog.hpp"
#include "common/net/websocket/connector.hpp"
#include "common/net/websocket/handshake.hpp"

namespace boids::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

namespace {

/// A ping goes out after half of this in silence.
constexpr auto idle_timeout = std::chrono::seconds(20);
constexpr auto close_timeout = std::chrono::seconds(2);
constexpr std::size_t max_close_reason_bytes = 123;
/// Bytes that the kernel may hold unsent. Past it a write waits, so a newer snapshot can replace a
/// stale one here instead of queueing behind it there.
constexpr int max_unsent_bytes = 128 * 1024;
/// A server gives back the memory of a message larger than this.
constexpr std::size_t usual_message_bytes = 16384;

Address address_of(const tcp::endpoint& endpoint) {
  asio::ip::address address = endpoint.address();
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
  return {address.to_string(), endpoint.port()};
}

RemoteEndpoint remote_of(const tcp::socket& socket) {
  beast::error_code gone;
  const Address remote = address_of(socket.remote_endpoint(gone));
  return {remote,
          is_loopback(remote.host) || remote.host == address_of(socket.local_endpoint(gone)).host};
}

CloseReason reason_for(const boost::system::error_code& error) {
  using enum CloseReason::Cause;
  if (error == asio::error::eof) return {"the other side went away", peer_went_away};
  if (error == asio::error::connection_refused) return {error.message(), connection_refused};
  if (error == asio::error::host_not_found || error == asio::error::host_not_found_try_again)
    return {error.message(), unknown_host};
  return {error.message()};
}

}  // namespace

/// One WebSocket connection, owned by its pending operations and used on the loop's thread only.
class Channel final : public Backlog::Reader, public std::enable_shared_from_this<Channel> {
 public:
  Channel(tcp::socket socket, SocketLimits limits)
      : executor_(socket.get_executor()),
        stream_(std::move(socket)),
        wake_writer_(executor_, Time::max()),
        wake_reader_(executor_, Time::max()),
        deadline_(executor_),
        limits_(std::move(limits)) {}

  void tell(std::shared_ptr<Receiver> receiver) { receiver_ = std::move(receiver); }

  const asio::any_io_executor& executor() const { return executor_; }
  const std::shared_ptr<DirectWriter>& direct() { return transport().direct(); }

  /// Runs a coroutine of this channel. However it ends, the connection ends with it.
  void spawn(awaitable<void> task) {
    asio::co_spawn(executor_, std::move(task),
                   [self = shared_from_this()](std::exception_ptr error) { self->end(error); });
  }

  awaitable<void> run_as_server(Tls tls) {
    give_up_after(limits_.handshake_time, {"no handshake in time"});
    configure();
    const bool is_open = co_await accept_upgrade(stream_, tls, receiver_);
    if (is_open) co_await read_messages(usual_message_bytes);
  }

  awaitable<void> run_as_client(Url url, Tls tls) {
    give_up_after(limits_.handshake_time, {"no answer in time"});
    connector_ = std::make_shared<Connector>(executor_);
    transport().tcp() = co_await connector_->connect(url.address);
    configure();
    const UpgradeAnswer answer = co_await request_upgrade(stream_, url, tls);
    if (answer.refusal) co_return end_because(*answer.refusal);
    server_urls_ = answer.server_urls;
    co_await read_messages(limits_.incoming_message_bytes);
  }

  /// The frames are the first in the direct writer's line.
  void send(const Frames& frames) {
    const DirectWriter::Written written = direct()->write(frames, /*is_first_in_line=*/true);
    if (written == DirectWriter::Written::part) write_rest();
    if (written == DirectWriter::Written::nothing) {
      queue_ping(frames.ping_before);
      queue_message(frames.message);
      queue_ping(frames.ping_after);
    }
    direct()->leave_line();
  }

  /// Any frame takes along what the direct writer has left, and nobody waits for this ping's
  /// number.
  void write_rest() { queue_ping(0); }

  std::uint64_t bytes_received() { return transport().bytes_read(); }

  void offer(Bytes message) {
    offered_ = std::move(message);
    wake_writer();
  }

  void close(CloseCode code, const CloseReason& reason) {
    if (closing_ || !receiver_) return;
    closing_.emplace(static_cast<websocket::close_code>(code),
                     printable(reason.text, max_close_reason_bytes));
    closing_cause_ = reason.cause;
    give_up_after(close_timeout, reason);
    wake_writer();
    wake_reader_.cancel();
  }

  void hold() { held_ = true; }

  void release(std::size_t incoming_message_bytes) {
    stream_.read_message_max(incoming_message_bytes);
    held_ = false;
    wake_reader_.cancel();
  }

  void end_because(const CloseReason& reason) {
    if (!receiver_) return;
    if (connector_) connector_->cancel();
    beast_close_socket(transport());
    clear_queue();
    finish_writing();
    wake_writer_.cancel();
    wake_reader_.cancel();
    deadline_.cancel();
    std::exchange(receiver_, nullptr)->on_close(reason);
  }

  void drop_for_backlog() override {
    const auto keep_alive = shared_from_this();
    end_because({"reading too slowly, while too much waited for all clients together",
                 CloseReason::Cause::peer_too_slow});
  }

 private:
  Transport& transport() { return stream_.next_layer(); }

  void queue_message(const Bytes& message) {
    if (closing_ || !receiver_ || !message) return;
    queued_bytes_ += message->size();
    queue_.push_back({message});
    if (limits_.backlog) limits_.backlog->add(*this, message);
    if (queued_bytes_ > limits_.queued_bytes) {
      clear_queue();
      close(CloseCode::refused,
            {"reading too slowly: more than " + counted(limits_.queued_bytes, "byte") + " waiting",
             CloseReason::Cause::peer_too_slow});
    }
    wake_writer();
    if (limits_.backlog) limits_.backlog->trim();
  }

  void clear_queue() {
    for (const Outgoing& each : std::exchange(queue_, {})) {
      if (each.message && limits_.backlog) limits_.backlog->remove(*this, each.message);
    }
  }

  void finish_writing() {
    const Bytes written = std::exchange(being_written_, nullptr);
    if (written && limits_.backlog) limits_.backlog->remove(*this, written);
  }

  void queue_ping(std::optional<std::uint32_t> number) {
    if (closing_ || !number) return;
    queue_.push_back({nullptr, *number});
    wake_writer();
  }

  /// write_messages() holds the direct writer until it has nothing more to write.
  void wake_writer() {
    if (!std::exchange(has_writing_to_do_, true)) direct()->hold();
    wake_writer_.cancel();
  }

  void configure() {
    transport().tcp().set_option(tcp::no_delay(true));
#ifdef TCP_NOTSENT_LOWAT
    setsockopt(transport().tcp().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &max_unsent_bytes,
               sizeof max_unsent_bytes);
#endif
    stream_.set_option(websocket::stream_base::timeout{limits_.handshake_time, idle_timeout, true});
    stream_.read_message_max(limits_.incoming_message_bytes);
    stream_.auto_fragment(false);
    stream_.binary(true);
    stream_.control_callback([this](websocket::frame_type type, beast::string_view payload) {
      if (type == websocket::frame_type::close) direct()->close();
      if (type == websocket::frame_type::close || !receiver_) return;
      const auto number = type == websocket::frame_type::pong
                              ? parse_unsigned({payload.data(), payload.size()})
                              : std::nullopt;
      receiver_->on_control(number ? std::optional(static_cast<std::uint32_t>(*number))
                                   : std::nullopt);
    });
  }

  void give_up_after(Duration delay, CloseReason reason) {
    deadline_.expires_after(delay);
    deadline_.async_wait(
        [self = shared_from_this(), reason = std::move(reason)](beast::error_code error) {
          if (!error) self->end_because(reason);
        });
  }

  awaitable<void> read_messages(std::size_t kept_bytes) {
    if (!receiver_) co_return;
    deadline_.cancel();
    RemoteEndpoint remote = remote_of(transport().tcp());
    remote.server_urls = server_urls_;
    receiver_->on_open(Socket(shared_from_this()), remote);
    spawn(write_messages());
    beast::flat_buffer buffer;
    while (receiver_) {
      co_await stream_.async_read(buffer, use_awaitable);
      if (const std::shared_ptr<Receiver> receiver = receiver_; receiver && !closing_) {
        receiver->on_message({static_cast<const char*>(buffer.data().data()), buffer.size()});
      }
      buffer.clear();
      if (buffer.capacity() > kept_bytes) buffer.shrink_to_fit();
      while (held_ && receiver_ && !closing_) {
        beast::error_code woken;
        co_await wake_reader_.async_wait(asio::redirect_error(use_awaitable, woken));
      }
    }
  }

  awaitable<void> write_messages() {
    while (receiver_) {
      Bytes message;
      transport().expect_more(queue_.size() > 1);
      if (!queue_.empty() && !queue_.front().message) {
        const websocket::ping_data payload(std::to_string(queue_.front().ping));
        queue_.pop_front();
        co_await stream_.async_ping(payload, use_awaitable);
        continue;
      }
      if (!queue_.empty()) {
        message = being_written_ = std::move(queue_.front().message);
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
        finish_writing();
      } else {
        if (std::exchange(has_writing_to_do_, false)) direct()->release();
        beast::error_code woken;
        co_await wake_writer_.async_wait(asio::redirect_error(use_awaitable, woken));
      }
    }
  }

  void end(const std::exception_ptr& error) {
    const websocket::close_reason& given = closing_ ? *closing_ : stream_.reason();
    CloseReason reason{printable({given.reason.data(), given.reason.size()}), closing_cause_};
    if (reason.text.empty() && given.code == websocket::close_code::too_big)
      reason.text = "a message was larger than the other side's limit";
    try {
      if (error && reason.text.empty()) std::rethrow_exception(error);
    } catch (const boost::system::system_error& failure) {
      reason = reason_for(failure.code());
    } catch (const std::exception& failure) {
      reason.text = failure.what();
    }
    end_because(reason);
  }

  const asio::any_io_executor executor_;
  // Only a client has these two.
  std::shared_ptr<Connector> connector_;
  std::string server_urls_;
  Stream stream_;
  // These two never expire; cancelling one is the signal.
  asio::steady_timer wake_writer_;
  asio::steady_timer wake_reader_;
  bool has_writing_to_do_ = false;
  bool held_ = false;
  asio::steady_timer deadline_;
  SocketLimits limits_;
  std::shared_ptr<Receiver> receiver_;  ///< Null once the connection has ended.
  struct Outgoing {
    Bytes message;  ///< Null for a ping.
    std::uint32_t ping = 0;
  };
  std::deque<Outgoing> queue_;

  std::size_t queued_bytes_ = 0;
  Bytes being_written_;  ///< It has left the queue, but not the backlog.
  Bytes offered_;
  std::optional<websocket::close_reason> closing_;
  CloseReason::Cause closing_cause_ = CloseReason::Cause::other;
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

void post_frames(const std::weak_ptr<Channel>& channel, DirectWriter& direct, Frames frames) {
  direct.join_line();
  post_to(channel, [frames = std::move(frames)](Channel& to) { to.send(frames); });
}

}  // namespace

Socket::Socket(const std::shared_ptr<Channel>& channel)
    : channel_(channel), direct_(channel->direct()) {}

void Socket::send(Bytes message) const {
  if (direct_) post_frames(channel_, *direct_, {.message = std::move(message)});
}

void Socket::send_with_next(Bytes message) const {
  if (direct_) post_frames(channel_, *direct_, {.message = std::move(message), .can_wait = true});
}

void Socket::send(std::optional<std::uint32_t> ping_before, Bytes message,
                  std::optional<std::uint32_t> ping_after) const {
  if (!direct_) return;
  Frames frames{ping_before, std::move(message), ping_after};
  const DirectWriter::Written written = direct_->write(frames, /*is_first_in_line=*/false);
  if (written == DirectWriter::Written::nothing) post_frames(channel_, *direct_, std::move(frames));
  if (written == DirectWriter::Written::part)
    post_to(channel_, [](Channel& to) { to.write_rest(); });
}

void Socket::offer(Bytes message) const {
  post_to(channel_, [message = std::move(message)](Channel& to) { to.offer(message); });
}

void Socket::close(CloseCode code, std::string reason) const {
  if (direct_) direct_->close();
  post_to(channel_, [code, reason = std::move(reason)](Channel& to) { to.close(code, {reason}); });
}

void Socket::hold() const {
  if (const auto channel = channel_.lock()) channel->hold();
}

void Socket::release(std::size_t incoming_message_bytes) const {
  if (const auto channel = channel_.lock()) channel->release(incoming_message_bytes);
}

std::uint64_t Socket::bytes_received() const {
  const auto channel = channel_.lock();
  return channel ? channel->bytes_received() : 0;
}

void Socket::drop(const std::string& reason) const {
  if (const auto channel = channel_.lock()) channel->end_because({reason});
}

void answer(tcp::socket socket, SocketLimits limits, const Tls& tls,
            const Listener::Greeter& greeter) {
  const RemoteEndpoint remote = remote_of(socket);
  const auto channel = std::make_shared<Channel>(std::move(socket), std::move(limits));
  channel->tell(greeter(Socket(channel), remote));
  channel->spawn(channel->run_as_server(tls));
}

void dial(Loop& loop, const Url& url, SocketLimits limits, std::shared_ptr<Receiver> receiver,
          Tls tls) {
  require(tls != nullptr || !url.secure, "a secure URL comes with TLS settings");
  const auto channel = std::make_shared<Channel>(tcp::socket(loop.context()), std::move(limits));
  channel->tell(std::move(receiver));
  channel->spawn(channel->run_as_client(url, std::move(tls)));
}

}  // namespace boids::net
