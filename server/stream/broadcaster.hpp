#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/core/bytes.hpp"
#include "server/stream/frame.hpp"

namespace boids::stream {

/// Encodes frames on a thread of its own, so that a tick never waits for it, and gives every viewer
/// the same bytes. At most one frame waits; a newer one replaces it.
class Broadcaster {
 public:
  using Viewer = std::function<void(const Bytes&)>;

  Broadcaster();

  void broadcast(Frame frame, std::vector<Viewer> viewers);

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  Frame frame_;
  std::vector<Viewer> viewers_;  ///< Empty when no frame waits.
  std::jthread thread_;
};

}  // namespace boids::stream
