#pragma once

#include <atomic>
#include <mutex>
#include <utility>

#include "common/net/websocket/socket.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/gateway/requests/message_format.hpp"
#include "server/session/peer.hpp"

namespace boids::gateway {

class SocketViewer final : public stream::Viewer {
 public:
  SocketViewer(net::Socket socket, const MessageFormat& format, v1::Encoding wanted)
      : Viewer(wanted, format.max_boids(wanted)), socket_(std::move(socket)), format_(format) {}

  Bytes converted(const Bytes& snapshot) const override { return format_.converted(snapshot); }
  void deliver(std::optional<std::uint32_t> ping_before, Bytes snapshot,
               std::optional<std::uint32_t> ping_after) override {
    socket_.send(ping_before, std::move(snapshot), ping_after);
  }

 private:
  net::Socket socket_;
  MessageFormat format_;
};

/// The part of a connection that a session's threads share with the network thread.
class SocketPeer final : public session::Peer {
 public:
  explicit SocketPeer(net::Socket socket) : socket_(std::move(socket)) {}

  void send(Bytes message) override { socket_.send(format.converted(message)); }
  void send_with_snapshot(Bytes message) override {
    socket_.send_with_next(format.converted(message));
  }
  void reply(Bytes message) override {
    Bytes converted = format.converted(message);
    --unanswered;
    socket_.send(std::move(converted));
  }

  bool connected() const override { return open; }
  std::optional<sim::Cursor> cursor() const override { return input().cursor; }
  std::optional<Point> steering() const override { return input().steering; }
  std::shared_ptr<const sim::VectorsById> pushes() const override { return input().pushes; }

  /// Whether it differs from the one before.
  bool set_input(const PointingInput& input) {
    const std::lock_guard lock(input_mutex_);
    has_had_input_ = true;
    return std::exchange(input_, input) != input;
  }

  MessageFormat format;  ///< Set before the hello.
  std::atomic<bool> open = true;

 private:
  PointingInput input() const {
    if (!has_had_input_) return {};  // Each tick asks every member.
    const std::lock_guard lock(input_mutex_);
    return input_;
  }

  std::atomic<bool> has_had_input_ = false;
  net::Socket socket_;
  mutable std::mutex input_mutex_;
  PointingInput input_;
};

}  // namespace boids::gateway
