#pragma once

#include <set>
#include <string>

#include "server/session/commands/limits.hpp"
#include "server/session/commands/requests.hpp"
#include "server/sim/edits/change.hpp"

namespace boids::session {

/// What an edit is going to do, worked out without doing any of its work.
struct Forecast {
  WorldSize size;
  /// It may remove boids, though `size` cannot tell.
  bool may_shrink = false;
  /// If it may add boids, how many will be alive. `size` goes by the counts, which deaths leave
  /// alone.
  std::uint64_t living = 0;
  /// How far the counts may rise above `size` on the way, while they glide. None if the edit leaves
  /// their glides as they are.
  std::optional<std::uint64_t> overshoot{};
};

/// What an event tells the members. The protocol's Event says what each part means.
struct Announcement {
  std::string summary;
  std::uint32_t count = 0;
  std::set<std::string> keys{};
  v1::Request::KindCase request = v1::Request::KIND_NOT_SET;
  bool is_routine = false;  ///< It is not worth a line in the usual log.
  bool is_quiet = false;    ///< People need not be shown it.
  std::string caption{};    ///< The text of its feed line, unless the summary serves.
};

/// What an edit did.
struct Outcome {
  sim::Change change;
  Announcement announcement;
  v1::Reply reply{};
};

/// The most that the counts may add up to while they glide. `set` may be null, or else has made the
/// settings `after`.
std::uint64_t peak_boids(const sim::World& world, const sim::Settings& after, const Set* set);

/// An error if the edit's settings are refused.
Result<Forecast> forecast_edit(const sim::World& world, const Edit& edit);

/// If so, `restore` can bring back the world from before it.
inline bool replaces_world(const Edit& edit) {
  return std::holds_alternative<Reset>(edit) || std::holds_alternative<Import>(edit);
}

/// If so, it cannot be undone.
inline bool is_move_in_game(const Edit& edit) {
  return std::holds_alternative<StartRound>(edit) || std::holds_alternative<StopRound>(edit) ||
         std::holds_alternative<PlacePiece>(edit) || std::holds_alternative<RemovePlayer>(edit);
}

/// Applies the edit whole, or leaves the world as it was.
Result<Outcome> apply_edit(sim::World& world, const Edit& edit);

}  // namespace boids::session
