// A Connection's way from its hello to its welcome.

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"
#include "server/gateway/connection.hpp"
#include "server/gateway/gateway.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::gateway {
namespace {

constexpr std::size_t min_client_key_bytes = 16;
constexpr std::size_t max_client_key_bytes = 64;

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
  return {[this](const auto& then) { gateway_.access().trade(token_, peer_->name, then); },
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
  peer_->name = printable(trimmed(hello.name()), wire::max_name_bytes);
  if (peer_->name.empty()) peer_->name = "guest";
  peer_->role = token_.role();
  peer_->requester.group += " " + wire::role_name(peer_->role);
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

/// Adds a number to a name that looks like a present member's, so that nobody can pass for another.
/// A one-shot command may share the name of a member who has the same token.
void Connection::choose_name() {
  static const std::string server_appearance = appearance_of("the server");
  std::unordered_set<std::string_view> taken{server_appearance};
  for (const auto& other : gateway_.established()) {
    if (other->phase_ == Phase::inside && other->joins_ && other->session_name_ == session_name_ &&
        !replaces(*other) && (joins_ || other->token_.id() != token_.id()))
      taken.insert(other->name_appearance_);
  }
  const std::string wanted = peer_->name;
  // Skipping ahead keeps this quick when a thousand guests have no name.
  for (std::size_t number = 2; taken.contains(appearance_of(peer_->name));
       number = number < 9 ? number + 1 : std::max(number + 1, taken.size() - 1)) {
    const std::string suffix = " (" + std::to_string(number) + ")";
    peer_->name = printable(wanted, wire::max_name_bytes - suffix.size()) + suffix;
  }
  name_appearance_ = appearance_of(peer_->name);
}

void Connection::enter() {
  if (session_) choose_name();
  peer_->has_whole_server = token_.session().empty();
  if (token_.kind() == v1::Token::KIND_PERSONAL)
    peer_->token_key = auth::head_of(auth::digest(token_.id()));
  phase_ = Phase::inside;
  peer_->servers = gateway_.directory().servers();
  if (session_) {
    session_->greet(peer_, joins_);
  } else {
    peer_->send(session::welcome(*peer_, nullptr));
  }
  socket_.release(peer_->max_message_bytes);
  if (!joins_) return;
  for (const auto& older : gateway_.established()) {
    if (replaces(*older)) older->end(Error::forbidden("this member has connected again"));
  }
}

}  // namespace boids::gateway
