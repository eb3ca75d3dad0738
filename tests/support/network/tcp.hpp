#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "common/core/clock.hpp"

// Plain sockets on loopback, for clients and links that misbehave.

namespace boids::test {

class Tcp {
 public:
  explicit Tcp(std::uint16_t port);
  Tcp(const Tcp&) = delete;
  Tcp& operator=(const Tcp&) = delete;
  ~Tcp();

  /// False once the other side has closed.
  bool write(const std::string& bytes) const;
  /// Makes it a WebSocket, reading no further than the server's answer to that.
  void upgrade(const std::string& subprotocol = "boids.v1") const;
  /// A binary message of less than 64 KiB.
  static std::string frame(const std::string& payload);
  /// Whatever has arrived, without waiting.
  const std::string& received();
  bool is_closed();

 private:
  int file_;
  std::string received_;
  bool closed_ = false;
};

std::uint16_t free_port();

/// Carries connections to a port, until it is told to fail.
class Link {
 public:
  explicit Link(std::uint16_t first_server_port);
  ~Link();

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  std::string url() const { return "ws://" + address(); }

  /// Where new connections go.
  std::atomic<std::uint16_t> server_port;
  /// What the server sends is lost.
  std::atomic<bool> deaf = false;
  /// Once: it turns deaf when the client has begun this many more turns. A turn is all that the
  /// client sends until the server answers, in however many packets.
  std::atomic<int> turns_until_deaf = 0;
  /// Once: the client's side is closed, and the server's is left open and silent.
  std::atomic<bool> cut = false;
  /// Once: the middle byte of a long message from the server is changed.
  std::atomic<bool> damage = false;
  /// From the server; 0 is no limit.
  std::atomic<std::size_t> bytes_per_second = 0;
  /// Each way.
  std::atomic<Duration> delay{};

 private:
  void carry(const std::stop_token& stop, int client, int server);

  int listener_;
  std::uint16_t port_;
  std::jthread thread_;
};

}  // namespace boids::test
