#include "common/net/websocket/direct_writer.hpp"

#include <string_view>
#include <utility>

#include <sys/socket.h>

namespace boids::net {
namespace {

/// A frame's first byte: the last of its message, and its kind.
enum class FrameStart : std::uint8_t { text = 0x81, binary = 0x82, ping = 0x89 };

/// A server's frame, as in RFC 6455, of fewer than 65,536 bytes.
void append_frame(FrameStart start, std::string_view payload, std::string& out) {
  constexpr std::size_t two_bytes_follow = 126;
  out += static_cast<char>(start);
  if (payload.size() >= two_bytes_follow) {
    out += static_cast<char>(two_bytes_follow);
    out += static_cast<char>(payload.size() >> 8U);
  }
  out += static_cast<char>(payload.size() & 255U);
  out += payload;
}

}  // namespace

void DirectWriter::open(int descriptor, bool is_text) {
  const std::lock_guard lock(mutex_);
  descriptor_ = descriptor;
  is_text_ = is_text;
}

void DirectWriter::close() {
  const std::lock_guard lock(mutex_);
  descriptor_ = -1;
}

void DirectWriter::hold() {
  const std::lock_guard lock(mutex_);
  ++holds_;
}

void DirectWriter::release() {
  const std::lock_guard lock(mutex_);
  --holds_;
}

void DirectWriter::join_line() {
  const std::lock_guard lock(mutex_);
  ++in_line_;
}

void DirectWriter::leave_line() {
  const std::lock_guard lock(mutex_);
  --in_line_;
}

DirectWriter::Written DirectWriter::write(const Frames& frames, bool is_first_in_line) {
  if (frames.message && frames.message->size() > max_message_bytes) return Written::nothing;
  const std::lock_guard lock(mutex_);
  if (descriptor_ < 0 || holds_ > 0 || (in_line_ > 0 && !is_first_in_line) || !rest_.empty())
    return Written::nothing;
  static thread_local std::string bytes;
  bytes.clear();
  if (frames.ping_before)
    append_frame(FrameStart::ping, std::to_string(*frames.ping_before), bytes);
  if (frames.message)
    append_frame(is_text_ ? FrameStart::text : FrameStart::binary, *frames.message, bytes);
  if (frames.ping_after) append_frame(FrameStart::ping, std::to_string(*frames.ping_after), bytes);
  const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(),
                              MSG_DONTWAIT | MSG_NOSIGNAL | (frames.can_wait ? MSG_MORE : 0));
  if (sent < 0) return Written::nothing;
  rest_.assign(bytes, static_cast<std::size_t>(sent));
  return rest_.empty() ? Written::all : Written::part;
}

std::string DirectWriter::take_rest() {
  const std::lock_guard lock(mutex_);
  return std::exchange(rest_, {});
}

}  // namespace boids::net
