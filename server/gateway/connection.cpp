#include "server/gateway/connection.hpp"

#include <atomic>
#include <mutex>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/describe.hpp"

namespace boids::gateway {

class SocketPeer final : public session::Peer {
 public:
  explicit SocketPeer(net::Socket socket) : socket_(std::move(socket)) {}

  void send(Bytes message) override { socket_.send(std::move(message)); }
  void reply(Bytes message) override {
    --unanswered;
    send(std::move(message));
  }
  void offer(Bytes message) override { socket_.offer(std::move(message)); }
  bool connected() const override { return open; }
  std::optional<sim::Cursor> cursor() const override {
    const std::lock_guard lock(cursor_mutex_);
    return cursor_;
  }

  void set_cursor(const std::optional<sim::Cursor>& cursor) {
    const std::lock_guard lock(cursor_mutex_);
    cursor_ = cursor;
  }

  std::atomic<int> unanswered = 0;
  std::atomic<bool> open = true;

 private:
  net::Socket socket_;
  mutable std::mutex cursor_mutex_;
  std::optional<sim::Cursor> cursor_;
};

Connection::Connection(net::Loop& loop, session::Runner& session, std::uint32_t id,
                       std::function<void()> on_ended)
    : session_(session), id_(id), on_ended_(std::move(on_ended)), hello_timer_(loop) {}

void Connection::on_open(net::Socket socket, std::string_view path) {
  socket_ = std::move(socket);
  path = path.substr(0, path.find('?'));
  path_ = path.substr(std::min(path.find_first_not_of('/'), path.size()));
  hello_timer_.start(hello_timeout, [this] { complain({"no hello came in time"}); });
}

void Connection::on_message(std::string_view bytes) {
  if (turned_away_) return;
  v1::ClientMessage message;
  if (!wire::parse(bytes, message)) {
    complain({"malformed message: it is not a boids.v1.ClientMessage in binary protobuf"});
  } else if (message.kind_case() == v1::ClientMessage::KIND_NOT_SET) {
    complain({"the message is empty, or of a kind that this server does not know"});
  } else if (message.has_hello()) {
    if (const auto greeted = on_hello(message.hello()); !greeted) complain(greeted.error());
  } else if (!peer_) {
    complain({"the first message must be a hello"});
  } else if (message.has_request()) {
    on_request(message.request());
  } else if (const auto cursor = decode_input(message.input(), peer_->member_id)) {
    peer_->set_cursor(*cursor);
  } else {
    complain(cursor.error());
  }
}

void Connection::on_close(const std::string& /*reason*/) {
  hello_timer_.cancel();
  if (peer_) {
    peer_->open = false;
    if (peer_->member_id != 0) session_.leave(peer_);
  }
  on_ended_();
}

Result<> Connection::on_hello(const v1::Hello& hello) {
  if (peer_) return Error{"a connection has only one hello"};
  if (hello.version() != wire::protocol_version) {
    return Error{"this server speaks protocol version " + std::to_string(wire::protocol_version) +
                     ", not " + std::to_string(hello.version()),
                 "version"};
  }
  if (!v1::Encoding_IsValid(hello.encoding())) {
    return Error{"this server does not know encoding " + std::to_string(hello.encoding()),
                 "encoding"};
  }
  const std::string& wanted = hello.session().empty() ? path_ : hello.session();
  if (!wanted.empty() && wanted != session_.name()) {
    return Error{
        "there is no session " + in_quotes(wanted) + "; this server has " + session_.name(),
        "session", Error::Code::not_found};
  }
  hello_timer_.cancel();
  peer_ = std::make_shared<SocketPeer>(socket_);
  peer_->name = printable(trimmed(hello.name()), wire::max_name_bytes);
  if (peer_->name.empty()) peer_->name = "guest " + std::to_string(id_);
  peer_->member_id = hello.join() ? id_ : 0;
  peer_->wants_snapshots = hello.encoding() != v1::ENCODING_UNSPECIFIED;
  session_.greet(peer_);
  return Done{};
}

void Connection::on_request(const v1::Request& request) {
  const session::Caller caller{peer_, request.id()};
  if (++peer_->unanswered > max_unanswered_requests) {
    session::refuse(
        caller, {"a connection may have " + counted(max_unanswered_requests, "unanswered request") +
                     "; wait for replies",
                 "", Error::Code::limit});
    return;
  }
  auto decoded = decoder_.decode(request);
  if (!decoded) {
    session::refuse(caller, decoded.error());
  } else if (auto* command = std::get_if<session::Command>(&*decoded)) {
    session_.submit(caller, std::move(*command));
  } else if (auto* read = std::get_if<session::Read>(&*decoded)) {
    session_.submit(caller, std::move(*read));
  } else {
    session::answer(caller, {});
  }
}

void Connection::complain(const Error& error) {
  v1::ServerMessage message;
  *message.mutable_error() = wire::to_wire(error);
  socket_.send(wire::serialised(message));
  if (peer_) return;
  turned_away_ = true;
  close(net::CloseCode::refused, error.message);
}

}  // namespace boids::gateway
