#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "client/sdk/client.hpp"

namespace boids::ctl {

/// A viewer like any other to the server, which counts its snapshots and parses nothing. A Client
/// keeps every member, so thousands of those would take the square of their number in memory.
/// It belongs to the loop's thread, and does not come back after a break.
class Reader final : public net::Receiver, public std::enable_shared_from_this<Reader> {
 public:
  /// The options must have a view, and for wss:// their TLS settings.
  static std::shared_ptr<Reader> connect(net::Loop& loop, sdk::Client::Options options);
  Reader(net::Loop& loop, sdk::Client::Options options);

  /// Runs the loop until it has the answer.
  Result<> wait_until_connected();
  /// It begins with none, so that the joining of the others need not compete with them.
  void suspend_snapshots(bool is_suspended) const;
  /// Why the connection has ended. Empty until then.
  const std::string& trouble() const { return trouble_; }
  std::uint64_t snapshots() const { return snapshots_; }
  std::uint64_t bytes_received() const { return socket_.bytes_received(); }

 private:
  void dial();
  void on_open(net::Socket socket, const net::RemoteEndpoint& remote) override;
  void on_message(std::string_view bytes) override;
  void on_close(const net::CloseReason& reason) override;

  net::Loop& loop_;
  sdk::Client::Options options_;
  sdk::Route route_;
  net::Socket socket_;
  bool is_welcome_ = false;
  v1::ServerMessage farewell_;  ///< An error or a redirect.
  std::string trouble_;
  std::uint64_t snapshots_ = 0;
};

}  // namespace boids::ctl
