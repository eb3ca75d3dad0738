#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "common/core/boid_table.hpp"
#include "common/core/bytes.hpp"
#include "server/sim/world.hpp"

namespace boids::session {

/// A connected client, as a session sees it. The calls are safe on any thread and never wait.
class Peer {
 public:
  virtual ~Peer() = default;

  virtual void send(Bytes message) = 0;
  /// Like send, and ends one request's claim on the connection's limit.
  virtual void reply(Bytes message) = 0;
  /// A snapshot, which a newer one may replace before it is written.
  virtual void offer(Bytes message) = 0;
  virtual bool connected() const = 0;
  /// The newest input.
  virtual std::optional<sim::Cursor> cursor() const = 0;

  // Set before the session hears of the peer.
  std::string name;
  std::uint32_t member_id = 0;  ///< 0 if it has not joined.
  bool wants_snapshots = false;

  /// An export in progress. Only the session's reading thread touches it.
  struct Capture {
    BoidTable boids;
    std::uint64_t tick = 0;
  };
  std::unique_ptr<Capture> capture;
};

/// Who asked, and the id that the reply must bear.
struct Caller {
  std::shared_ptr<Peer> peer;
  std::uint64_t request_id = 0;
};

}  // namespace boids::session
