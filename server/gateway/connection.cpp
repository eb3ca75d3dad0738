#include "server/gateway/connection.hpp"

#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/out_of_memory.hpp"
#include "common/core/text.hpp"
#include "common/wire/json.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/gateway/gateway.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::gateway {
namespace {

/// Every member must download an event, so a command that causes a large one counts as several.
constexpr double event_bytes_per_request = 1000;
/// Messages a second, beyond twice the command rate: room for cursors and acknowledgements.
constexpr double spare_traffic = 1000;
constexpr double bytes_per_message = 1000;
TokenBucket bucket_for(double per_second) { return {per_second, 2 * per_second}; }

template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};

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
    peer_->requester = {address(), number_};
    session_name_ = gateway_.settings().paths.session_in(request.path);
    return std::nullopt;
  }
  phase_ = Phase::ending;
  if (!format) return net::HttpResponse{400, format.error().message + "\n"};
  if (admitted) return gateway_.page(request, *admitted);
  gateway_.count_refusal(admitted.error());
  gateway_.warn("refused " + address() + ": " + admitted.error().message);
  return net::HttpResponse{403, admitted.error().message + "\n"};
}

std::string Connection::server_urls() const { return gateway_.settings().paths.urls(); }

void Connection::on_open(net::Socket /*socket*/, const net::RemoteEndpoint& /*remote*/) {
  hello_timer_.start(hello_timeout, [this] { complain({"no hello came in time"}); });
}

void Connection::on_message(std::string_view bytes) {
  if (is_ending() || !take_traffic(bytes.size())) return;
  Scheduler& scheduler = gateway_.scheduler();
  if (scheduler.has_time()) {
    scheduler.run([&] { take_message(bytes); });
    return;
  }
  socket_.hold();  // So a connection has one message waiting at most.
  scheduler.post(
      peer_->requester, [this, keep_alive = shared_from_this(), copy = std::string(bytes)] {
        socket_.release(phase_ == Phase::inside ? peer_->max_message_bytes : max_hello_bytes);
        take_message(copy);
      });
}

void Connection::take_message(std::string_view bytes) {
  if (is_ending() || gateway_.shutting_down()) return;
  if (own_turn_from_ != Time::max() && bytes.size() > max_hello_bytes)
    own_turn_from_ = Clock::now() + time_as_newcomer;
  // With nothing waiting, no later message can overtake an earlier one.
  if (Clock::now() >= own_turn_from_ && peer_->unanswered == 0 && member_id() != 0)
    count_as_holder();
  v1::ClientMessage message;
  if (const auto parsed = peer_->format.parse(bytes, message); !parsed) {
    on_malformed(bytes, parsed.error());
  } else if (message.kind_case() == v1::ClientMessage::KIND_NOT_SET) {
    complain({"the message is empty, or of a kind that this server does not know"});
  } else if (message.has_hello() && phase_ == Phase::before_hello) {
    on_hello(message.hello());
  } else if (message.has_hello()) {
    complain({"a connection has only one hello"});
  } else if (phase_ != Phase::inside) {
    complain({"the first message must be a hello"});
  } else if (message.has_request()) {
    const session::Caller caller{peer_, message.request().id(), message.request().gesture()};
    if (const auto taken =
            unless_out_of_memory([&] { return on_request(caller, message.request()); });
        !taken)
      refuse(caller, taken.error());
  } else if (const auto taken = on_input(message.input()); !taken) {
    complain(taken.error());
  }
}

/// A personal token is one person's. A key or an invite may be in use in several places.
void Connection::count_as_holder() {
  peer_->requester.group =
      token_.id() + (token_.kind() == v1::Token::KIND_PERSONAL ? "" : " " + address());
  own_turn_from_ = Time::max();
}

/// If a malformed JSON request has an id, the error goes as its reply, since its sender waits for
/// that.
void Connection::on_malformed(std::string_view bytes, const Error& error) {
  const std::uint64_t id =
      phase_ == Phase::inside && subprotocol().is_text ? wire::request_id_in(bytes) : 0;
  if (id == 0) {
    complain(error, "malformed message");
    return;
  }
  ++peer_->unanswered;
  refuse({peer_, id}, error);
}

void Connection::on_control(std::optional<std::uint32_t> number) {
  if (!take_traffic(0) || !number || !peer_->viewer) return;
  const std::lock_guard lock(peer_->viewer->mutex);
  peer_->viewer->throttle.on_pong(*number, Clock::now());
}

bool Connection::take_traffic(std::size_t bytes) {
  const Time now = last_heard_ = Clock::now();
  const bool by_size = peer_->role != v1::ROLE_ADMIN;
  traffic_.charge(now, 1 + (by_size ? static_cast<double>(bytes) / bytes_per_message : 0));
  if (traffic_.left(now) >= 0) return true;
  if (!is_ending())
    gateway_.warn("disconnected " + holder_.name + " at " + address() + " for flooding");
  end(Error::over_limit("disconnected for flooding: far more than " +
                        counted(gateway_.settings().limits.commands_per_second, "message") +
                        " a second"));
  return false;
}

