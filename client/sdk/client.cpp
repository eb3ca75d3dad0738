#include "client/sdk/client.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include <pwd.h>
#include <unistd.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::sdk {
namespace {

constexpr Duration first_retry_delay = std::chrono::milliseconds(100);
constexpr Duration longest_retry_delay = std::chrono::seconds(2);
constexpr Duration welcome_timeout = std::chrono::seconds(30);
constexpr net::SocketLimits limits{wire::max_server_message_bytes,
                                   8 * wire::max_client_message_bytes};

}  // namespace

/// The socket keeps its receiver alive, so this stands in for a client that may be gone.
class Client::Link final : public net::Receiver {
 public:
  explicit Link(Client* owner) : client(owner) {}

  void on_open(net::Socket socket, std::string_view /*path*/) override {
    if (client != nullptr) {
      client->on_open(std::move(socket));
    } else {
      socket.close(net::CloseCode::normal, "");
    }
  }
  void on_message(std::string_view message) override {
    if (client != nullptr) client->on_message(message);
  }
  void on_close(const std::string& reason) override {
    if (client != nullptr) client->on_close(reason);
  }

  Client* client;
};

Client::Client(net::Loop& loop, Options options, Callbacks callbacks)
    : loop_(loop),
      options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      link_(std::make_shared<Link>(this)),
      timer_(loop) {
  dial();
}

Client::~Client() {
  link_->client = nullptr;
  socket_.close(net::CloseCode::normal, "");
}

void Client::dial() { net::dial(loop_, options_.url, limits, link_); }

void Client::on_open(net::Socket socket) {
  socket_ = std::move(socket);
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(wire::protocol_version);
  hello.set_session(options_.url.session);
  hello.set_name(printable(options_.name, wire::max_name_bytes));
  hello.set_join(options_.join);
  if (options_.snapshots) hello.set_encoding(v1::ENCODING_PLAIN);
  socket_.send(wire::serialised(message));
  timer_.start(welcome_timeout,
               [this] { socket_.close(net::CloseCode::refused, "no welcome came in time"); });
}

void Client::on_message(std::string_view bytes) {
  v1::ServerMessage message;
  if (!wire::parse(bytes, message)) {
    socket_.close(net::CloseCode::refused, "the server sent something that is not a Boids message");
  } else if (message.has_welcome()) {
    timer_.cancel();
    replica_ = Replica::from(message.welcome());
    connected_ = true;
    trouble_.clear();
    retry_delay_ = {};
    if (callbacks_.on_welcome) callbacks_.on_welcome();
  } else if (message.has_error()) {
    complaint_ = wire::from_wire(message.error()).message;
  } else if (message.has_reply()) {
    on_reply(std::move(*message.mutable_reply()));
  } else if (message.has_event()) {
    replica_.apply(message.event().update());
    if (callbacks_.on_event) callbacks_.on_event(message.event());
  } else if (message.has_snapshot() && callbacks_.on_snapshot) {
    callbacks_.on_snapshot(message.snapshot());
  }
}

void Client::on_reply(v1::Reply reply) {
  const auto waiting = unanswered_.extract(reply.id());
  if (waiting.empty()) return;
  if (reply.has_error()) {
    waiting.mapped()(wire::from_wire(reply.error()));
  } else {
    waiting.mapped()(std::move(reply));
  }
}

void Client::on_close(const std::string& reason) {
  const std::string cause = complaint_.empty() ? reason : complaint_;
  trouble_ = (connected_ ? "lost the connection to " : "cannot connect to ") + options_.url.text() +
             (cause.empty() ? "" : ": " + cause);
  connected_ = false;
  complaint_.clear();
  timer_.cancel();
  if (options_.retry) {
    retry_delay_ = std::clamp(2 * retry_delay_, first_retry_delay, longest_retry_delay);
    timer_.start(retry_delay_, [this] { dial(); });
  }
  for (const auto& [id, waiting] : std::exchange(unanswered_, {})) {
    waiting(Error{trouble_, "", Error::Code::unavailable});
  }
}

void Client::send(v1::Request request, OnReply on_reply) {
  if (!connected_) {
    on_reply(
        Error{trouble_.empty() ? "not connected yet" : trouble_, "", Error::Code::unavailable});
    return;
  }
  v1::ClientMessage message;
  request.set_id(++last_request_id_);
  *message.mutable_request() = std::move(request);
  unanswered_[last_request_id_] = std::move(on_reply);
  socket_.send(wire::serialised(message));
}

void Client::send_input(const v1::Input& input) const {
  if (!connected_) return;
  v1::ClientMessage message;
  *message.mutable_input() = input;
  socket_.offer(wire::serialised(message));
}

Result<> Client::wait_until_connected() {
  while (!connected_ && trouble_.empty()) loop_.run_one_until(Time::max());
  if (connected_) return Done{};
  return Error{trouble_, "", Error::Code::unavailable};
}

Result<v1::Reply> Client::call(v1::Request request) {
  std::optional<Result<v1::Reply>> answer;
  send(std::move(request), [&answer](const Result<v1::Reply>& reply) { answer = reply; });
  while (!answer) loop_.run_one_until(Time::max());
  return std::move(*answer);
}

std::string default_member_name() {
  if (const char* const user = std::getenv("USER")) return user;
  const passwd* const account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : "";
}

}  // namespace boids::sdk
