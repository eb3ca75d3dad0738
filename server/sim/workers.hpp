#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace boids::sim {

inline constexpr unsigned max_threads = 256;

/// The threads that share a tick's work. The caller counts as one of them.
class Workers {
 public:
  /// 0 means one for each core.
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads() const { return threads_; }

  /// Calls `work(begin, end)` for ranges that together cover 0 to `count`, and waits for them.
  /// A range of `grain` or fewer is not split further. Results must not depend on the split.
  template <class Work>
  void for_ranges(std::size_t count, std::size_t grain, const Work& work) const {
    run(count, grain, std::cref(work));  // A reference spares std::function an allocation.
  }

 private:
  struct Pool;

  void run(std::size_t count, std::size_t grain,
           const std::function<void(std::size_t, std::size_t)>& work) const;

  unsigned threads_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace boids::sim
