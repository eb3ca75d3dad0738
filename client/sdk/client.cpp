#include "client/sdk/client.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "client/sdk/credentials.hpp"
#include "common/core/text.hpp"
#include "common/net/owner_note.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"

namespace boids::sdk {
namespace {

constexpr Duration first_retry_delay = std::chrono::milliseconds(100);
constexpr Duration longest_retry_delay = std::chrono::seconds(2);
constexpr Duration welcome_timeout = std::chrono::seconds(30);
/// How long a client without `retry` tries to mend a broken connection.
constexpr Duration patience = std::chrono::seconds(8);
/// Long enough for a lease to expire and another server to take over.
constexpr Duration patience_in_cluster = std::chrono::seconds(15);
/// After this long, an edit would surprise the person who made it.
constexpr Duration edit_lifetime = std::chrono::seconds(10);
constexpr int longest_silence_seconds = 4;
constexpr int max_times_not_stored = 3;
const net::SocketLimits socket_limits{wire::max_server_message_bytes,
                                      2 * wire::max_server_message_bytes};

/// Varies a delay, so that clients which lost their server do not all come back in the same
/// instant.
Duration jittered(Duration delay) {
  return delay * (75 + static_cast<int>(std::random_device()() % 51)) / 100;
}

}  // namespace

/// The socket keeps its receiver alive, so this stands in for a client that may be gone.
class Client::Link final : public net::Receiver {
 public:
  explicit Link(Client* owner) : client(owner) {}

  void on_open(net::Socket socket, const net::RemoteEndpoint& remote) override {
    if (client != nullptr) {
      client->on_open(std::move(socket), remote);
    } else {
      socket.close(net::CloseCode::normal, "");
    }
  }
  void on_message(std::string_view message) override {
    if (client != nullptr) client->on_message(message);
  }
  void on_close(const net::CloseReason& reason) override {
    if (client != nullptr) client->on_close(reason);
  }

