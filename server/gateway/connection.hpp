#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "common/core/token_bucket.hpp"
#include "common/net/loop/coroutine.hpp"
#include "server/directory/directory.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/gateway/http/origin_policy.hpp"
#include "server/gateway/socket_peer.hpp"

namespace boids::gateway {

class Gateway;

/// One client, from its first byte to its close. Belongs to the network thread.
class Connection final : public net::Receiver, public std::enable_shared_from_this<Connection> {
 public:
  static constexpr Duration hello_timeout = std::chrono::seconds(10);
  static constexpr Duration time_as_newcomer = std::chrono::seconds(2);

  Connection(Gateway& gateway, std::uint64_t number, net::Socket socket, std::string address);

  std::optional<net::HttpResponse> on_request(const net::HttpRequest& request) override;
  net::Subprotocol subprotocol() const override { return peer_->format.subprotocol(); }
  std::string server_urls() const override;
  void on_open(net::Socket socket, const net::RemoteEndpoint& remote) override;
  void on_message(std::string_view bytes) override;
  void on_control(std::optional<std::uint32_t> number) override;
  void on_close(const net::CloseReason& reason) override;

  std::uint64_t number() const { return number_; }
  const std::string& address() const { return origin_.address; }
  const v1::Token& token() const { return token_; }
  const auth::Holder& holder() const { return holder_; }
  /// Empty in the lobby.
  const std::string& session_name() const { return session_name_; }
  std::uint32_t member_id() const { return peer_->member_id; }
  bool is_ending() const { return phase_ == Phase::ending; }
  /// Whether this is the same member, back on a new connection.
  bool replaces(const Connection& older) const;

  /// Leaves the session at once, says why, and closes.
  void end(const Error& why);
  void kick(const Error& why);
  /// Like end(), but tells the client which server to go to.
  void redirect(const std::string& server);
  void drop(const std::string& reason) const { socket_.drop(reason); }

 private:
  /// While `entering`, it waits for news of tokens, for its session to wake or for its token to be
  /// stored.
  enum class Phase : std::uint8_t { before_hello, entering, inside, ending };

  // hello.cpp
  net::Detached on_hello(v1::Hello hello);
  net::CallbackResult<Done> fetch_token_news();
  net::CallbackResult<Result<directory::Directory::Found>> open_session();
  net::CallbackResult<Result<v1::Token>> trade_invite();
  Result<> admit(const v1::Hello& hello);
  Result<> identify(const v1::Hello& hello);
  Result<> start_viewing(const v1::Hello& hello);
  bool has_outlived(const Connection& older) const;
  void enter();

  // connection.cpp
  void take_message(std::string_view bytes);
  void count_as_holder();
  void on_malformed(std::string_view bytes, const Error& error);
  void leave();
  Result<> on_request(const session::Caller& caller, const v1::Request& request);
  Result<> trace(const session::Caller& caller, const v1::Request& request);
  void refuse(const session::Caller& caller, const Error& error);
  void dispatch(const session::Caller& caller, Decoded request);
  Result<> charge_for(const v1::Request& request);
  Result<> on_input(const v1::Input& input);
  /// Charges for a message. If that is more than the client may send, it ends the connection.
  bool take_traffic(std::size_t bytes);
  /// Sends an error that belongs to no request. Before the welcome, it also logs it and ends the
  /// connection.
  void complain(const Error& error) { complain(error, error.message); }
  void complain(const Error& error, const std::string& for_the_log);

  Gateway& gateway_;
  std::uint64_t number_;
  net::Socket socket_;
  auth::ClientOrigin origin_;
  Phase phase_ = Phase::before_hello;
  net::Timer hello_timer_;
  std::shared_ptr<SocketPeer> peer_;
  auth::Holder holder_;  ///< With the name that it asked for. The session may add a number.
  v1::Token token_;
  std::string session_name_;
  bool joins_ = false;
  directory::Handle session_;
  Decoder decoder_;
  Time last_heard_{};
  /// Anyone with an invite can get many personal tokens. So until this time a new one takes turns
  /// together with the others from its invite and address. A large message puts it off.
  Time own_turn_from_ = Time::max();
  /// When requests_ is empty, requests are refused. When traffic_ is, the client is disconnected.
  TokenBucket requests_;
  TokenBucket traffic_;
};

}  // namespace boids::gateway
