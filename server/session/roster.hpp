#pragma once

#include <memory>
#include <vector>

#include "server/session/peer.hpp"
#include "server/stream/broadcaster.hpp"

namespace boids::session {

/// A session's members, in the order in which they came.
class Roster {
 public:
  using Members = std::vector<std::shared_ptr<Peer>>;

  const Members& members() const { return members_; }

  /// If the same client is still listed under an older connection, the peer takes that place and
  /// id, and the result is the older one. Otherwise it is null.
  std::shared_ptr<Peer> take_over(const std::shared_ptr<Peer>& peer);
  void add(std::shared_ptr<Peer> peer) { members_.push_back(std::move(peer)); }
  bool remove(const std::shared_ptr<Peer>& peer) { return std::erase(members_, peer) != 0; }

  void send(const Bytes& message);
  /// Counts a message once for each member that it went to.
  std::size_t messages_sent() const { return messages_sent_; }
  stream::Viewers viewers() const;
  /// The members' cursors that are inside the world. If a member may not play, its cursor has no
  /// effect.
  std::vector<sim::Cursor> cursors(const Space& space, v1::Policy::Lock lock) const;

 private:
  Members members_;
  std::size_t messages_sent_ = 0;
};

}  // namespace boids::session
