#include "server/stream/broadcaster.hpp"

#include <utility>

#include "server/stream/snapshot.hpp"

namespace boids::stream {

Broadcaster::Broadcaster() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Broadcaster::broadcast(Frame frame, std::vector<Viewer> viewers) {
  if (viewers.empty()) return;
  const std::lock_guard lock(mutex_);
  frame_ = std::move(frame);
  viewers_ = std::move(viewers);
  wake_.notify_one();
}

void Broadcaster::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !viewers_.empty(); }) && !stop.stop_requested()) {
    const Frame frame = std::exchange(frame_, {});
    const std::vector<Viewer> viewers = std::exchange(viewers_, {});
    lock.unlock();
    const Bytes snapshot = encode_snapshot(frame);
    for (const Viewer& viewer : viewers) viewer(snapshot);
    lock.lock();
  }
}

}  // namespace boids::stream
