#include "server/stream/broadcaster.hpp"

#include <utility>

namespace boids::stream {

Broadcaster::Broadcaster(unsigned threads)
    : thread_([this, threads](const std::stop_token& stop) { run(stop, threads); }) {}

void Broadcaster::broadcast(SnapshotSource source, Viewers viewers) {
  const std::lock_guard lock(mutex_);
  source_ = std::move(source);
  viewers_ = std::move(viewers);
  wake_.notify_one();
}

void Broadcaster::run(const std::stop_token& stop, unsigned threads) {
  const sim::Workers workers(threads);
  Streams streams(workers);
  SnapshotSource source;
  std::weak_ptr<const sim::World> world;
  std::uint64_t number = 0;
  Viewers viewers;
  while (!stop.stop_requested()) {
    {
      std::unique_lock lock(mutex_);
      // Longer than a running world takes, so that it gets no extra snapshots.
      const Duration patience = viewers.empty() ? Duration(std::chrono::hours(1))
                                                : snapshot_interval * (source.paused ? 1 : 2);
      if (wake_.wait_for(lock, stop, patience, [this] { return source_.has_value(); })) {
        source = *std::exchange(source_, std::nullopt);
        viewers = std::exchange(viewers_, {});
        world = source.world;
        ++number;
      }
    }
    // Once the session lets go of a world, a newer source is on its way. Waiting for that saves the
    // memory of a copy.
    source.world = world.lock();
    try {
      if (source.world && !viewers.empty()) streams.serve(source, number, viewers, Clock::now());
    } catch (const std::bad_alloc&) {
      // Some of them have missed a snapshot, so each starts again from a keyframe.
      for (const auto& viewer : viewers) viewer->served = {};
    }
    source.world.reset();
  }
}

}  // namespace boids::stream
