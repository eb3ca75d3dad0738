#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/core/boid_table.hpp"
#include "common/core/outline.hpp"
#include "common/core/space.hpp"
#include "common/core/thing_kinds.hpp"
#include "server/sim/flock.hpp"
#include "server/sim/settings/settings.hpp"
#include "server/sim/world/game.hpp"
#include "server/sim/world/memo.hpp"

namespace boids::sim {

/// The largest that a TOML file can hold.
inline constexpr std::uint64_t max_seed = std::numeric_limits<std::int64_t>::max();

inline std::uint64_t next_seed(std::uint64_t seed) { return seed == max_seed ? 0 : seed + 1; }

/// An outline that never changes, so that the copies of a world can share it. It may be none.
class SharedOutline {
 public:
  SharedOutline() = default;
  explicit SharedOutline(Outline outline)
      : outline_(std::make_shared<const Outline>(std::move(outline))) {}

  friend bool operator==(const SharedOutline& a, const SharedOutline& b) {
    return a.outline_ == b.outline_ || (a && b && *a == *b);
  }
  explicit operator bool() const { return outline_ != nullptr; }
  const Outline& operator*() const { return *outline_; }

 private:
  std::shared_ptr<const Outline> outline_;
};

/// Something placed in the world. It outlasts a reset. For one that moves, `at` is where it starts.
struct Thing {
  ThingKind kind{};
  Point at{};  ///< An upright thing has no z. An outline has the middle of its bounds.
  Point to{};  ///< A wall's other end.
  /// A circle's or a disc's radius, half a wall's thickness or a lightbulb's reach. None: as the
  /// settings say.
  std::optional<float> radius{};
  std::optional<float> strength{};  ///< A lightbulb's. None: as the settings say.
  std::uint32_t id = 0;
  /// Nobody chose its place, so each start draws one from the seed.
  bool scattered = false;

  /// A zone's, unless it is a disc. A curved wall has one path here, between its ends.
  SharedOutline outline{};

  // Only for a zone.
  std::string name{};
  Does does{};
  std::string species{};   ///< Empty: all.
  std::uint32_t team = 0;  ///< 0: nobody's.
  /// This and its strength are for placing and listing it. In a world, the settings have them.
  std::optional<float> rate{};

  friend bool operator==(const Thing&, const Thing&) = default;

  std::span<const Vec2> via() const {
    return outline ? (*outline).front() : std::span<const Vec2>();
  }
  bool acts_on(const Species& one) const { return species.empty() || species == one.name; }
};

/// The field of the kind's count parameter, or null if it has none.
std::uint32_t Settings::* count_field(ThingKind kind);

/// The thing with the settings' radius and strength, and mid-depth, wherever it has none of its
/// own.
Thing with_defaults(Thing thing, const Settings& settings);

/// A living predator. It has the id of the thing that it started as.
struct Predator {
  std::uint32_t id = 0;
  Vec3 at{};
  Vec3 velocity{};
  double hunger = 0;                      ///< Percent.
  std::optional<std::uint32_t> target{};  ///< The boid that it has locked onto.
};

/// A leader also has the id of the thing that it started as.
struct Leader {
  std::uint32_t id = 0;
  Vec3 at{};
  Vec3 velocity{};
  std::uint32_t pilot = 0;  ///< The member whose claim held in the last tick. It is not stored.
};

/// A member's input during one tick. It is not part of the world.
struct Cursor {
  std::uint32_t member = 0;
  Point at{};
  std::optional<CursorMode> mode{};  ///< None: as cursor.mode says.
  std::uint32_t leader = 0;          ///< The one that it claims, or 0.
  bool is_onlooker = false;          ///< Its member may not play, so not even a formula sees it.

  friend bool operator==(const Cursor&, const Cursor&) = default;

  CursorMode mode_in(const Settings& settings) const {
    return mode.value_or(leader != 0 ? CursorMode::off : settings.cursor_mode);
  }
};

/// Sets parameters when the world reaches a tick.
struct Cue {
  std::uint64_t tick = 0;
  std::uint32_t over = 0;  ///< The ticks in which numbers and colours glide to their values.
  std::vector<Assignment> set{};
  bool eases = false;  ///< Its glides start and end gently.

  friend bool operator==(const Cue&, const Cue&) = default;
};

/// One value on its way to another. It counts its own ticks, so that it also carries on in a world
/// that a crash has set back.
struct Glide {
  Assignment to;  ///< Its key is bare only if the parameter is not per species.
  Value from;
  std::uint32_t over = 1;
  std::uint32_t done = 0;
  bool eases = false;

  friend bool operator==(const Glide&, const Glide&) = default;
};

/// All that it takes to start a world.
struct Scenario {
  std::string name;
  std::string description;
  Settings settings;
  std::vector<Thing> things;
  std::uint64_t seed = 1;
  std::vector<Cue> cues{};  ///< In order of their ticks.
};

/// The whole state of a run, as plain data: a copy carries on exactly as the original would.
struct World {
  /// As edits and cues have left it.
  Scenario scenario;
  std::uint64_t tick = 0;
  /// Goes up whenever boid ids start over.
  std::uint64_t epoch = 0;
  std::uint32_t next_boid_id = 0;
  std::uint32_t next_thing_id = 1;
  std::vector<Flock> flocks;  ///< One for each of settings().species.
  std::vector<Predator> predators;
  std::vector<Leader> leaders;
  std::uint64_t kills = 0;
  /// What the parameters were before cues changed them, by full key. An edit takes its keys out.
  std::map<std::string, Value> before_cues{};
  std::optional<std::uint64_t> restart_tick;  ///< Set when the last predator starves.
  std::vector<Glide> glides{};
  /// Added to the tick for random draws. Only an offline run sets it, so it is not stored.
  std::uint64_t noise_offset = 0;
  /// The species whose formula.start has given a value that is not finite, until a tick warns of
  /// it. It is not stored either.
  std::bitset<max_species> faulty_starts{};

  std::map<std::string, std::uint64_t> entered{};  ///< How often a boid has entered each zone.
  Game game{};
  std::shared_ptr<Memo> memo = std::make_shared<Memo>();

  const Settings& settings() const { return scenario.settings; }

  std::size_t boid_count() const {
    std::size_t count = 0;
    for (const Flock& flock : flocks) count += flock.size();
    return count;
  }
};

/// Whether the player's creature is in the world, and whether it counts toward game.bots. One that
/// is away stays for a while, so that a broken connection costs little.
bool is_on_field(const World& world, const Player& player);
std::uint32_t players_on_field(const World& world);

/// The players whose creatures are in the world.
std::vector<const Player*> creatures_in(const World& world);

/// Where the predators are, and a game's hawks or dogs.
std::vector<Point> hunters_in(const World& world);

}  // namespace boids::sim
