#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "common/core/bytes.hpp"

namespace boids::net {

/// A message between two pings that carry numbers. Any of the three may be absent.
struct Frames {
  std::optional<std::uint32_t> ping_before{};
  Bytes message{};
  std::optional<std::uint32_t> ping_after{};
  /// Whether the kernel may keep them for the next packet. It sends them after 0.2 seconds anyway.
  bool can_wait = false;
};

/// Lets any thread write a small message to a server's idle socket, in one system call. It
/// saves over a quarter of the CPU time for a large audience.
/// Only for this folder.
class DirectWriter {
 public:
  static constexpr std::size_t max_message_bytes = 16384;

  enum class Written : std::uint8_t {
    nothing,  ///< The caller must send the frames the usual way.
    part,     ///< The caller must start some usual write, which takes the rest along.
    all,
  };

  /// For a connection without TLS, once its WebSocket is open.
  void open(int descriptor, bool is_text);
  /// Must come before the descriptor is closed.
  void close();

  /// While anyone holds it, it writes nothing, so that it cannot overtake or split their frames.
  void hold();
  void release();

  /// Frames that are on their way to the loop's thread are in line, and others cannot overtake
  /// them.
  void join_line();
  void leave_line();

  /// Never waits for the socket. The first in line is not kept from writing by those behind it, or
  /// a loop that had once fallen behind would send everything the slow way, and stay behind.
  Written write(const Frames& frames, bool is_first_in_line);
  /// What the socket had no room for. The caller must hold the writer, and write this first.
  std::string take_rest();

 private:
  std::mutex mutex_;
  int descriptor_ = -1;
  bool is_text_ = false;
  std::size_t holds_ = 0;
  std::size_t in_line_ = 0;
  std::string rest_;
};

}  // namespace boids::net
