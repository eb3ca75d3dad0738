// A Connection's way from its hello to its welcome.

#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"
#include "server/gateway/connection.hpp"
#include "server/gateway/gateway.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::gateway {
namespace {

/// The viewer and the page say something at least once a second, unless they are hidden.
constexpr Duration longest_silence_of_a_window = std::chrono::seconds(3);

Result<> check_key(const std::string& key, const std::string& kind) {
  if (key.empty() || (key.size() >= 16 && key.size() <= 64)) return Done{};
  return Error{
      "a " + kind + " key is 16 to 64 random characters, not " + std::to_string(key.size()),
      kind + "_key"};
}

std::uint64_t hash_of(const std::string& key) {
  return key.empty() ? 0 : auth::head_of(auth::digest(key));
}

Result<> check_form(const v1::Hello& hello) {
  if (hello.version() != wire::protocol_version) {
    return Error{"this server speaks protocol version " + std::to_string(wire::protocol_version) +
                     ", not " + std::to_string(hello.version()),
                 "version"};
  }
  if (!v1::Encoding_IsValid(hello.encoding()))
    return Error{"this server does not know encoding " + std::to_string(hello.encoding()),
                 "encoding"};
  TRY(check_key(hello.client_key(), "client"));
  TRY(check_key(hello.device_key(), "device"));
  if (hello.lobby() && hello.join())
    return Error{"a hello cannot ask both for the lobby and to join a session", "join"};
  return Done{};
}

}  // namespace

// If the connection ends during one of the waits, the rest of this is never run.
net::Detached Connection::on_hello(v1::Hello hello) {
  const std::shared_ptr<Connection> keep_alive = shared_from_this();
  phase_ = Phase::entering;
  socket_.hold();

  co_await fetch_token_news();
  if (const auto admitted = admit(hello); !admitted) co_return complain(admitted.error());
  if (hello.lobby()) co_return enter();

  const auto found = co_await open_session();
  if (!found) co_return complain(found.error());
  if (!found->session) co_return redirect(found->server);
  session_ = found->session;

  if (joins_ && token_.kind() == v1::Token::KIND_INVITE) {
    const auto personal = co_await trade_invite();
    if (personal) {
      token_ = *personal;
      peer_->personal_token = std::exchange(*token_.mutable_secret(), "");
      own_turn_from_ = Clock::now() + time_as_newcomer;
    } else {
      gateway_.warn(personal.error().message);  // The member still gets in, on the invite itself.
    }
  }
  enter();
}

/// In a cluster, the token may have just been made or revoked on another server.
net::CallbackResult<Done> Connection::fetch_token_news() {
  return {[this](const auto& then) { gateway_.access().catch_up([then] { then(Done{}); }); },
          [this] { return is_ending(); }};
}

net::CallbackResult<Result<directory::Directory::Found>> Connection::open_session() {
  return {[this](const auto& then) { gateway_.directory().open(session_name_, then); },
          [this] { return is_ending(); }};
}

net::CallbackResult<Result<v1::Token>> Connection::trade_invite() {
  return {[this](const auto& then) { gateway_.access().trade(token_, holder_, then); },
          [this] { return is_ending(); }};
}

Result<> Connection::admit(const v1::Hello& hello) {
  TRY(identify(hello));
  TRY(start_viewing(hello));
  TRY(gateway_.establish(*this));
  hello_timer_.cancel();
  return Done{};
}

Result<> Connection::identify(const v1::Hello& hello) {
  TRY(check_form(hello));
  token_ = TRY(gateway_.access().authenticate(hello.token(), origin_));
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
  const std::string name = printable(trimmed(hello.name()), wire::max_name_bytes);
  peer_->set_name(name.empty() ? "guest" : name);
  peer_->spectates = hello.spectates();
  holder_ = {peer_->name(), hash_of(hello.device_key()), hash_of(hello.client_key())};
  TRY(gateway_.access().check_not_kicked(token_, holder_, session_name_));
  if (joins_) gateway_.access().note_holder(token_, holder_);
  peer_->role = token_.role();
  peer_->client_key = holder_.client;
  peer_->device_key = holder_.device;
  count_as_holder();

  const std::uint64_t largest = gateway_.settings().limits.message_bytes;
  peer_->max_message_bytes = static_cast<std::uint32_t>(
      peer_->role == v1::ROLE_ADMIN
          ? largest
          : std::min<std::uint64_t>(largest, max_non_admin_message_bytes));
  return Done{};
}

Result<> Connection::start_viewing(const v1::Hello& hello) {
  if (!joins_ || hello.encoding() == v1::ENCODING_UNSPECIFIED) return Done{};
  const auto view = TRY(decode_view(hello.has_view() ? &hello.view() : nullptr));
  const auto viewer = std::make_shared<SocketViewer>(socket_, peer_->format, hello.encoding());
  viewer->view = view;
  viewer->deliver(viewer->throttle.first_probe(Clock::now()), nullptr, std::nullopt);
  peer_->viewer = viewer;
  return Done{};
}

bool Connection::replaces(const Connection& older) const {
  return &older != this && joins_ && older.joins_ && peer_->client_key != 0 &&
         peer_->client_key == older.peer_->client_key && session_name_ == older.session_name_;
}

/// Whether the same person has opened a new window, after the network lost the old one without a
/// word.
bool Connection::has_outlived(const Connection& older) const {
  const std::shared_ptr<stream::Viewer>& viewer = older.peer_->viewer;
  if (&older == this || holder_.device == 0 || holder_.device != older.holder_.device ||
      holder_.name != older.holder_.name || !viewer ||
      Clock::now() < older.last_heard_ + longest_silence_of_a_window)
    return false;
  const std::lock_guard lock(viewer->mutex);
  return !viewer->is_suspended;
}

void Connection::enter() {
  peer_->has_whole_server = token_.session().empty();
  peer_->token_key = hash_of(token_.id());
  peer_->has_personal_token = token_.kind() == v1::Token::KIND_PERSONAL;
  phase_ = Phase::inside;
  peer_->servers = gateway_.directory().servers();
  const auto others = joins_ ? gateway_.kin_of(*this) : std::vector<std::shared_ptr<Connection>>();
  for (const auto& older : others) {
    if (!replaces(*older) && has_outlived(*older))
      older->drop("its member has opened a new window");
  }
  if (session_) {
    session_->greet(peer_, joins_);
  } else {
    peer_->send(session::welcome(*peer_, nullptr));
  }
  socket_.release(peer_->max_message_bytes);
  for (const auto& older : others) {
    if (replaces(*older)) older->end(Error::forbidden("this member has connected again"));
  }
}

}  // namespace boids::gateway
