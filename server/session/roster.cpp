#include "server/session/roster.hpp"

#include <algorithm>
#include <utility>

namespace boids::session {
namespace {

/// Past this, packets are most of what a session costs, so events share those of the snapshots.
constexpr std::size_t large_audience = 100;

}  // namespace

std::shared_ptr<Peer> Roster::take_over(const std::shared_ptr<Peer>& peer) {
  const auto older = std::ranges::find(members_, peer->client_key, &Peer::client_key);
  if (peer->client_key == 0 || older == members_.end()) return nullptr;
  peer->member_id = (*older)->member_id.load();
  return std::exchange(*older, peer);
}

void Roster::send(const Bytes& message) {
  for (const auto& member : members_) {
    if (!member->connected()) continue;
    if (member->viewer && members_.size() > large_audience) {
      member->send_with_snapshot(message);
    } else {
      member->send(message);
    }
    ++messages_sent_;
  }
}

stream::Viewers Roster::viewers() const {
  stream::Viewers viewers;
  for (const auto& member : members_) {
    if (member->viewer) viewers.push_back(member->viewer);
  }
  return viewers;
}

std::vector<sim::Cursor> Roster::cursors(const Space& space, v1::Policy::Lock lock) const {
  const v1::Role needed = lock == v1::Policy::LOCK_ALL ? v1::ROLE_ADMIN : v1::ROLE_PLAY;
  std::vector<sim::Cursor> cursors;
  for (const auto& member : members_) {
    auto cursor = member->cursor();
    if (!cursor || !space.contains(space.position_of(cursor->at))) continue;
    if (!space.has_depth()) cursor->at.z.reset();
    if (member->present_role() < needed) cursor = {.at = cursor->at, .mode = sim::CursorMode::off};
    cursor->member = member->member_id;
    cursors.push_back(*cursor);
  }
  return cursors;
}

}  // namespace boids::session
