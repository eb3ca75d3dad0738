#include "server/session/simulation/world_copier.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "server/sim/interruption.hpp"

namespace boids::session {
namespace {

/// With fewer boids, waking another thread takes longer than the copying.
constexpr std::size_t fewest_boids_to_share = 50'000;

/// A copy may be kept for long, as by a bookmark, so it may waste no more than this.
bool is_snug(std::size_t room, std::size_t size) { return room <= size + size / 8; }

void copy_flocks(const std::vector<sim::Flock>& from, std::vector<sim::Flock>& to,
                 const sim::Workers& workers, bool is_shared) {
  std::vector<std::function<void()>> jobs;
  const auto copy = [&](const auto& source, auto& target) {
    if (!is_snug(target.capacity(), source.size())) std::decay_t<decltype(target)>().swap(target);
    target.reserve(source.size());
    if (!source.empty()) jobs.emplace_back([&] { target.assign(source.begin(), source.end()); });
  };
  to.resize(from.size());
  for (std::size_t species = 0; species < from.size(); ++species) {
    const sim::Flock& flock = from[species];
    for_each_column([&](auto column) { copy(column.of(flock), column.of(to[species])); });
    to[species].variables.resize(flock.variables.size());
    for (std::size_t i = 0; i < flock.variables.size(); ++i) {
      to[species].variables[i].name = flock.variables[i].name;
      copy(flock.variables[i].values, to[species].variables[i].values);
    }
  }
  const sim::InterruptScope uninterrupted(nullptr);
  workers.for_ranges(jobs.size(), is_shared ? 1 : jobs.size(),
                     [&](std::size_t begin, std::size_t end) {
                       for (std::size_t i = begin; i < end; ++i) jobs[i]();
                     });
}

/// A world's flocks, which go back to it at the end of the scope.
class FlocksAside {
 public:
  explicit FlocksAside(sim::World& world) : world_(world) { flocks_.swap(world_.flocks); }
  FlocksAside(const FlocksAside&) = delete;
  FlocksAside& operator=(const FlocksAside&) = delete;
  ~FlocksAside() { flocks_.swap(world_.flocks); }

 private:
  sim::World& world_;
  std::vector<sim::Flock> flocks_;
};

sim::World without_flocks(sim::World& world) {
  const FlocksAside aside(world);
  return world;
}

}  // namespace

std::shared_ptr<const sim::World> WorldCopier::copy_of(sim::World& world,
                                                       const sim::Workers& workers) {
  auto copy = std::make_unique<sim::World>(without_flocks(world));
  {
    const std::lock_guard lock(mutex_);
    boids_ = world.boid_count();
    copy->flocks.swap(spare_);
  }
  copy_flocks(world.flocks, copy->flocks, workers, world.boid_count() >= fewest_boids_to_share);
  return {copy.release(), [copier = weak_from_this()](sim::World* released) {
            const std::unique_ptr<sim::World> owned(released);
            if (const auto alive = copier.lock()) alive->take_back(*owned);
          }};
}

void WorldCopier::take_back(sim::World& copy) {
  const std::lock_guard lock(mutex_);
  if (spare_.empty() && is_snug(copy.boid_count(), boids_)) spare_.swap(copy.flocks);
}

}  // namespace boids::session
