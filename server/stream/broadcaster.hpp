#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "server/stream/streams.hpp"
#include "server/stream/viewer.hpp"

namespace boids::stream {

using Viewers = std::vector<std::shared_ptr<Viewer>>;

/// Encodes and sends snapshots on a thread of its own, so that a tick never waits for that. At most
/// one source waits, and a newer one replaces it. While no new one comes, the last is still sent to
/// viewers that missed it or have panned.
class Broadcaster {
 public:
  /// `threads` share many different views, or many viewers; 0 means one for each core.
  explicit Broadcaster(unsigned threads);

  void broadcast(SnapshotSource source, Viewers viewers);

 private:
  void run(const std::stop_token& stop, unsigned threads);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<SnapshotSource> source_;
  Viewers viewers_;
  std::jthread thread_;
};

}  // namespace boids::stream
