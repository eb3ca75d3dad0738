#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/agents/task.hpp"
#include "server/sim/tick/mixed_flock.hpp"
#include "server/sim/world/actions.hpp"

namespace boids::sim {

/// Who each agent is. It is all that one observation needs to know of the one before.
struct Roster {
  static constexpr std::uint32_t vacant = UINT32_MAX;

  std::uint64_t epoch = 0;
  std::vector<std::uint32_t> ids{};     ///< For each agent its boid, or its creature's member.
  std::vector<std::uint32_t> scores{};  ///< For each creature.
  bool is_in_round = false;

  /// For the start of an episode. Creatures have members from `first_member` up.
  static Roster start(const World& world, const Senses& senses, std::uint32_t first_member);
};

/// Where an observation goes. Each has a row for each agent, of zeros if its place is vacant.
struct Perception {
  std::span<float> values;
  std::span<float> rewards;
  std::span<std::uint8_t> died;
  /// For each part of an action, the vector in the world that it stands for.
  std::span<float> frames;
};

/// Null if the member has none, or has left it.
const Player* creature_of(const World& world, std::uint32_t member);

/// Whether the world has started over, or its round has ended, since the roster was made. Waiting
/// for a round counts as part of that round's episode.
bool has_moved_on(const World& world, const Roster& roster);

/// What the agents' actions come to. Each part is cut to between -1 and 1, and none may be NaN.
void convert_actions(const Senses& senses, const Roster& roster, std::span<const float> frames,
                     std::span<const float> given, Actions& actions);

/// Works out what agents sense. It holds only scratch space, and one thread uses it at a time.
class Observer {
 public:
  explicit Observer(const Workers& workers) : workers_(workers) {}

  /// Brings the roster up to date, which must have an id for each agent. Returns whether the
  /// episode is over.
  bool observe(const World& world, const Senses& senses, Roster& roster, const Perception& out);

  /// A predator or a creature.
  struct Mover {
    Vec3 at;
    Vec3 velocity;
    const Player* player = nullptr;
  };

 private:
  /// Returns whether the last agent has died.
  bool follow_boids(const Flock& flock, const Senses& senses, Roster& roster,
                    const Perception& out);
  void look(const World& world, const Senses& senses, const Roster& roster, const Perception& out);
  template <bool Deep>
  void look_from_boids(const World& world, const Senses& senses, const Perception& out);
  template <bool Deep>
  void look_from_creatures(const World& world, const Senses& senses, const Roster& roster,
                           const Perception& out);

  const Workers& workers_;
  MixedFlock mixed_;
  Flock seeker_;
  std::vector<Mover> movers_;
  std::vector<std::uint32_t> agent_of_;  ///< For each boid of the species, or Roster::vacant.
};

}  // namespace boids::sim
