#include "server/sim/workers.hpp"

#include <algorithm>
#include <future>
#include <vector>

#include "common/core/os/system.hpp"
#include "server/sim/interruption.hpp"

#ifndef BOIDS_PLAIN_THREADS
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace boids::sim {

using Work = std::function<void(std::size_t, std::size_t)>;

#ifdef BOIDS_PLAIN_THREADS

struct Workers::Pool {
  explicit Pool(unsigned threads) : parts(threads) {}

  void run(std::size_t count, std::size_t /*grain*/, const Work& work) const {
    std::vector<std::future<void>> helpers;
    for (std::size_t part = 1; part < parts; ++part) {
      helpers.push_back(
          std::async(std::launch::async, work, count * part / parts, count * (part + 1) / parts));
    }
    work(0, count / parts);
    for (std::future<void>& helper : helpers) helper.get();
  }

  std::size_t parts;
};

#else

struct Workers::Pool {
  explicit Pool(unsigned threads) : arena(static_cast<int>(threads)) {}

  void run(std::size_t count, std::size_t grain, const Work& work) {
    arena.execute([&] {
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                        [&](const auto& range) { work(range.begin(), range.end()); });
    });
  }

  /// Without this, TBB never runs more threads than there are cores.
  tbb::global_control allowance{tbb::global_control::max_allowed_parallelism, max_threads};
  tbb::task_arena arena;
};

#endif

Workers::Workers(unsigned threads)
    : threads_(std::min(threads == 0 ? usable_cores() : threads, max_threads)),
      pool_(threads_ > 1 ? std::make_unique<Pool>(threads_) : nullptr) {}

Workers::~Workers() = default;

void Workers::run(std::size_t count, std::size_t grain, const Work& work) const {
  interruption_point();
  if (pool_ && count > grain) {
    pool_->run(count, grain,
               [&work, interrupts = InterruptScope::current()](std::size_t begin, std::size_t end) {
                 const InterruptScope scope(interrupts);
                 work(begin, end);
               });
  } else {
    work(0, count);
  }
}

}  // namespace boids::sim
