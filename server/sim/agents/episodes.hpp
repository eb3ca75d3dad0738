#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/sim/agents/observer.hpp"
#include "server/sim/engine.hpp"

namespace boids::sim {

/// Worlds of one scenario, in each of which agents play one episode after another. One thread uses
/// it at a time, and it shares the worlds among its workers.
class Episodes {
 public:
  static constexpr std::size_t max_worlds = 16'384;
  /// Of all the worlds together.
  static constexpr std::size_t max_total_boids = 20'000'000;
  static constexpr std::size_t max_total_values = 250'000'000;

  struct Plan {
    Scenario scenario;
    Task task;
    std::size_t worlds = 1;
    std::uint32_t ticks = 1;  ///< In a step.
    std::uint64_t steps = 0;  ///< After so many, an episode is cut off. 0: never.
    unsigned threads = 0;
    Senses senses{};
  };

  /// Where the results go. Each has a row for each world.
  struct Results {
    std::span<float> values;
    std::span<float> rewards;
    std::span<std::uint8_t> died;
    std::span<std::uint8_t> alive;
    std::span<double> mean_rewards;
    std::span<std::uint8_t> terminated;
    std::span<std::uint8_t> truncated;
  };

  /// With its defaults and its senses filled in.
  static Result<Plan> checked(Plan plan);
  /// The plan has been checked.
  explicit Episodes(Plan plan);

  const Senses& senses() const { return plan_.senses; }
  std::size_t size() const { return runs_.size(); }
  Result<World> world(std::size_t index) const;

  /// Starts an episode in every world. It has a seed or none for each. At first they count up from
  /// the scenario's. A world's next seed is a hash of its last, so that worlds whose seeds are
  /// close never replay each other's episodes.
  Result<> reset(std::span<const std::optional<std::uint64_t>> seeds, const Results& out);
  /// A world whose episode has ended starts the next instead, and ignores its actions.
  Result<> step(std::span<const float> actions, const Results& out);
  /// Each is given only once.
  std::vector<std::string> take_warnings();

 private:
  struct Run {
    World world;
    Roster roster;
    std::vector<float> frames;
    std::uint64_t next_seed = 0;
    std::uint64_t steps = 0;
    bool has_ended = true;
  };
  /// Scratch space. There is one for each busy thread and not for each world, so it stays in cache.
  struct Desk {
    explicit Desk(const Workers& workers) : engine(workers), observer(workers) {}

    Engine engine;
    Observer observer;
    Actions actions;
  };

  Result<> check_running() const;
  Result<> advance_all(std::span<const float> actions, const Results& out);
  Result<> advance(std::size_t index, Desk& desk, std::span<const float> actions,
                   const Results& out);
  Result<> begin(Run& run, Desk& desk);
  void tick(Run& run, Desk& desk);

  Plan plan_;
  Workers shared_;
  Workers alone_{1};
  std::vector<Run> runs_;
  bool is_running_ =
      false;  ///< It has been reset, and no call has failed or been interrupted since.

  std::mutex mutex_;  ///< For the rest.
  std::vector<std::unique_ptr<Desk>> free_desks_;
  std::map<std::string, std::string> warnings_;  ///< By key. One that has been given is empty.
};

}  // namespace boids::sim
