#pragma once

#include <list>
#include <memory>
#include <string>

#include "boids/v1/protocol.pb.h"
#include "server/session/commands/requests.hpp"
#include "server/session/peer.hpp"
#include "server/session/state.hpp"
#include "server/sim/measures/inspection.hpp"

namespace boids::session {

/// The built-in scenarios, which a client in the lobby may ask for too.
const v1::Scenarios& scenario_list();

/// Answers read requests. For a large world that takes a while, so it runs on a thread of its own.
class ReadHandler {
 public:
  /// Exports in progress hold at most this many boids together, and this many times the largest.
  /// Past it, the group of requesters that holds the most loses its oldest.
  static constexpr std::size_t max_captured_boids = 2 * std::size_t{max_boids};
  static constexpr std::size_t max_captures = 8;

  void answer(const PublishedState& published, const Caller& caller, const Read& read);

 private:
  struct Visitor;
  struct Capture {
    std::weak_ptr<Peer> peer;
    std::string group;
    BoidTable boids;
    std::uint64_t tick = 0;
  };

  void trim_captures();

  std::list<Capture> captures_;  ///< The oldest first.
  /// The measures are worked out once for each published copy of the world.
  std::weak_ptr<const sim::World> measured_;
  v1::Status measurements_;
  std::uint64_t inspections_ = 0;
};

}  // namespace boids::session
