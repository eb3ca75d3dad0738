#include "server/session/storage/recovery.hpp"

#include <numeric>

#include "common/core/boid_table.hpp"
#include "common/wire/messages.hpp"
#include "server/session/storage/stored_world.hpp"

namespace boids::session {
namespace {

constexpr std::size_t max_boids_in_an_entry = 10'000;

void write_stage(const Stage& stage, v1::StoredStage& out) {
  write_world(*stage.world, *out.mutable_world());
  write_scenario(*stage.home, *out.mutable_home());
  out.set_paused(stage.paused);
}

void write_control(const Control& control, v1::StoredControl& out) {
  *out.mutable_policy() = control.policy;
  out.set_sequence(control.sequence);
  out.set_touched(control.touched);
}

v1::JournalEntry bare_entry(const Control& control, std::uint64_t client_key) {
  v1::JournalEntry entry;
  write_control(control, *entry.mutable_control());
  control.replies.write_news(client_key, *entry.mutable_control());
  return entry;
}

Result<> read_control(const v1::StoredControl& stored, Control& control) {
  const double minutes = stored.policy().return_after_minutes();
  const double speed = wire::speed_of(stored.policy());
  if (!v1::Policy::Lock_IsValid(stored.policy().lock()) ||
      !(minutes >= 0 && minutes <= wire::max_return_minutes) ||
      !(speed >= wire::slowest_speed && speed <= wire::fastest_speed))
    return Error{"its policy is out of range"};
  control.policy = stored.policy();
  control.sequence = stored.sequence();
  control.touched = stored.touched();
  control.replies.merge(stored);
  return Done{};
}

/// Applies one journal entry. The boids stay where the checkpoint has them, and the edit's new
/// boids are added. Everything else becomes as the edit left it.
Result<> apply_effect(const v1::StoredWorld& stored, sim::World& world) {
  auto edited = read_world(stored);
  if (!edited) return edited.error();
  if (edited->flocks.size() < world.flocks.size() || edited->next_boid_id < world.next_boid_id)
    return Error{"its journal does not follow from its checkpoint"};
  // Going back to the checkpoint revives boids that died since, so a world at the limit may have no
  // room for the new ones.
  std::size_t room = max_boids - world.boid_count();
  world.flocks.resize(edited->flocks.size());
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const sim::Flock& born = edited->flocks[species];
    const std::size_t count = std::min(born.size(), room);
    world.flocks[species].append(born, 0, count);
    room -= count;
  }
  edited->flocks = std::move(world.flocks);
  edited->tick = world.tick;
  edited->kills = world.kills;
  const bool reshaped = !sim::same_ground(world.scenario, edited->scenario);
  world = std::move(*edited);
  if (reshaped) sim::settle(world);
  return Done{};
}

Result<> apply_entries(const std::vector<std::string>& entries, sim::World& world,
                       Control& control) {
  for (const std::string& bytes : entries) {
    v1::JournalEntry entry;
    if (!wire::parse(bytes, entry)) return Error{"a journal entry cannot be parsed"};
    // A write that was reported as failed may have gone through, and then been made again.
    if (entry.control().sequence() <= control.sequence) continue;
    if (auto read = read_control(entry.control(), control); !read) return read;
    if (auto applied = entry.has_world() ? apply_effect(entry.world(), world) : Done{}; !applied)
      return applied;
  }
  return Done{};
}

Result<Stage> read_stage(const v1::StoredStage& stored, const std::vector<std::string>& entries,
                         Control& control) {
  auto world = read_world(stored.world());
  if (!world) return world.error();
  auto home = read_scenario(stored.home());
  if (!home) return home.error();
  if (auto applied = apply_entries(entries, *world, control); !applied) return applied.error();
  ++world->epoch;
  return Stage{std::make_shared<const sim::World>(std::move(*world)),
               std::make_shared<const sim::Scenario>(std::move(*home)), stored.paused()};
}

template <class Message>
Result<> parse_versioned(const std::string& bytes, Message& message) {
  if (!wire::parse(bytes, message) || message.format() == 0)
    return Error{"its checkpoint cannot be parsed"};
  if (message.format() <= checkpoint_format) return Done{};
  return Error{"it was stored in format " + std::to_string(message.format()) +
               ", but this release reads up to " + std::to_string(checkpoint_format) +
               "; use a newer release"};
}

}  // namespace

store::Archive::Content checkpoint_of(const State& state, bool with_replaced) {
  store::Archive::Content content;
  {
    v1::Checkpoint checkpoint;
    checkpoint.set_format(checkpoint_format);
    write_stage(state.stage, *checkpoint.mutable_stage());
    write_control(state.control, *checkpoint.mutable_control());
    state.control.replies.write_all(*checkpoint.mutable_control());
    checkpoint.set_launch(state.launch);
    content.checkpoint = checkpoint.SerializeAsString();
  }
  if (with_replaced && state.replaced) {
    v1::ReplacedStage replaced;
    replaced.set_format(checkpoint_format);
    write_stage(*state.replaced, *replaced.mutable_stage());
    content.replaced = replaced.SerializeAsString();
  }
  return content;
}

std::optional<std::string> entry_of(const sim::World& edited, const sim::BoidChanges& changes,
                                    const Control& control, std::uint64_t client_key) {
  if (changes.rewritten ||
      std::reduce(changes.added.begin(), changes.added.end()) > max_boids_in_an_entry)
    return std::nullopt;
  v1::JournalEntry entry = bare_entry(control, client_key);
  write_world(edited, *entry.mutable_world(), changes.added);
  return entry.SerializeAsString();
}

std::string entry_of(const Control& control, std::uint64_t client_key) {
  return bare_entry(control, client_key).SerializeAsString();
}

Result<State> recover(const store::Archive::Content& content) {
  if (!content.checkpoint) return Error{"it has no checkpoint"};
  v1::Checkpoint checkpoint;
  if (auto parsed = parse_versioned(*content.checkpoint, checkpoint); !parsed)
    return parsed.error();
  State state;
  state.launch = checkpoint.launch();
  if (auto read = read_control(checkpoint.control(), state.control); !read) return read.error();
  auto stage = read_stage(checkpoint.stage(), content.entries, state.control);
  if (!stage) return stage.error();
  state.stage = std::move(*stage);
  if (!content.replaced) return state;
  v1::ReplacedStage replaced;
  if (auto parsed = parse_versioned(*content.replaced, replaced); !parsed) return parsed.error();
  stage = read_stage(replaced.stage(), {}, state.control);
  if (!stage) return stage.error();
  state.replaced = std::move(*stage);
  return state;
}

}  // namespace boids::session
