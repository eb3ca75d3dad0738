#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "boids/v1/protocol.pb.h"
#include "common/core/result.hpp"
#include "common/core/token_bucket.hpp"
#include "server/session/known_clients.hpp"
#include "server/session/peer.hpp"

namespace boids::session {

/// A session's members, their names, and what the members have yet to be told of each other.
class Roster {
 public:
  const std::shared_ptr<const Members>& members() const { return members_; }

  /// Gives the peer its member id and its name. If the same client is still listed under an older
  /// connection, it takes that one's place, and that one is returned.
  std::shared_ptr<Peer> add(const std::shared_ptr<Peer>& peer, KnownClients& clients);
  /// Its client keeps that name, whatever it asks for later.
  void rename(const std::shared_ptr<Peer>& peer, const std::string& name, KnownClients& clients);
  Result<std::shared_ptr<Peer>> find(std::uint32_t member) const;
  /// False if it was not listed.
  bool remove(const std::shared_ptr<Peer>& peer);
  /// For a client that does not join. It may share the name of a member who has the same token.
  void name_visitor(Peer& peer) const;
  void note_change(const std::shared_ptr<Peer>& peer) { untold_[peer->member_id] = peer; }
  /// Adds the members that have come, gone or changed since the last call.
  void tell(v1::Update& update);

  /// An event goes to every member, so one for each of a crowd would take the square of their
  /// number. Past a rate this returns false, and counts the member's coming or going toward a
  /// summary.
  bool may_announce(bool is_coming, Time now);
  Time summary_due() const { return came_ + went_ > 0 ? messages_.out_of_debt() : Time::max(); }
  /// "saw 30 members join and 2 members leave".
  std::string take_summary(Time now);

 private:
  std::string free_name(const Peer& peer, const std::string& wanted, const std::string& earlier,
                        bool joins) const;
  void give_name(const std::shared_ptr<Peer>& peer, const std::string& name, bool is_renamed,
                 KnownClients& clients);
  void forget_name(const Peer& peer);

  std::shared_ptr<const Members> members_ = std::make_shared<const Members>();
  /// The members by how their names look, and where each member id is among those.
  std::multimap<std::string, std::shared_ptr<const Peer>> by_appearance_;
  std::map<std::uint32_t, decltype(by_appearance_)::iterator> appearances_;
  std::map<std::uint32_t, std::shared_ptr<Peer>> untold_;  ///< Null for one that has gone.
  /// The burst is what 100 members cause who join at once.
  TokenBucket messages_{2000, 5500};
  std::size_t came_ = 0;
  std::size_t went_ = 0;
};

}  // namespace boids::session
