#pragma once

#include <memory>
#include <string>

#include "boids/v1/protocol.pb.h"
#include "server/session/peer.hpp"
#include "server/session/requests.hpp"

namespace boids::session {

/// A session as it last stood between two ticks. It never changes, so any thread may read it.
struct Record {
  std::string session;
  std::shared_ptr<const sim::World> world;
  std::shared_ptr<const v1::Update> state;
  double ticks_per_second = 0;
  double ms_per_tick = 0;
  bool stepping = false;
};

/// Replies to a read. For a large world this takes a while, so it has a thread of its own.
void answer_read(const Record& record, const Caller& caller, const Read& read);

}  // namespace boids::session