  Client* client;
};

Client::Client(net::Loop& loop, Options options, Callbacks callbacks)
    : loop_(loop),
      options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      client_key_(random_key()),
      token_(options_.url.token),
      route_(options_.url),
      link_(std::make_shared<Link>(this)),
      timer_(loop),
      repeat_timer_(loop) {
  input_.set_spectates(!options_.plays);
  if (options_.view) *input_.mutable_view() = *options_.view;
  dial();
}

Client::~Client() {
  link_->client = nullptr;
  socket_.close(net::CloseCode::normal, "");
}

void Client::dial() {
  if (route_.target().secure && !options_.tls) {
    const auto tls = net::client_tls(options_.ca_file);
    if (!tls) {
      refusal_ = Error::forbidden(tls.error().message);
      on_close({});
      return;
    }
    options_.tls = *tls;
  }
  net::dial(loop_, route_.target(), socket_limits, link_, options_.tls);
}

/// Only before any server has named another.
void Client::change_url(net::Url url) {
  options_.url = std::move(url);
  route_ = Route(options_.url);
}

/// A server that loses power does not close its connections. In a cluster another server takes
/// over, so the client drops a connection that has been silent for a few seconds.
void Client::watch_for_silence(int silent_seconds, std::uint64_t bytes_before) {
  silent_seconds = bytes_received() == bytes_before ? silent_seconds + 1 : 0;
  if (silent_seconds > 0) socket_.send(0, nullptr, std::nullopt);
  if (silent_seconds == longest_silence_seconds) {
    socket_.drop("it has stopped answering");
    return;
  }
  timer_.start(std::chrono::seconds(1), [this, silent_seconds, bytes = bytes_received()] {
    watch_for_silence(silent_seconds, bytes);
  });
}

void Client::on_open(net::Socket socket, const net::RemoteEndpoint& remote) {
  socket_ = std::move(socket);
  if (!options_.url.written_path.empty()) change_url(options_.url.settled_by(remote.server_urls));
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(wire::protocol_version);
  hello.set_session(options_.url.session);
  hello.set_name(printable(options_.name, wire::max_name_bytes));
  hello.set_join(options_.join);
  hello.set_lobby(options_.lobby);
  // Look for the owner's token only when this is the server that the user named. Otherwise a
  // stranger's server could redirect us to the user's own, and then get its token when we come
  // back.
  if (token_.empty() && route_.target().server_text() == options_.url.server_text())
    owners_token_ = net::owners_token(remote);
  hello.set_token(printable(token_.empty() ? owners_token_ : token_));
  hello.set_client_key(client_key_);
  // Only those who come by invite need one, and they have a token of their own.
  if (options_.retry && options_.join && !token_.empty())
    hello.set_device_key(device_key_for(options_.url));
  hello.set_spectates(input_.spectates());
  hello.set_encoding(options_.encoding);
  if (input_.has_view()) *hello.mutable_view() = input_.view();
  socket_.send(wire::serialised(message));
  timer_.start(welcome_timeout, [this] {
    socket_.close(
        net::CloseCode::refused,
        "it accepted the connection, but did not let this client in before the time ran out");
  });
}

void Client::on_message(std::string_view bytes) {
  v1::ServerMessage message;
  if (!wire::parse(bytes, message)) {
    socket_.close(net::CloseCode::refused, "the server sent something that is not a Boids message");
  } else if (message.has_welcome()) {
    on_welcome(message.welcome());
  } else if (message.error().closing()) {
    refusal_ = wire::from_wire(message.error());
  } else if (message.has_redirect()) {
    redirect_ = message.redirect();
  } else if (message.has_reply()) {
    on_reply(std::move(*message.mutable_reply()));
  } else if (message.has_event()) {
    replica_.apply(message.event().update());
    if (callbacks_.on_event) callbacks_.on_event(message.event());
  } else if (message.has_snapshot()) {
    on_snapshot(message.snapshot());
  }
}

void Client::on_snapshot(const v1::Snapshot& snapshot) {
  note_server_time(snapshot.time_us());
  if (callbacks_.on_snapshot && !callbacks_.on_scene) callbacks_.on_snapshot(snapshot);
  if (!callbacks_.on_scene || (awaits_keyframe_ && !snapshot.compact().keyframe())) return;
  // All of a thread's clients share one scene, so that it stays in the cache.
  static thread_local Scene scene;
  const auto decoded = decoder_.decode(snapshot, scene);
  awaits_keyframe_ = !decoded && snapshot.has_compact();
  if (awaits_keyframe_) ask_for_keyframe();
  if (decoded && callbacks_.on_snapshot) callbacks_.on_snapshot(snapshot);
  callbacks_.on_scene(decoded ? Result<Scene*>(&scene) : decoded.error());
}

void Client::on_welcome(const v1::Welcome& welcome) {
  if (strverscmp(welcome.server_version().c_str(), options_.oldest_server.c_str()) < 0) {
    refusal_ =
        Error::forbidden("the server is of release " + printable(welcome.server_version(), 20) +
                         ", and must be upgraded to " + options_.oldest_server + " or later");
    return socket_.drop("");
  }
  timer_.cancel();
  replica_ = Replica::from(welcome);
  clock_offset_.reset();  // It may be another machine's clock.
  note_server_time(welcome.time_us());
  if (!welcome.personal_token().empty()) {
    token_ = welcome.personal_token();
    if (options_.retry) keep_token(options_.url, token_);
  }
  connected_ = was_connected_ = true;
  route_.arrive(welcome.servers());
  if (route_.is_in_cluster()) watch_for_silence(0, 0);
  trouble_.clear();
  retry_delay_ = {};
  repeat_due_requests();
  sent_input_.clear();
  send_input();
  if (callbacks_.on_welcome) callbacks_.on_welcome();
}

void Client::repeat_due_requests() {
  for (auto& [id, request] : unanswered_) {
    if (connected_ && std::exchange(request.is_due, false)) transmit(request);
  }
}

void Client::note_server_time(std::uint64_t microseconds) {
  if (microseconds == 0) return;
  const auto offset = static_cast<std::int64_t>(microseconds - wire::microseconds_of(Clock::now()));
  clock_offset_ = std::max(offset, clock_offset_.value_or(offset));
}

void Client::transmit(const Unanswered& request) {
  if (!request.deadline || !clock_offset_ || request.times_not_stored > 0)
    return socket_.send(request.message);
  // Messages that follow each other parse as one.
  v1::ClientMessage deadline;
  const std::uint64_t theirs =
      wire::microseconds_of(*request.deadline) + static_cast<std::uint64_t>(*clock_offset_);
  deadline.mutable_request()->set_deadline_us(static_cast<std::int64_t>(theirs) > 0 ? theirs : 1);
  socket_.send(
      std::make_shared<const std::string>(*request.message + deadline.SerializeAsString()));
}

void Client::on_reply(v1::Reply reply) {
  note_server_time(reply.time_us());
  const auto request = unanswered_.find(reply.id());
  if (request == unanswered_.end()) return;
  if (reply.error().code() == v1::Error::CODE_NOT_STORED &&
      ++request->second.times_not_stored < max_times_not_stored) {
    request->second.is_due = true;
    repeat_timer_.start(std::chrono::seconds(1), [this] { repeat_due_requests(); });
    return;
  }
  const OnReply callback = std::move(unanswered_.extract(request).mapped().on_reply);
  if (reply.has_error()) {
    callback(wire::from_wire(reply.error()));
  } else {
    callback(std::move(reply));
  }
}

bool Client::should_try_again(const std::optional<Error>& refusal) {
  if (!options_.retry) {
    const bool in_cluster = route_.is_in_cluster();
    return (!refusal || (in_cluster && refusal->code == Error::Code::unavailable)) && lost_at_ &&
           Clock::now() < *lost_at_ + (in_cluster ? patience_in_cluster : patience);
  }
  if (!refusal ||
      (refusal->code != Error::Code::unauthenticated && refusal->code != Error::Code::forbidden))
    return true;
  // The invite has closed, or none was given. But an earlier run may have kept a personal token.
  const std::string kept = refusal->code == Error::Code::unauthenticated && !was_connected_
                               ? kept_token(options_.url)
                               : "";
  return !kept.empty() && std::exchange(token_, kept) != kept;
}

/// Returns whether to connect to the new server at once, without a delay.
bool Client::follow(const v1::Redirect& redirect) {
  const auto at_once = route_.follow(redirect);
  if (!at_once) refusal_ = at_once.error();
  if (!lost_at_) lost_at_ = Clock::now();
  return at_once && *at_once;
}

/// Adds a hint for a client that has never connected, and that is not going to retry.
net::CloseReason Client::with_advice(net::CloseReason reason) const {
  if (options_.retry || was_connected_) return reason;
  if (route_.target().server_text() != options_.url.server_text()) {
    reason.text += "; the cluster names that address, so check that server's --advertise";
  } else if (reason.cause == net::CloseReason::Cause::connection_refused) {
    reason.text += "; is boids-server running there?";
  }
  return reason;
}

void Client::note_trouble(const net::CloseReason& reason) {
  failure_ = {route_.target().address, reason};
  trouble_ = (connected_ || (was_connected_ && !options_.retry) ? "lost the connection to "
                                                                : "cannot connect to ") +
             route_.target().text() + (reason.text.empty() ? "" : ": " + reason.text);
}

void Client::on_close(const net::CloseReason& reason) {
  // nginx sends a request for /flock on to /flock/.
  if (net::Url url = options_.url; reason.cause == net::CloseReason::Cause::http_redirect &&
                                   !url.written_path.empty() && !url.written_path.ends_with('/')) {
    url.written_path += '/';
    change_url(url);
    timer_.start({}, [this] { dial(); });
    return;
  }
  if (connected_) lost_at_ = Clock::now();
  timer_.cancel();
  const std::optional<v1::Redirect> redirect = std::exchange(redirect_, std::nullopt);
  if (redirect && follow(*redirect)) {
    connected_ = false;
    timer_.start({}, [this] { dial(); });
    settle_unanswered();
    return;
  }
  const std::optional<Error> refusal = std::exchange(refusal_, std::nullopt);
  last_refusal_ = refusal;
  if (refusal) {
    note_trouble({refusal->message});
  } else if (redirect) {
    note_trouble({"the servers keep redirecting this client; check each one's --advertise"});
  } else {
    note_trouble(with_advice(reason));
  }
  connected_ = false;
  const std::string tried = token_;
  gave_up_ = !should_try_again(refusal);
  if (token_ != tried) trouble_.clear();  // It has not failed while there is another token to try.
  if (!gave_up_) {
    route_.try_another();
    retry_delay_ = std::clamp(2 * retry_delay_, first_retry_delay,
                              longest_retry_delay / (route_.is_in_cluster() ? 4 : 1));
    timer_.start(jittered(retry_delay_), [this] { dial(); });
  }
  if (callbacks_.on_trouble && !trouble_.empty()) callbacks_.on_trouble(trouble_, gave_up_);
  settle_unanswered();
}

void Client::settle_unanswered() {
  const std::string cause =
      trouble_.empty() ? "the server redirected this client before it answered" : trouble_;
  for (auto& [id, request] : std::exchange(unanswered_, {})) {
    const wire::RequestRules rules = wire::rules_of(request.kind);
    const bool is_stale =
        request.deadline && Clock::now() > *request.deadline && request.times_not_stored == 0;
    if (!gave_up_ && !is_stale && !rules.concerns_server()) {
      request.is_due = true;
      unanswered_[id] = std::move(request);
    } else {
      const char* const doubt = rules.access == wire::RequestRules::Access::read
                                    ? ""
                                    : "; the command may or may not have been applied";
      request.on_reply(Error::unavailable(cause + doubt));
    }
  }
}

void Client::send(v1::Request request, OnReply on_reply) {
  // While disconnected, a viewer's request fails at once, since a click would be stale by the time
  // the server is back. A script's request waits for the reconnection.
  if (!connected_ && (gave_up_ || options_.retry || !lost_at_))
    return on_reply(Error::unavailable(trouble_.empty() ? "not connected yet" : trouble_));
  v1::ClientMessage message;
  request.set_id(++last_request_id_);
  *message.mutable_request() = std::move(request);
  const Bytes bytes = wire::serialised(message);
  if (bytes->size() > replica_.max_message_bytes) {
    on_reply(Error::over_limit("the request takes " + counted(bytes->size(), "byte") +
                               ", but this server takes at most " +
                               std::to_string(replica_.max_message_bytes) + " from the role " +
                               wire::role_name(replica_.you.role())));
    return;
  }
  unanswered_[last_request_id_] = {bytes, std::move(on_reply), message.request().kind_case(), 0,
                                   !connected_};
  Unanswered& waiting = unanswered_[last_request_id_];
  if (options_.retry && wire::rules_of(waiting.kind).access == wire::RequestRules::Access::write)
    waiting.deadline = Clock::now() + edit_lifetime;
  if (connected_) transmit(waiting);
}

void Client::set_cursor(const std::optional<v1::Cursor>& cursor) {
  if (cursor) {
    *input_.mutable_cursor() = *cursor;
  } else {
    input_.clear_cursor();
  }
  send_input();
}

void Client::set_steering(const std::optional<Point>& steering) {
  if (steering) {
    *input_.mutable_steering() = wire::to_wire(*steering);
  } else {
    input_.clear_steering();
  }
  send_input();
}

void Client::set_plays(bool plays) {
  input_.set_spectates(!plays);
  send_input();
}

void Client::set_view(const v1::View& view) {
  *input_.mutable_view() = view;
  send_input();
}

void Client::ask_for_keyframe() {
  input_.set_keyframes_asked(input_.keyframes_asked() + 1);
  send_input();
}

void Client::send_input() {
  std::string input = input_.SerializeAsString();
  if (!connected_ || input == sent_input_) return;
  sent_input_ = std::move(input);
  v1::ClientMessage message;
  *message.mutable_input() = input_;
  socket_.offer(wire::serialised(message));
}

Result<> Client::wait_until_connected() {
  while (!connected_ && !gave_up_ && (trouble_.empty() || !options_.retry))
    loop_.run_one_until(Time::max());
  if (connected_) return Done{};
  return Error::unavailable(trouble_);
}

Result<v1::Reply> Client::call(v1::Request request) {
  std::optional<Result<v1::Reply>> answer;
  send(std::move(request), [&answer](const Result<v1::Reply>& reply) { answer = reply; });
  while (!answer) loop_.run_one_until(Time::max());
  return std::move(*answer);
}

}  // namespace boids::sdk
