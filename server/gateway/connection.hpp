#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "common/net/socket.hpp"
#include "server/gateway/decoder.hpp"
#include "server/session/runner.hpp"

namespace boids::gateway {

class SocketPeer;

/// One client, from its hello to its close. Belongs to the network thread.
class Connection final : public net::Receiver {
 public:
  static constexpr int max_unanswered_requests = 256;
  static constexpr Duration hello_timeout = std::chrono::seconds(10);

  /// `id` becomes the member's if it joins.
  Connection(net::Loop& loop, session::Runner& session, std::uint32_t id,
             std::function<void()> on_ended);

  void on_open(net::Socket socket, std::string_view path) override;
  void on_message(std::string_view bytes) override;
  void on_close(const std::string& reason) override;

  void close(net::CloseCode code, const std::string& reason) const { socket_.close(code, reason); }

 private:
  Result<> on_hello(const v1::Hello& hello);
  void on_request(const v1::Request& request);
  /// Before the hello, this also ends the connection.
  void complain(const Error& error);

  session::Runner& session_;
  std::uint32_t id_;
  std::function<void()> on_ended_;
  net::Socket socket_;
  std::string path_;
  net::Timer hello_timer_;
  bool turned_away_ = false;
  std::shared_ptr<SocketPeer> peer_;  ///< Null until the hello.
  Decoder decoder_;
};

}  // namespace boids::gateway
