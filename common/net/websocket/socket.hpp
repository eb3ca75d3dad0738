#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/core/bytes.hpp"
#include "common/net/address.hpp"
#include "common/net/loop/loop.hpp"
#include "common/net/websocket/http.hpp"
#include "common/net/websocket/tls.hpp"

namespace boids::net {

/// WebSocket close codes.
enum class CloseCode : std::uint16_t { normal = 1000, going_away = 1001, refused = 1008 };

/// Why a connection ended, or never opened.
struct CloseReason {
  /// Those that a receiver may want to treat in their own ways.
  enum class Cause : std::uint8_t {
    other,
    unknown_host,
    connection_refused,
    peer_went_away,
    peer_too_slow,
    http_redirect
  };

  std::string text;  ///< For people.
  Cause cause = Cause::other;
};

class Backlog;

struct SocketLimits {
  std::size_t incoming_message_bytes = 0;
  /// When more than this waits to be written, the connection is closed.
  std::size_t queued_bytes = 0;
  /// For connecting, TLS and the WebSocket upgrade together.
  Duration handshake_time = std::chrono::seconds(5);
  std::shared_ptr<Backlog> backlog{};  ///< Shared by a server's connections. Null on a client.
};

/// The other end of a connection.
struct RemoteEndpoint {
  Address address;  ///< In numbers.
  bool same_machine = false;
  std::string server_urls{};  ///< On a client: what the server's Receiver::server_urls() gave.
};

class Channel;
class DirectWriter;

/// A handle to a WebSocket connection, safe on any thread while the loop exists. Once the
/// connection has ended, calls do nothing.
class Socket {
 public:
  Socket() = default;
  explicit Socket(const std::shared_ptr<Channel>& channel);

  /// Delivered in order.
  void send(Bytes message) const;
  /// Like send(), but it may wait up to 0.2 seconds to share a packet with what is sent next.
  void send_with_next(Bytes message) const;
  /// Like send(), between two pings that carry numbers. Any of the three may be absent. If it can,
  /// it writes them on the calling thread.
  void send(std::optional<std::uint32_t> ping_before, Bytes message,
            std::optional<std::uint32_t> ping_after) const;
  /// Delivered after what was sent, unless a newer offer replaces it first.
  void offer(Bytes message) const;
  /// Writes what was sent, then closes. Gives up after two seconds.
  void close(CloseCode code, std::string reason) const;

  // These are only for the loop's thread, and act at once.

  /// Reads no further message until release(), which also sets a new limit on their size.
  void hold() const;
  void release(std::size_t incoming_message_bytes) const;
  /// Ends the connection at any stage, without sending anything.
  void drop(const std::string& reason) const;
  /// All that has come over the connection, but for TLS's own bytes.
  std::uint64_t bytes_received() const;

 private:
  std::weak_ptr<Channel> channel_;
  std::shared_ptr<DirectWriter> direct_;
};

/// Called on the loop's thread, and kept alive until the connection ends.
class Receiver {
 public:
  virtual ~Receiver() = default;

  /// On a server, before on_open. A response is sent instead of opening a WebSocket.
  virtual std::optional<HttpResponse> on_request(const HttpRequest& /*request*/) { return {}; }
  /// On a server, once on_request has let a WebSocket in.
  virtual Subprotocol subprotocol() const { return {}; }
  /// On a server: those of its URLs that have a path, for the client's Url::settled_by().
  virtual std::string server_urls() const { return {}; }
  virtual void on_open(Socket socket, const RemoteEndpoint& remote) = 0;
  virtual void on_message(std::string_view message) = 0;
  /// A ping, which has been answered, or a pong. A pong may bear the number of one of our pings.
  virtual void on_control(std::optional<std::uint32_t> /*number*/) {}
  /// Last and exactly once, also when the connection never opened.
  virtual void on_close(const CloseReason& reason) = 0;
};

/// Starts to connect. The receiver hears how it went. A secure URL needs `tls`.
void dial(Loop& loop, const Url& url, SocketLimits limits, std::shared_ptr<Receiver> receiver,
          Tls tls = nullptr);

}  // namespace boids::net
