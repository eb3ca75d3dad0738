#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "server/stream/snapshot_source.hpp"
#include "server/stream/viewer.hpp"

namespace boids::stream {

using Viewers = std::vector<std::shared_ptr<Viewer>>;

/// Serves frames on a thread of its own, so that a tick never waits for it. At most one frame
/// waits; a newer one replaces it. While none comes, the last still goes to whoever missed it or
/// has panned.
class Broadcaster {
 public:
  /// `threads` share many different views; 0 means one for each core.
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