void Connection::on_close(const net::CloseReason& reason) {
  using Cause = net::CloseReason::Cause;
  // A port scan or a TCP health check connects and goes, which is worth no warning.
  if ((phase_ == Phase::before_hello && reason.cause != Cause::peer_went_away) ||
      reason.cause == Cause::peer_too_slow)
    gateway_.warn("lost " + (holder_.name.empty() ? "a client" : holder_.name) + " at " +
                  address() + ": " +
                  (reason.text.empty() ? "it does not speak HTTP" : reason.text));
  spdlog::debug("connection {} from {} ended: {}", number_, address(), printable(reason.text));
  leave();
  gateway_.forget(*this);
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
    return Error::over_limit("a connection may have " +
                             counted(max_unanswered_requests, "unanswered request") +
                             "; wait for replies");
  }
  TRY(charge_for(request));
  if (request.deadline_us() != 0 && wire::microseconds_of(Clock::now()) > request.deadline_us())
    return Error{"nothing was changed, because the request took too long to reach the server",
                 "deadline_us", Error::Code::unavailable};
  TRY(check_permission(token_, request));
  if (peer_->present_role() < wire::rules_of(request.kind_case()).role)
    return Error::forbidden("an admin has made you a watcher");
  if (!session_ && wire::rules_of(request.kind_case()).scope == wire::RequestRules::Scope::session)
    return Error{"that request needs a session, and this connection is in the lobby"};
  if (Tracer::is_needed_for(request)) return trace(caller, request);
  dispatch(caller, TRY(decoder_.decode(request, gateway_.settings().limits.boids)));
  return Done{};
}

/// No later message is read meanwhile, so the connection's commands keep their order.
Result<> Connection::trace(const session::Caller& caller, const v1::Request& request) {
  TRY(gateway_.tracer().decode(
      request, peer_,
      [this, caller, keep_alive = shared_from_this()](const Result<Decoded>& decoded) {
        socket_.release(peer_->max_message_bytes);
        if (is_ending() || gateway_.shutting_down()) return;
        decoded ? dispatch(caller, *decoded) : refuse(caller, decoded.error());
      }));
  socket_.hold();
  return Done{};
}

void Connection::refuse(const session::Caller& caller, const Error& error) {
  gateway_.count_refusal(error);
  session::refuse(caller, error);
}

void Connection::dispatch(const session::Caller& caller, Decoded request) {
  v1::Reply reply;
  const Overloaded handlers{
      [&](session::Command& command) { session_->submit(caller, std::move(command)); },
      [&](session::Read& read) { session_->submit(caller, std::move(read)); },
      [&](Incomplete&) { session::answer(caller, reply); },
      [&](HostingRequest& hosting) { serve_hosting(gateway_, *this, caller, hosting); },
      [&](v1::GetTime&) {
        reply.set_time_us(wire::microseconds_of(Clock::now()));
        session::answer(caller, reply);
      },
      [&](v1::ListScenarios&) {
        if (session_) {
          session_->submit(caller, session::ListScenarios{});  // Its reply has the tick too.
          return;
        }
        *reply.mutable_scenarios() = session::scenario_list();
        session::answer(caller, reply);
      }};
  std::visit(handlers, request);
}

Result<> Connection::charge_for(const v1::Request& request) {
  const Time now = Clock::now();
  const double events =
      static_cast<double>(peer_->event_bytes.exchange(0)) / event_bytes_per_request;
  if (peer_->role != v1::ROLE_ADMIN) requests_.charge(now, std::floor(events));
  // An import, edit or export counts once, however many chunks it has. A script that waits for each
  // step or edit of boids before it asks for the next is held back by the work itself.
  const bool in_lockstep = (request.has_step() || request.has_edit_boids()) &&
                           peer_->role == v1::ROLE_ADMIN && peer_->unanswered == 1;
  if (in_lockstep || request.import_boids().offset() != 0 || request.edit_boids().chunk() != 0 ||
      request.export_boids().offset() != 0) {
    if (peer_->role == v1::ROLE_ADMIN) traffic_.charge(now, -1);
    return Done{};
  }
  if (requests_.take(now)) return Done{};
  return Error{"too many requests: this server takes " +
                   std::to_string(gateway_.settings().limits.commands_per_second) +
                   " a second from a connection",
               "commands_per_second", Error::Code::limit};
}

Result<> Connection::on_input(const v1::Input& input) {
  if (!joins_) return Error{"only a member can send input; set join in the hello"};
  if (input.has_pushes() && peer_->role != v1::ROLE_ADMIN)
    return Error::forbidden("pushing boids is only for admins");
  const auto pointing = TRY(decode_input(input));
  const auto view = TRY(decode_view(input.has_view() ? &input.view() : nullptr));
  const bool changes_seat = peer_->spectates.exchange(input.spectates()) != input.spectates();
  if (peer_->set_input(pointing) || changes_seat) session_->notice_cursor(*peer_);
  if (!peer_->viewer) return Done{};
  const std::lock_guard lock(peer_->viewer->mutex);
  peer_->viewer->view = view;
  peer_->viewer->keyframes_asked = input.keyframes_asked();
  peer_->viewer->is_suspended = input.suspend_snapshots();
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
  peer_->is_cut_off = true;
  leave();
  v1::ServerMessage message;
  *message.mutable_error() = wire::to_wire(why);
  message.mutable_error()->set_closing(true);
  peer_->send(wire::serialised(message));
  socket_.close(gateway_.shutting_down() ? net::CloseCode::going_away : net::CloseCode::refused,
                why.message);
}

}  // namespace boids::gateway
