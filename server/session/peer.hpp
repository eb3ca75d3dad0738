#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "boids/v1/world.pb.h"
#include "common/core/bytes.hpp"
#include "common/core/fair_queue.hpp"
#include "server/sim/world/actions.hpp"
#include "server/stream/viewer.hpp"

namespace boids::session {

/// A connected client, as a session sees it. The calls are safe on any thread and never wait.
class Peer {
 public:
  virtual ~Peer() = default;

  virtual void send(Bytes message) = 0;
  /// Like send(), but it may wait a moment for the next snapshot.
  virtual void send_with_snapshot(Bytes message) { send(std::move(message)); }
  /// Like send(), and counts one of the connection's unanswered requests as answered.
  virtual void reply(Bytes message) = 0;
  virtual bool connected() const = 0;
  /// The newest input.
  virtual std::optional<sim::Cursor> cursor() const = 0;
  /// Likewise. No part of it is longer than 1.
  virtual std::optional<Point> steering() const { return std::nullopt; }
  /// Likewise. It may be null.
  virtual std::shared_ptr<const sim::VectorsById> pushes() const { return nullptr; }

  std::string name() const {
    const std::lock_guard lock(name_mutex_);
    return name_;
  }
  /// Once the session has heard of the peer, only the control thread does this.
  void set_name(std::string name) {
    const std::lock_guard lock(name_mutex_);
    name_ = std::move(name);
  }

  v1::Role present_role() const { return is_demoted ? v1::ROLE_WATCH : role; }

  /// Whether being renamed, or made a watcher, follows it to any other window or invite.
  bool is_followed_by_device() const {
    return has_personal_token && role == v1::ROLE_PLAY && device_key != 0;
  }

  // Set before the session hears of the peer.
  v1::Role role = v1::ROLE_WATCH;
  Requester requester;
  std::uint64_t client_key = 0;  ///< A hash of the one in its hello, or 0.
  std::uint64_t device_key = 0;  ///< A hash of the one in its hello, or 0.
  std::uint64_t token_key = 0;   ///< A hash of its token's id, or 0.
  bool has_personal_token = false;
  bool has_whole_server = false;           ///< Whether its token is for every session.
  std::shared_ptr<stream::Viewer> viewer;  ///< Null if it wants no snapshots.
  // These three are only for its welcome.
  std::string personal_token;
  std::vector<std::string> servers;
  std::uint32_t max_message_bytes = 0;

  /// Set by the session when the peer joins.
  std::atomic<std::uint32_t> member_id = 0;
  std::atomic<bool> kicked = false;
  std::atomic<bool> is_demoted = false;
  std::atomic<bool> is_renamed = false;  ///< By an admin.
  std::atomic<bool> spectates = false;
  /// Its commands that still wait are dropped.
  std::atomic<bool> is_cut_off = false;
  std::atomic<int> unanswered = 0;
  /// How many of those the simulation has. It belongs to the control thread.
  int commands_passed_on = 0;
  /// The size of the events that its commands caused. The gateway collects it, as a cost.
  std::atomic<std::size_t> event_bytes = 0;

 private:
  mutable std::mutex name_mutex_;
  std::string name_;
};

/// In the order in which they came.
using Members = std::vector<std::shared_ptr<Peer>>;

/// Who asked, and the id that the reply must bear.
struct Caller {
  std::shared_ptr<Peer> peer;
  std::uint64_t request_id = 0;
  std::uint64_t gesture = 0;
};

}  // namespace boids::session
