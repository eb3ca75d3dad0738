#include "server/session/storage/recovery.hpp"

#include <algorithm>

#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/storage/stored_world.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/edits/state.hpp"

namespace boids::session {
namespace {

constexpr std::size_t max_boids_in_an_entry = 10'000;
constexpr std::size_t max_removals_in_an_entry = 250'000;

void write_control(const Control& control, v1::StoredControl& out) {
  *out.mutable_policy() = control.policy;
  out.set_sequence(control.sequence);
  out.set_touched(control.touched);
  out.mutable_demoted()->Add(control.demoted.begin(), control.demoted.end());
  if (control.resting_epoch) out.set_resting_epoch(*control.resting_epoch);
}

v1::JournalEntry bare_entry(const Control& control, std::uint64_t client_key) {
  v1::JournalEntry entry;
  write_control(control, *entry.mutable_control());
  control.clients.write_news(client_key, *entry.mutable_control());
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
  control.demoted.assign(stored.demoted().begin(), stored.demoted().end());
  std::erase(control.demoted, 0);
  control.resting_epoch =
      stored.has_resting_epoch() ? std::optional(stored.resting_epoch()) : std::nullopt;
  control.clients.merge(stored);
  return Done{};
}

void remove_ids(const v1::Removal& removal, sim::World& world) {
  std::vector<std::uint32_t> ids(removal.ids().begin(), removal.ids().end());
  std::ranges::sort(ids);
  for (sim::Flock& flock : world.flocks)
    flock.remove_if([&](std::size_t i) { return std::ranges::binary_search(ids, flock.id[i]); });
}

/// Going back to the checkpoint revives boids that died since. Some of their successors were
/// removed by ids that the checkpoint lacks, so others must go in their place.
void trim_flocks(const v1::Removal& removal, sim::World& world) {
  for (std::size_t i = 0; const std::size_t population : removal.population()) {
    if (i < world.flocks.size() && world.flocks[i].size() > population)
      world.flocks[i].resize(population);
    ++i;
  }
}

/// Applies one journal entry. The boids stay where the checkpoint has them, but for those that the
/// edit removed or added. Everything else becomes as the edit left it. Returns whether it changed
/// the edges or obstacles.
Result<bool> apply_effect(const v1::JournalEntry& entry, sim::World& world) {
  // Before format 3, an entry held the whole scenario.
  auto scenario = TRY(entry.has_changed() ? read_changed(entry, world.scenario)
                                          : read_scenario(entry.world().scenario()));
  auto edited = TRY(read_world(entry.world(), std::move(scenario)));
  if (edited.flocks.size() < world.flocks.size() || edited.next_boid_id < world.next_boid_id ||
      edited.settings().depth != world.settings().depth)
    return Error{"its journal does not follow from its checkpoint"};
  if (entry.has_removal()) remove_ids(entry.removal(), world);
  // With the boids that are revived, a world at the limit may have no room for the new ones.
  std::size_t room = max_boids - world.boid_count();
  world.flocks.resize(edited.flocks.size());
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const sim::Flock& born = edited.flocks[species];
    const std::size_t count = std::min(born.size(), room);
    world.flocks[species].append(born, 0, count);
    room -= count;
  }
  trim_flocks(entry.removal(), world);
  edited.flocks = std::move(world.flocks);
  edited.tick = world.tick;
  edited.kills = world.kills;
  for (auto& [zone, count] : edited.entered) count = std::min(count, world.entered[zone]);
  world.game.pieces = std::move(edited.game.pieces);
  edited.game = std::move(world.game);
  edited.memo = world.memo;
  const bool reshaped = !sim::same_ground(world.scenario, edited.scenario);
  world = std::move(edited);
  return reshaped;
}

/// A paused world must come back exactly, so its boids are moved out of each new obstacle in turn.
/// A running one rewinds anyway, and for that once is enough.
Result<> apply_entries(const std::vector<std::string>& entries, bool is_paused, sim::World& world,
                       Control& control) {
  bool is_unsettled = false;
  for (const std::string& bytes : entries) {
    v1::JournalEntry entry;
    if (!wire::parse(bytes, entry)) return Error{"a journal entry cannot be parsed"};
    // A write that was reported as failed may have gone through, and then been made again.
    // One for a member who came in a crowd has no event of its own, and may be applied twice.
    if (entry.control().sequence() < control.sequence + (entry.has_world() ? 1 : 0)) continue;
    TRY(read_control(entry.control(), control));
    world.epoch = control.resting_epoch.value_or(world.epoch);
    const auto reshaped = TRY(entry.has_world() ? apply_effect(entry, world) : false);
    if (reshaped && is_paused)
      sim::settle(world, entry.has_changed() ? sim::Fit::bodies : sim::Fit::centres);
    is_unsettled = is_unsettled || (reshaped && !is_paused);
  }
  if (is_unsettled) sim::settle(world);
  return Done{};
}

Result<Stage> read_stage(const v1::StoredStage& stored, const std::vector<std::string>& entries,
                         Control& control) {
  auto scenario = TRY(read_scenario(stored.world().scenario()));
  auto world = TRY(read_world(stored.world(), std::move(scenario)));
  auto home = TRY(read_scenario(stored.home()));
  TRY(apply_entries(entries, stored.paused(), world, control));
  sim::start_variables(world);  // A flock with no boids is stored with no columns.
  if (!control.resting_epoch) ++world.epoch;
  Stage stage{std::make_shared<const sim::World>(std::move(world)),
              std::make_shared<const sim::Scenario>(std::move(home)), stored.paused()};
  // It is only a convenience, so the stage loads without it.
  if (auto origin = read_scenario(stored.origin()))
    stage.origin = std::make_shared<const sim::Scenario>(std::move(*origin));
  return stage;
}

Error too_new(std::uint32_t format) {
  return Error::unavailable("it was stored in format " + std::to_string(format) +
                            ", but this release reads up to " +
                            std::to_string(store::newest_format) + "; use a newer release");
}

Result<Stage> read_replaced(const std::string& bytes) {
  v1::ReplacedStage replaced;
  if (!wire::parse(bytes, replaced)) return Error{"it cannot be parsed"};
  Control unused;
  return read_stage(replaced.stage(), {}, unused);
}

Bookmark read_bookmark(const std::string& name, const std::string& bytes) {
  Bookmark bookmark{.name = printable(name), .fault = "its stored copy is damaged"};
  v1::StoredBookmark stored;
  if (!wire::parse(bytes, stored) || stored.format() == 0) return bookmark;
  bookmark.created = stored.created();
  bookmark.number = stored.number();
  Control unused;
  if (stored.format() > store::newest_format) {
    bookmark.fault = too_new(stored.format()).message;
  } else if (auto stage = read_stage(stored.stage(), {}, unused)) {
    bookmark.stage = std::move(*stage);
    bookmark.fault.clear();
  }
  return bookmark;
}

}  // namespace

