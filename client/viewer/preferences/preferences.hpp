#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/viewer/preferences/colours.hpp"

namespace boids::viewer {

/// `automatic` is by heading, unless a colour means something: a formula gives it, there are
/// several species, or someone has picked one.
enum class Colouring : std::uint8_t { automatic, species, heading, speed };

/// In these two, `automatic` is what the scenario suggests.
enum class Look : std::uint8_t { automatic, standard, dusk, underwater };
enum class Viewpoint : std::uint8_t { automatic, orbit, follow, ground, above, ride, scripted };
inline const std::vector<std::string> viewpoint_names{"auto",  "orbit", "follow",  "ground",
                                                      "above", "ride",  "scripted"};

/// What one user has chosen for their own window. Nothing here reaches the server but the name,
/// and whether they play.
struct Preferences {
  static constexpr std::size_t max_recent = 5;

  // preferences.cpp gives each of these its key, its range and the order of its choices.
  std::size_t look = 0;
  std::size_t camera = 0;
  Background background;
  std::size_t colours = 0;
  OwnPalette palette;
  OwnShape shape;
  bool boids = true;
  bool things = true;
  bool predators = true;  ///< And leaders.
  bool border = true;
  float size = 1;
  float trails = 0.4F;
  float strings = 0;
  bool cursors = true;
  bool stats = false;
  float volume = 50;
  bool mute = false;
  float ui_scale = 1;
  bool fullscreen = false;
  bool panel = true;
  bool plays = true;  ///< Or just watches games.

  unsigned width = 0;  ///< Of the window. 0: not yet chosen.
  unsigned height = 0;
  std::string name;
  std::vector<std::string> recent;  ///< URLs without tokens, the latest first.
  std::set<std::string> unseen;     ///< The parts of an inspection that are switched off.

  friend bool operator==(const Preferences&, const Preferences&) = default;

  bool has(Look which) const { return look == static_cast<std::size_t>(which); }
  /// Whether the look has colours of its own, and scenery in place of any background that shows.
  bool is_scenic() const { return has(Look::dusk) || has(Look::underwater); }
  /// Whether boids must be dark to stand out.
  bool is_light() const { return has(Look::dusk) || (!is_scenic() && background.is_light()); }
  void visited(const std::string& url);
  /// As --prefer takes it.
  Result<> set(const std::string& key, const std::string& text);
};

/// One row of the table from which the Look tab, --prefer and the file all derive.
struct Preference {
  std::string key;
  std::string label;  ///< Empty if the Look tab leaves it out.
  std::variant<std::size_t Preferences::*, bool Preferences::*, float Preferences::*,
               Background Preferences::*, OwnPalette Preferences::*, OwnShape Preferences::*>
      field;
  std::vector<std::string> choices{};
  float min = 0;
  float max = 0;
  float step = 0;
  std::string unit{};

  std::string text(const Preferences& preferences) const;
  /// Whether that is a number or a flag.
  bool is_bare() const {
    return std::holds_alternative<bool Preferences::*>(field) ||
           std::holds_alternative<float Preferences::*>(field);
  }
};

std::span<const Preference> preference_table();

/// The preferences as this world is to be drawn: the scenario's suggestions fill in what the user
/// has not chosen, and neither the look nor the camera is `automatic`.
Preferences with_suggestions(Preferences preferences, const sdk::Replica& replica);

// Preferences between runs, as JSON in the user's state directory. docs/files.md has the format.

/// Empty if there is no home.
std::string preference_path();

/// What the file has, over the given ones. There may be no file. A value that is not allowed is
/// passed over.
Result<Preferences> load_preferences(const std::string& path, Preferences preferences = {});

/// Writes only what differs between the two, so that other windows' changes and a newer release's
/// keys stay. A file that cannot be read is left as it is.
Result<> save_preferences(const std::string& path, const Preferences& before,
                          const Preferences& after);

}  // namespace boids::viewer
