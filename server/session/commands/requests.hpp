#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "boids/v1/world.pb.h"
#include "common/core/boid_table.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/world/world.hpp"

// Requests after the gateway has checked their form. What depends on the world is checked when they
// are applied. proto/boids/v1/requests.proto says what each means.

namespace boids::session {

struct Set {
  std::vector<sim::Assignment> assignments;
};
struct Spawn {
  std::uint32_t count = 0;
  std::optional<Vec2> at;
  std::string species;
};
struct Erase {
  Vec2 at;
  float radius = 0;
};
struct Place {
  sim::Thing thing;
};
struct Move {
  ThingKind kind{};
  std::uint32_t id = 0;
  Vec2 to;
};
struct Remove {
  ThingKind kind{};
  std::optional<std::uint32_t> id;
};
struct Reset {
  std::optional<sim::Scenario> scenario;
  std::optional<std::uint64_t> seed;
  std::vector<sim::Assignment> assignments;
  bool paused = false;
};
struct Import {
  BoidTable boids;
};
struct AddSpecies {
  std::string name;
  std::vector<sim::Assignment> assignments;
};
struct RemoveSpecies {
  std::string name;
};
/// Commands that change the world.
using Edit =
    std::variant<Set, Spawn, Erase, Place, Move, Remove, Reset, Import, AddSpecies, RemoveSpecies>;

struct Pause {};
struct Resume {};
struct Step {
  std::uint32_t ticks = 0;
};
struct Restore {};

struct Configure {
  std::optional<v1::Policy::Lock> lock;
  std::optional<bool> run_on;
  std::optional<double> return_after_minutes;
  std::optional<double> speed;
};
/// A command that could not be decoded, but may be the repeat of one that was applied.
struct Refusal {
  Error error;
};
using Command = std::variant<Edit, Pause, Resume, Step, Restore, Configure, Refusal>;

struct GetStatus {};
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
struct GetScenario {
  std::string builtin;
};
struct Inspect {
  std::optional<std::uint32_t> id;
};
using Read =
    std::variant<GetStatus, GetSettings, ListThings, Export, ListScenarios, GetScenario, Inspect>;

}  // namespace boids::session
