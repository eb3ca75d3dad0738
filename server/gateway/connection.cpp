#include "server/gateway/connection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/json.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"
#include "server/gateway/gateway.hpp"
#include "server/gateway/hosting.hpp"
#include "server/gateway/permissions.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::gateway {
namespace {

/// Every member must download an event, so a command that causes a large one counts as several.
constexpr double event_bytes_per_request = 1000;
/// Messages a second, beyond twice the command rate: room for cursors and acknowledgements.
constexpr double spare_traffic = 1000;
constexpr double bytes_per_message = 1000;
constexpr std::size_t min_client_key_bytes = 16;
constexpr std::size_t max_client_key_bytes = 64;

TokenBucket bucket_for(double per_second) { return {per_second, 2 * per_second}; }

Result<> check_form(const v1::Hello& hello) {
  if (hello.version() != wire::protocol_version) {
    return Error{"this server speaks protocol version " + std::to_string(wire::protocol_version) +
                     ", not " + std::to_string(hello.version()),
                 "version"};
  }
  if (!v1::Encoding_IsValid(hello.encoding()))
    return Error{"this server does not know encoding " + std::to_string(hello.encoding()),
                 "encoding"};
  if (const std::size_t size = hello.client_key().size();
      size != 0 && (size < min_client_key_bytes || size > max_client_key_bytes))
    return Error{"a client key is 16 to 64 random characters, not " + std::to_string(size),
                 "client_key"};
  if (hello.lobby() && hello.join()) return Error{"the lobby has no members", "join"};
  return Done{};
}

}  // namespace

Connection::Connection(Gateway& gateway, std::uint64_t number, net::Socket socket,
                       std::string address)
    : gateway_(gateway),
      number_(number),
      socket_(std::move(socket)),
      origin_{std::move(address)},
      hello_timer_(gateway.loop()),
      peer_(std::make_shared<SocketPeer>(socket_)),
      requests_(bucket_for(static_cast<double>(gateway.settings().limits.commands_per_second))),
      traffic_(bucket_for(2 * static_cast<double>(gateway.settings().limits.commands_per_second) +
                          spare_traffic)) {}

std::optional<net::HttpResponse> Connection::on_request(const net::HttpRequest& request) {
  const auto admitted = gateway_.settings().origin_policy.admit(request, origin_.address);
  const auto format = MessageFormat::chosen_by(request);
  if (admitted && request.upgrade && format) {
    peer_->format = *format;
    origin_ = *admitted;
    session_name_ =
        request.path.substr(std::min(request.path.find_first_not_of('/'), request.path.size()));
    return std::nullopt;
  }
  phase_ = Phase::ending;
  if (!format) return net::HttpResponse{400, format.error().message + "\n"};
  if (admitted) return gateway_.page(request, *admitted);
  gateway_.count_refusal(admitted.error());
  gateway_.warn("refused " + address() + ": " + admitted.error().message);
  return net::HttpResponse{403, admitted.error().message + "\n"};
}

void Connection::on_open(net::Socket /*socket*/, const net::RemoteEndpoint& /*remote*/) {
  hello_timer_.start(hello_timeout, [this] { complain({"no hello came in time"}); });
}

void Connection::on_message(std::string_view bytes) {
  if (is_ending() || gateway_.shutting_down() || !count_traffic(bytes.size())) return;
  v1::ClientMessage message;
  if (const auto parsed = peer_->format.parse(bytes, message); !parsed) {
    on_malformed(bytes, parsed.error());
  } else if (message.kind_case() == v1::ClientMessage::KIND_NOT_SET) {
    complain({"the message is empty, or of a kind that this server does not know"});
  } else if (message.has_hello()) {
    if (const auto greeted = on_hello(message.hello()); !greeted) complain(greeted.error());
  } else if (phase_ != Phase::inside) {
    complain({"the first message must be a hello"});
  } else if (message.has_request()) {
    const session::Caller caller{peer_, message.request().id()};
    if (const auto taken = on_request(caller, message.request()); !taken) {
      gateway_.count_refusal(taken.error());
      session::refuse(caller, taken.error());
    }
  } else if (const auto taken = on_input(message.input()); !taken) {
    complain(taken.error());
  }
}

/// Whoever wrote a request by hand is waiting for the reply with its id.
void Connection::on_malformed(std::string_view bytes, const Error& error) {
  const std::uint64_t id =
      phase_ == Phase::inside && subprotocol().is_text ? wire::request_id_in(bytes) : 0;
  if (id == 0) {
    complain(error, "malformed message");
    return;
  }
  gateway_.count_refusal(error);
  ++peer_->unanswered;
  session::refuse({peer_, id}, error);
}

void Connection::on_control(std::optional<std::uint32_t> number) {
  if (!count_traffic(0) || !number || !peer_->viewer) return;
  const std::lock_guard lock(peer_->viewer->mutex);
  peer_->viewer->throttle.on_pong(*number, Clock::now());
}

