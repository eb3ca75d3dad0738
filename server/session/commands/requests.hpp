#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "boids/v1/requests.pb.h"
#include "boids/v1/world.pb.h"
#include "common/core/boid_table.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/edits/view_cues.hpp"
#include "server/sim/measures/measure_table.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/world/actions.hpp"

// Requests after the gateway has checked their form. What depends on the world is checked when they
// are applied. proto/boids/v1/requests.proto says what each means.

namespace boids::session {

struct Set {
  static constexpr auto request = v1::Request::kSet;
  std::vector<sim::Assignment> assignments;
  std::uint32_t over_ticks = 0;
  bool suits_model = false;
  bool eases = false;
  std::vector<sim::Assignment> suited{};  ///< Filled in by the session. The others come after them.
};
struct CueView {
  static constexpr auto request = v1::Request::kCueView;
  sim::Shot shot;
};
struct Spawn {
  static constexpr auto request = v1::Request::kSpawn;
  std::uint32_t count = 0;
  std::optional<Point> at;
  std::string species;
};
struct Erase {
  static constexpr auto request = v1::Request::kErase;
  Point at;
  float radius = 0;
};
struct Place {
  static constexpr auto request = v1::Request::kPlace;
  sim::Thing thing;
  std::optional<sim::Drawing> drawing{};
};
struct Move {
  static constexpr auto request = v1::Request::kMove;
  ThingKind kind{};
  std::uint32_t id = 0;
  sim::Alteration how;
};
struct Remove {
  static constexpr auto request = v1::Request::kRemove;
  ThingKind kind{};
  std::optional<std::uint32_t> id;
};
struct Reset {
  static constexpr auto request = v1::Request::kReset;
  std::optional<sim::Scenario> scenario;
  std::optional<std::uint64_t> seed;
  std::vector<sim::Assignment> assignments;
  bool paused = false;
  std::vector<std::string> warnings{};  ///< About the scenario's file.
};
struct Import {
  static constexpr auto request = v1::Request::kImportBoids;
  BoidTable boids;
  bool keeps_counts = false;
};
struct EditBoids {
  static constexpr auto request = v1::Request::kEditBoids;
  sim::BoidEdit edit;
};
struct AddSpecies {
  static constexpr auto request = v1::Request::kAddSpecies;
  std::string name;
  std::vector<sim::Assignment> assignments;
};
struct RemoveSpecies {
  static constexpr auto request = v1::Request::kRemoveSpecies;
  std::string name;
};
struct Clear {
  static constexpr auto request = v1::Request::kClear;
};
struct StartRound {
  static constexpr auto request = v1::Request::kStartRound;
};
struct StopRound {
  static constexpr auto request = v1::Request::kStopRound;
};
struct PlacePiece {
  static constexpr auto request = v1::Request::kPlacePiece;
  sim::Thing thing;
  std::uint32_t member = 0;  ///< Filled in by the session.
};
struct RemovePlayer {
  static constexpr auto request = v1::Request::kRemovePlayer;
  std::uint32_t player = 0;
};
/// What a session makes of an Undo or a Redo, once it knows the step.
struct Revert {
  v1::Request::KindCase request{};
  const sim::Change* change = nullptr;
  std::string summary;
};
/// Commands that change the world.
using Edit = std::variant<Set, Spawn, Erase, Place, Move, Remove, Clear, Revert, Reset, Import,
                          EditBoids, AddSpecies, RemoveSpecies, StartRound, StopRound, PlacePiece,
                          RemovePlayer, CueView>;

struct Undo {
  v1::Request::KindCase request = v1::Request::kUndo;  ///< Or kRedo.
};
struct AddBookmark {
  static constexpr auto request = v1::Request::kAddBookmark;
  std::string name;
};
struct RestoreBookmark {
  static constexpr auto request = v1::Request::kRestoreBookmark;
  std::string name;
};
struct RemoveBookmark {
  static constexpr auto request = v1::Request::kRemoveBookmark;
  std::string name;
};
struct Demote {
  static constexpr auto request = v1::Request::kDemote;
  std::uint32_t member = 0;
  bool demoted = true;
};
struct Rename {
  static constexpr auto request = v1::Request::kRename;
  std::uint32_t member = 0;
  std::string name;
};
struct Present {
  static constexpr auto request = v1::Request::kPresent;
  std::optional<v1::Outlook> outlook;
  bool summons = false;
};
struct Pause {
  static constexpr auto request = v1::Request::kPause;
};
struct Resume {
  static constexpr auto request = v1::Request::kResume;
};
struct Step {
  static constexpr auto request = v1::Request::kStep;
  std::uint32_t ticks = 0;
  sim::Actions actions{};
  bool with_state = false;
  bool is_transient = false;
};
struct Restore {
  static constexpr auto request = v1::Request::kRestore;
};

struct Configure {
  static constexpr auto request = v1::Request::kConfigure;
  std::optional<v1::Policy::Lock> lock;
  std::optional<bool> run_on;
  std::optional<double> return_after_minutes;
  std::optional<double> speed;
  std::optional<std::uint32_t> player_boids;
};
/// An import or edit whose first chunks never came. It is refused, unless it repeats one that was
/// applied.
struct Refusal {
  Error error;
  v1::Request::KindCase request = v1::Request::kImportBoids;
};
using Command = std::variant<Edit, Pause, Resume, Step, Restore, Configure, Refusal, Undo,
                             AddBookmark, RestoreBookmark, RemoveBookmark, Demote, Rename, Present>;

/// The commands that leave the world alone, which the room carries out itself.
template <class Any>
concept RoomCommand = std::is_same_v<Any, Configure> || std::is_same_v<Any, Demote> ||
                      std::is_same_v<Any, Rename> || std::is_same_v<Any, Present>;

inline bool is_for_room(const Command& command) {
  return std::visit([]<class Any>(const Any&) { return RoomCommand<Any>; }, command);
}

/// The request that a command came as, by which wire::rules_of() knows how to treat it.
template <class Any>
v1::Request::KindCase request_of(const Any& command) {
  if constexpr (std::is_same_v<Any, Command> || std::is_same_v<Any, Edit>) {
    return std::visit([](const auto& each) { return request_of(each); }, command);
  } else {
    return command.request;
  }
}

struct GetStatus {
  sim::Measures costly{};
};
struct GetState {};
struct GetGame {};
struct GetSettings {
  std::string key;
};
struct ListThings {
  std::optional<ThingKind> kind;
};
struct Export {
  std::uint32_t offset = 0;
};
struct ListScenarios {};
struct GetFormulaHelp {};
struct GetScenario {
  std::string builtin;
};
struct Inspect {
  std::optional<std::uint32_t> id;
  bool with_forces = false;
};
using Read = std::variant<GetStatus, GetSettings, ListThings, Export, ListScenarios, GetScenario,
                          Inspect, GetFormulaHelp, GetState, GetGame, v1::Observe>;

}  // namespace boids::session