store::Archive::Content checkpoint_of(const State& state, bool with_replaced) {
  store::Archive::Content content;
  v1::Checkpoint checkpoint;
  checkpoint.set_format(store::newest_format);
  write_control(state.control, *checkpoint.mutable_control());
  state.control.clients.write_all(*checkpoint.mutable_control());
  checkpoint.set_launch(state.launch);
  content.checkpoint = checkpoint.SerializeAsString();
  append_stage(v1::Checkpoint::kStageFieldNumber, state.stage, *content.checkpoint);
  if (with_replaced && state.replaced) {
    v1::ReplacedStage replaced;
    replaced.set_format(store::newest_format);
    content.replaced = replaced.SerializeAsString();
    append_stage(v1::ReplacedStage::kStageFieldNumber, *state.replaced, *content.replaced);
  }
  return content;
}

std::string bytes_of(const Bookmark& bookmark) {
  if (!bookmark.stage) return "";
  v1::StoredBookmark stored;
  stored.set_format(store::newest_format);
  stored.set_created(bookmark.created);
  stored.set_number(bookmark.number);
  std::string bytes = stored.SerializeAsString();
  append_stage(v1::StoredBookmark::kStageFieldNumber, *bookmark.stage, bytes);
  return bytes;
}

std::optional<std::string> entry_of(const sim::World& edited, const sim::Change& change,
                                    const Control& control, std::uint64_t client_key) {
  const std::size_t removed = change.removed_boids();
  if (change.rewrites_boids || change.cues || !change.entered.empty() ||
      change.added_boids() > max_boids_in_an_entry || removed > max_removals_in_an_entry ||
      (removed > 0 && edited.boid_count() <= max_boids_in_an_entry))
    return std::nullopt;
  v1::JournalEntry entry = bare_entry(control, client_key);
  if (removed > 0) {
    v1::Removal& removal = *entry.mutable_removal();
    for (const auto& [species, boids] : change.boids)
      removal.mutable_ids()->Add(boids.removed.id.begin(), boids.removed.id.end());
    for (const sim::Flock& flock : edited.flocks)
      removal.add_population(static_cast<std::uint32_t>(flock.size()));
  }
  write_changed(edited.scenario, change, entry);
  write_world(edited, change, *entry.mutable_world());
  return entry.SerializeAsString();
}

std::string entry_of(const Control& control, std::uint64_t client_key) {
  return bare_entry(control, client_key).SerializeAsString();
}

Result<State> recover(const store::Archive::Content& content) {
  if (!content.checkpoint) return Error::damaged("it has no checkpoint");
  v1::Checkpoint checkpoint;
  if (!wire::parse(*content.checkpoint, checkpoint) || checkpoint.format() == 0)
    return Error::damaged("its checkpoint cannot be parsed");
  if (checkpoint.format() > store::newest_format) return too_new(checkpoint.format());
  State state;
  state.launch = checkpoint.launch();
  const auto read = read_control(checkpoint.control(), state.control);
  auto stage = read ? read_stage(checkpoint.stage(), content.entries, state.control) : read.error();
  if (!stage) return Error::damaged(stage.error().message);
  state.stage = std::move(*stage);
  Bookmarks bookmarks;
  for (const auto& [name, bytes] : content.bookmarks)
    bookmarks.push_back(read_bookmark(name, bytes));
  std::ranges::stable_sort(
      bookmarks, {}, [](const Bookmark& each) { return std::pair(each.number, each.created); });
  state.bookmarks = std::make_shared<const Bookmarks>(std::move(bookmarks));
  if (!content.replaced) return state;
  auto replaced = read_replaced(*content.replaced);
  if (replaced) state.replaced = std::move(*replaced);
  state.has_lost_replaced = !replaced;
  return state;
}

}  // namespace boids::session