bool Connection::count_traffic(std::size_t bytes) {
  const Time now = Clock::now();
  const bool by_size = peer_->role != v1::ROLE_ADMIN;
  traffic_.charge(now, 1 + (by_size ? static_cast<double>(bytes) / bytes_per_message : 0));
  if (traffic_.left(now) >= 0) return true;
  if (!is_ending())
    gateway_.warn("disconnected " + peer_->name + " at " + address() + " for flooding");
  end({"disconnected for flooding: far more than " +
           counted(gateway_.settings().limits.commands_per_second, "message") + " a second",
       "", Error::Code::limit});
  return false;
}

void Connection::on_close(const std::string& reason) {
  // A port scan or a TCP health check connects and goes, which is worth no warning.
  if ((phase_ == Phase::before_hello && reason != net::peer_went_away) ||
      reason.starts_with(net::peer_reads_too_slowly))
    gateway_.warn("lost " + (peer_->name.empty() ? "a client" : peer_->name) + " at " + address() +
                  ": " + (reason.empty() ? "it does not speak HTTP" : reason));
  spdlog::debug("connection {} from {} ended: {}", number_, address(), printable(reason));
  leave();
  gateway_.forget(*this);
}

Result<> Connection::on_hello(const v1::Hello& hello) {
  if (phase_ != Phase::before_hello) return Error{"a connection has only one hello"};
  phase_ = Phase::entering;
  socket_.hold();
  gateway_.access().catch_up([self = shared_from_this(), hello] {
    if (self->is_ending()) return;
    if (const auto admitted = self->admit(hello); !admitted) self->complain(admitted.error());
  });
  return Done{};
}

Result<> Connection::admit(const v1::Hello& hello) {
  if (auto identified = identify(hello); !identified) return identified;
  if (auto viewing = start_viewing(hello); !viewing) return viewing;
  if (auto established = gateway_.establish(*this); !established) return established;
  hello_timer_.cancel();
  if (hello.lobby()) {
    enter();
  } else {
    gateway_.directory().open(session_name_,
                              std::bind_front(&Connection::on_session_open, shared_from_this()));
  }
  return Done{};
}

Result<> Connection::identify(const v1::Hello& hello) {
  if (auto formed = check_form(hello); !formed) return formed;
  auto token = gateway_.access().authenticate(hello.token(), origin_);
  if (!token) return token.error();
  token_ = std::move(*token);
  if (!hello.session().empty()) session_name_ = hello.session();
  if (session_name_.empty())
    session_name_ = token_.session().empty() ? directory::main_session : token_.session();
  if (hello.lobby()) {
    session_name_.clear();
  } else if (!auth::covers(token_, session_name_)) {
    return Error{
        "the token is for the session " + token_.session() + ", not " + in_quotes(session_name_),
        "session", Error::Code::forbidden};
  }
  joins_ = hello.join();
  peer_->name = printable(trimmed(hello.name()), wire::max_name_bytes);
  if (peer_->name.empty()) peer_->name = "guest";
  peer_->role = token_.role();
  if (!hello.client_key().empty())
    peer_->client_key = auth::head_of(auth::digest(hello.client_key()));

  const std::uint64_t largest = gateway_.settings().limits.message_bytes;
  peer_->max_message_bytes = static_cast<std::uint32_t>(
      peer_->role == v1::ROLE_ADMIN
          ? largest
          : std::min<std::uint64_t>(largest, max_non_admin_message_bytes));
  return Done{};
}

Result<> Connection::start_viewing(const v1::Hello& hello) {
  if (!joins_ || hello.encoding() == v1::ENCODING_UNSPECIFIED) return Done{};
  const auto view = decode_view(hello.has_view() ? &hello.view() : nullptr);
  if (!view) return view.error();
  const auto viewer = std::make_shared<SocketViewer>(socket_, peer_->format, hello.encoding());
  viewer->view = *view;
  viewer->deliver(viewer->throttle.first_probe(Clock::now()), nullptr, std::nullopt);
  peer_->viewer = viewer;
  return Done{};
}

bool Connection::replaces(const Connection& older) const {
  return &older != this && joins_ && older.joins_ && peer_->client_key != 0 &&
         peer_->client_key == older.peer_->client_key && session_name_ == older.session_name_;
}

void Connection::on_session_open(const Result<directory::Directory::Found>& opened) {
  if (is_ending()) return;
  if (!opened) {
    complain(opened.error());
    return;
  }
  if (!opened->session) {
    redirect(opened->server);
    return;
  }
  session_ = opened->session;
  if (!joins_ || token_.kind() != v1::Token::KIND_INVITE) {
    enter();
    return;
  }
  gateway_.access().trade(
      token_, peer_->name, [self = shared_from_this()](const Result<v1::Token>& personal) {
        if (self->is_ending()) return;
        // If it cannot be stored, the member still gets in, on the invite itself.
        if (personal) {
          self->token_ = *personal;
          self->peer_->personal_token = std::exchange(*self->token_.mutable_secret(), "");
        } else {
          self->gateway_.warn(personal.error().message);
        }
        self->enter();
      });
}

void Connection::enter() {
  phase_ = Phase::inside;
  peer_->servers = gateway_.directory().servers();
  if (session_) {
    session_->greet(peer_, joins_);
  } else {
    peer_->send(session::welcome("", *peer_, nullptr));
  }
  socket_.release(peer_->max_message_bytes);
  if (!joins_) return;
  for (const auto& older : gateway_.established()) {
    if (replaces(*older))
      older->end({"this member has connected again", "", Error::Code::forbidden});
  }
}

void Connection::leave() {
  hello_timer_.cancel();
  peer_->open = false;
  if (phase_ == Phase::inside && joins_) session_->leave(peer_);
  phase_ = Phase::ending;
  session_.reset();
  decoder_ = {};
}

Result<> Connection::on_request(const session::Caller& caller, const v1::Request& request) {
  gateway_.count_request();
  if (++peer_->unanswered > max_unanswered_requests) {
    return Error{"a connection may have " + counted(max_unanswered_requests, "unanswered request") +
                     "; wait for replies",
                 "", Error::Code::limit};
  }
  if (auto charged = charge_for(request); !charged) return charged;
  if (auto permitted = check_permission(token_, request); !permitted) return permitted;
  if (wire::concerns_server(request.kind_case())) {
    serve_hosting(gateway_, caller, token_, session_name_, request);
    return Done{};
  }
  if (request.has_get_time() || (!session_ && request.has_list_scenarios())) {
    v1::Reply reply;
    if (request.has_get_time()) reply.set_time_us(wire::microseconds_of(Clock::now()));
    if (request.has_list_scenarios()) *reply.mutable_scenarios() = session::scenario_list();
    session::answer(caller, std::move(reply));
    return Done{};
  }
  if (!session_) return Error{"that request needs a session, and this connection is in the lobby"};
  auto decoded = decoder_.decode(request, gateway_.settings().limits.boids);
  if (!decoded) return decoded.error();
  if (auto* command = std::get_if<session::Command>(&*decoded)) {
    session_->submit(caller, std::move(*command));
  } else if (auto* read = std::get_if<session::Read>(&*decoded)) {
    session_->submit(caller, std::move(*read));
  } else {
    session::answer(caller, {});
  }
  return Done{};
}

Result<> Connection::charge_for(const v1::Request& request) {
  const Time now = Clock::now();
  const double events =
      static_cast<double>(peer_->event_bytes.exchange(0)) / event_bytes_per_request;
  if (peer_->role != v1::ROLE_ADMIN) requests_.charge(now, std::floor(events));
  // An import or export counts once, however many chunks it has.
  if (request.import_boids().offset() != 0 || request.export_boids().offset() != 0) {
    if (peer_->role == v1::ROLE_ADMIN) traffic_.charge(now, -1);
    return Done{};
  }
  if (requests_.take(now)) return Done{};
  return Error{"too many requests: this server takes " +
                   std::to_string(gateway_.settings().limits.commands_per_second) +
                   " a second from a connection",
               "", Error::Code::limit};
}

Result<> Connection::on_input(const v1::Input& input) {
  if (!joins_) return Error{"only a member has inputs; say join in the hello"};
  const auto cursor = decode_input(input);
  if (!cursor) return cursor.error();
  const auto view = decode_view(input.has_view() ? &input.view() : nullptr);
  if (!view) return view.error();
  if (peer_->set_cursor(*cursor)) session_->notice_cursor(*peer_);
  if (!peer_->viewer) return Done{};
  const std::lock_guard lock(peer_->viewer->mutex);
  peer_->viewer->view = *view;
  peer_->viewer->keyframes_asked = input.keyframes_asked();
  return Done{};
}

void Connection::complain(const Error& error, const std::string& for_the_log) {
  gateway_.count_refusal(error);
  if (phase_ != Phase::inside) {
    gateway_.warn("refused " + address() + ": " + for_the_log);
    end(error);
    return;
  }
  v1::ServerMessage message;
  *message.mutable_error() = wire::to_wire(error);
  peer_->send(wire::serialised(message));
}

void Connection::kick(const Error& why) {
  peer_->kicked = true;
  end(why);
}

void Connection::redirect(const std::string& server) {
  if (is_ending()) return;
  leave();
  v1::ServerMessage message;
  v1::Redirect& out = *message.mutable_redirect();
  out.set_url(server + "/" + session_name_);
  for (const std::string& each : gateway_.directory().servers()) out.add_servers(each);
  peer_->send(wire::serialised(message));
  socket_.close(net::CloseCode::going_away, "go to " + server);
}

void Connection::end(const Error& why) {
  if (is_ending()) return;
  leave();
  v1::ServerMessage message;
  *message.mutable_error() = wire::to_wire(why);
  message.mutable_error()->set_closing(true);
  peer_->send(wire::serialised(message));
  socket_.close(gateway_.shutting_down() ? net::CloseCode::going_away : net::CloseCode::refused,
                why.message);
}

}  // namespace boids::gateway
