#include "server/session/room/room.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/protocol/games.hpp"
#include "server/session/protocol/panels.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::session {
namespace {

/// Past this, packets are most of what a session costs, so events share those of the snapshots.
constexpr std::size_t large_audience = 100;

/// Scores come less often in a crowd, so that they take little of a phone's link.
constexpr double game_news_bytes_per_second = 1200;
constexpr Duration longest_wait_for_game_news = std::chrono::milliseconds(500);

constexpr const char* advice_on_lost_world =
    "the server has no room to store the earlier world, so it can be restored only until the "
    "session sleeps or the server stops";
constexpr const char* advice_on_lost_bookmark =
    "the server has no room to store the bookmark, so it lasts only until the session sleeps or "
    "the server stops";

std::uint64_t client_of(const Peer& peer) {
  return peer.client_key != 0 ? peer.client_key : peer.requester.member;
}

/// A step's reply is remembered only as an empty status or state. This read fills it in.
Read read_for(const v1::Reply& reply) { return reply.has_state() ? Read(GetState{}) : GetStatus{}; }

}  // namespace

Room::Room(std::string name, State state, WorldLimits limits, Hooks hooks)
    : hooks_(std::move(hooks)),
      limits_(limits),
      control_(state.control),
      launch_(state.launch),
      last_input_(hooks_.now()),
      simulation_(state, last_input_),
      published_{std::move(name)} {
  tell_simulation();
  published_.state = std::make_shared<const v1::Update>(describe_room());
  publish();
  if (state.stage.paused) return;
  // Store the epoch now, as one that is in use. Otherwise a crash would reuse it for different
  // boids.
  control_.resting_epoch.reset();
  store();
}

void Room::submit(Caller caller, Command command) {
  const auto stepper = steppers_.find(client_of(*caller.peer));
  const bool takes_over = std::holds_alternative<Step>(command) &&
                          passed_on_.contains({caller.peer->client_key, caller.request_id});
  if (stepper != steppers_.end() && !takes_over) {
    if (!ends_step(caller, command)) {
      stepper->second.held.emplace_back(std::move(caller), std::move(command));
      return;
    }
    for (auto& [earlier, held] : std::exchange(stepper->second.held, {}))
      dispatch(std::move(earlier), std::move(held));
  }
  dispatch(std::move(caller), std::move(command));
}

/// One that is going to be refused ends nothing.
bool Room::ends_step(const Caller& caller, const Command& command) const {
  const v1::Request::KindCase request = request_of(command);
  if (request != Resume::request &&
      wire::rules_of(request).urgency != wire::RequestRules::Urgency::urgent)
    return false;
  if (request == Restore::request && !simulation_.replaced) return false;
  const auto* const restore = std::get_if<RestoreBookmark>(&command);
  if (restore != nullptr && !find_bookmark(*simulation_.bookmarks, restore->name)) return false;
  return !control_.clients.recall(caller.peer->client_key, caller.request_id) &&
         check(caller, command);
}

void Room::dispatch(Caller caller, Command command) {
  const Peer& peer = *caller.peer;
  const bool is_repeat = control_.clients.recall(peer.client_key, caller.request_id).has_value();
  // A command overtakes neither its connection's earlier ones, nor the request that it repeats.
  const bool must_wait =
      peer.commands_passed_on > 0 || passed_on_.contains({peer.client_key, caller.request_id}) ||
      (is_repeat && simulation_.is_stepping && request_of(command) == Step::request);
  if (!must_wait && (is_repeat || is_for_room(command))) {
    handle(caller, command);
  } else if (const Result<> allowed = must_wait ? Done{} : check(caller, command); !allowed) {
    refuse(caller, allowed.error());
  } else if (const Result<> barred = is_repeat ? Done{} : bar_removed_player(caller, command);
             !barred) {
    refuse(caller, barred.error());
  } else {
    pass_on(std::move(caller), std::move(command), is_repeat);
  }
}

void Room::pass_on(Caller caller, Command command, bool is_repeat) {
  auto is_applied = std::make_shared<bool>(is_repeat);
  if (caller.peer->client_key != 0 && caller.request_id != 0) {
    PassedOn& same = passed_on_[{caller.peer->client_key, caller.request_id}];
    if (same.orders++ == 0) same.is_applied = is_applied;
    is_applied = same.is_applied;
  }
  ++caller.peer->commands_passed_on;
  if (std::holds_alternative<Step>(command)) ++steppers_[client_of(*caller.peer)].steps;
  hooks_.pass_on({std::move(caller), std::move(command), std::move(is_applied)});
}

Result<> Room::check(const Caller& caller, const Command& command) const {
  return check_command(*caller.peer, command, *told_, *simulation_.stage.world, limits_,
                       hooks_.takes_edits());
}

void Room::handle(const Caller& caller, const Command& command) {
  if (auto reply = control_.clients.recall(caller.peer->client_key, caller.request_id)) {
    hooks_.store(replying(caller, std::move(*reply)));
    return;
  }
  const auto carry_out_any = [&]<class Any>(const Any& kind) -> Result<> {
    if constexpr (RoomCommand<Any>) {
      TRY(check(caller, command));
      return carry_out(caller, kind);
    }
    return Error::unavailable("this request was applied before, and its reply has been forgotten");
  };
  if (const Result<> done = std::visit(carry_out_any, command); !done) refuse(caller, done.error());
}

void Room::receive(Report report) {
  std::visit([this](auto& kind) { on(kind); }, report);
}

void Room::on(const Taken& taken) {
  const Caller& caller = taken.order.caller;
  --caller.peer->commands_passed_on;
  const auto same = passed_on_.find({caller.peer->client_key, caller.request_id});
  if (same != passed_on_.end() && --same->second.orders == 0) passed_on_.erase(same);
  if (taken.is_for_room) handle(caller, taken.order.command);
  const std::uint64_t client = client_of(*caller.peer);
  if (!std::holds_alternative<Step>(taken.order.command) || --steppers_.at(client).steps > 0)
    return;
  Stepper finished = std::move(steppers_.extract(client).mapped());
  for (auto& [later, command] : finished.held) {
    // Its client will repeat it, if it comes back.
    if (later.peer->connected()) submit(std::move(later), std::move(command));
  }
}

void Room::on(Progress& progress) {
  const SimulationState before = std::exchange(simulation_, std::move(progress.state));
  bool ends_rest = false;
  if (simulation_.stage.world != before.stage.world) {
    checkpoints_.note_change(hooks_.now());
    is_snapshot_stale_ = true;
    if (simulation_.stage.world->settings().has_game()) game_news_due_ = game_quiet_until_;
    ends_rest = std::exchange(control_.resting_epoch, std::nullopt).has_value();
  }
  if (simulation_.replaced != before.replaced) checkpoints_.note_replaced_world();
  if (progress.needs_checkpoint) checkpoints_.note_unjournaled_change();
  control_.touched = simulation_.touched;
  untold_ += {progress.change.settings, progress.change.things};
  unstored_ += std::move(progress.change);
  note_stall();
  std::visit([this](auto& cause) { on(cause); }, progress.cause);
  // A crash from now on must begin a new epoch. An edit's own entry has said so.
  if (ends_rest && !std::holds_alternative<Applied>(progress.cause))
    store({}, entry_of(control_, 0));
}

void Room::on(const Ticked& ticked) {
  news_.note(ticked);
  if (hooks_.now() >= news_.due(untold_)) announce_news();
  announce_overload(
      fmt::format("slowed the world to {:.3g} ticks a second", simulation_.clock.rate()));
  if (ticked.snapshot_time) {
    broadcast(*ticked.snapshot_time);
  } else {
    publish();
  }
}

void Room::on(const Acted& acted) {
  announce(nullptr, {acted.summary});
  if (acted.is_stored_at_once) store();
}

void Room::on(Applied& applied) {
  const Caller& caller = applied.caller;
  const sim::World& world = *simulation_.stage.world;
  announce(caller.peer.get(), applied.announcement);
  hooks_.charge(*caller.peer, roster_.members()->size());
  applied.reply.set_tick(world.tick);
  control_.clients.remember(caller.peer->client_key, caller.request_id, applied.reply);
  Write write = replying(caller, std::move(applied.reply),
                         applied.announcement.request == AddBookmark::request);
  if (!applied.bookmark.empty()) {
    const auto added = find_bookmark(*simulation_.bookmarks, applied.bookmark);
    write.bookmarks[applied.bookmark] = added ? std::optional(*added) : std::nullopt;
    store(std::move(write), entry_of(control_, caller.peer->client_key));
    return;
  }
  const Time began = hooks_.now();
  auto entry = entry_of(world, std::exchange(unstored_, {}), control_, caller.peer->client_key);
  checkpoints_.note_work(applied.work + (hooks_.now() - began));
  // On a full disk only a smaller checkpoint makes room; an entry would wait behind the larger.
  if (hooks_.takes_edits().failed_with(Error::Code::out_of_room)) entry.reset();
  store(std::move(write), std::move(entry));
}

void Room::on(const StepBegan& began) {
  // If the step never finishes, a client that repeats the request gets this reply.
  v1::Reply cut_short;
  *cut_short.mutable_error() =
      wire::to_wire(Error::unavailable("the step was cut short; the status shows how far it came"));
  control_.clients.remember(began.caller.peer->client_key, began.caller.request_id, cut_short);
  if (!began.announcement) return;
  announce(began.caller.peer.get(), *began.announcement);
  hooks_.charge(*began.caller.peer, roster_.members()->size());
}

void Room::on(const StepEnded& ended) {
  v1::Reply reply;
  if (ended.step.with_state) {
    reply.mutable_state();
  } else {
    reply.mutable_status();
  }
  if (ended.is_complete)
    control_.clients.remember(ended.caller.peer->client_key, ended.caller.request_id, reply);
  if (ended.step.is_transient) {
    checkpoints_.note_change(hooks_.now());
    hooks_.answer_step(publish(), read_for(reply), ended.caller);
  } else {
    announce_news();
    store(replying(ended.caller, reply));
  }
}

void Room::on(const Suspended& suspended) {
  Write write{.callbacks = {[on_stored = suspended.on_stored](const Result<Stored>& stored) {
                on_stored(stored ? Result<>(Done{}) : stored.error());
              }}};
  const bool was_resting = control_.resting_epoch.has_value();
  control_.resting_epoch = simulation_.stage.world->epoch;
  if (checkpoints_.due() != Time::max()) {
    store(std::move(write));
  } else if (!was_resting) {
    store(std::move(write), entry_of(control_, 0));
  } else {
    hooks_.store(std::move(write));
  }
}

Time Room::advance() {
  if (simulation_.is_suspended) return Time::max();
  const Time now = hooks_.now();
  if (now >= news_.due(untold_)) announce_news();
  if (now >= game_news_due_) announce_game();
  if (now >= roster_.summary_due()) announce(nullptr, {roster_.take_summary(now)});
  const bool is_stalled = note_stall();
  if (is_stalled) {
    announce_overload("takes more than half a second for a tick");
    publish();
  }
  // A running world's snapshots come with its ticks. Amid a stalled one, an event brings one, so
  // that a newcomer gets a picture and an edit shows.
  const bool owes_snapshot =
      simulation_.is_running() ? is_stalled && has_event_since_snapshot_ : is_snapshot_stale_;
  Time next = owes_snapshot ? last_snapshot_ + snapshot_interval : Time::max();
  if (now >= next) {
    broadcast(now);
    next = Time::max();
  }
  if (!simulation_.is_frozen && now >= checkpoints_.due()) store();
  return std::min({next, game_news_due_, news_.due(untold_), roster_.summary_due(),
                   simulation_.is_frozen ? Time::max() : checkpoints_.due()});
}

void Room::tell_simulation() {
  told_ = std::make_shared<const RoomState>(RoomState{control_.policy, control_.demoted,
                                                      roster_.members(), last_input_,
                                                      control_.clients.given_names()});
  hooks_.tell_simulation(told_);
}

std::size_t Room::announce(Peer* by, const Announcement& announcement) {
  auto room = std::make_shared<const v1::Update>(describe_room());
  v1::ServerMessage message;
  v1::Event& event = *message.mutable_event();
  event.set_sequence(++control_.sequence);
  event.set_tick(simulation_.stage.world->tick);
  if (by != nullptr) *event.mutable_by() = to_wire(*by);
  event.set_summary(printable(announcement.summary));
  event.set_request(wire::request_name(announcement.request));
  event.set_count(announcement.count);
  event.set_quiet(announcement.is_quiet);
  for (const std::string& key : announcement.keys) event.add_keys(key);
  v1::Update& update = *event.mutable_update() = difference(*published_.state, *room);
  roster_.tell(update);
  describe(std::exchange(untold_, {}), *simulation_.stage.world, update);
  *event.mutable_feed_line() = wire::feed_line_of(event, announcement.caption);
  published_.state = std::move(room);
  is_snapshot_stale_ = has_event_since_snapshot_ = true;
  publish();  // Before the event, so that a member who then reads sees what it told of.

  const Bytes bytes = wire::serialised(message);
  for (const auto& member : *roster_.members()) {
    if (!member->connected()) continue;
    if (member->viewer && roster_.members()->size() > large_audience) {
      member->send_with_snapshot(bytes);
    } else {
      member->send(bytes);
    }
    ++messages_sent_;
  }
  if (by != nullptr) by->event_bytes += bytes->size();

  // Players' commands stay out of the usual log, since a drag sends twenty a second.
  const bool notable = (by == nullptr && !announcement.is_routine) || !update.members().empty() ||
                       !update.dropped_members().empty() || update.has_policy() ||
                       checkpoints_.has_new_replaced_world();
  spdlog::log(notable ? spdlog::level::info : spdlog::level::debug, "{}: {}", published_.session,
              wire::event_text(event));
  return bytes->size();
}

void Room::announce_news() {
  std::size_t bytes = 0;
  for (const Announcement& each : news_.take(untold_)) bytes += announce(nullptr, each);
  if (bytes > 0) news_.note_sent(bytes, hooks_.now());
}

void Room::announce_game() {
  game_news_due_ = Time::max();
  v1::Update game;
  describe_game(*simulation_.stage.world, game);
  v1::Update news;
  add_game_news(*published_.state, game, news);
  Duration pause = StepNews::interval;
  if (news.ByteSizeLong() > 0) {
    const std::size_t bytes = announce(
        nullptr, {.summary = "is keeping the score", .is_routine = true, .is_quiet = true});
    pause = std::clamp(from_seconds(static_cast<double>(bytes) / game_news_bytes_per_second), pause,
                       longest_wait_for_game_news);
  }
  game_quiet_until_ = hooks_.now() + pause;
}

void Room::announce_overload(const std::string& how) {
  const bool is_overloaded = simulation_.clock.overloaded();
  if (is_overloaded != published_.state->pace().overloaded())
    announce(nullptr, {is_overloaded ? "is overloaded, and " + how : "is back at full speed"});
}

bool Room::note_stall() {
  return simulation_.is_running() &&
         simulation_.clock.note_stall(hooks_.now() - SimulationState::longest_silence);
}

v1::Update Room::describe_room() const {
  v1::Update room;
  *room.mutable_layout() = layout_of(*simulation_.stage.world);
  room.mutable_pace()->set_paused(simulation_.stage.paused);
  room.mutable_pace()->set_overloaded(simulation_.clock.overloaded());
  room.mutable_pace()->set_frozen(simulation_.is_frozen);
  *room.mutable_policy() = control_.policy;
  *room.mutable_presentation() = presentation_;
  *room.mutable_bookmarks() = describe(*simulation_.bookmarks);
  *room.mutable_scenario_values() = describe_values(simulation_.stage.first_settings());
  describe_game(*simulation_.stage.world, room);
  add_rights(room);
  return room;
}

const PublishedState& Room::publish() {
  published_.stage = simulation_.stage;
  published_.members = roster_.members();
  published_.ticks_per_second = simulation_.clock.rate();
  published_.ms_per_tick = simulation_.clock.ms_per_tick();
  published_.warnings = simulation_.warnings;
  published_.means = simulation_.means;
  published_.zones = simulation_.zones;
  published_.stepping = simulation_.is_stepping;
  published_.bookmarks = simulation_.bookmarks;
  hooks_.publish(published_);
  return published_;
}

void Room::broadcast(Time time) {
  const Stage& stage = simulation_.stage;
  published_.cursors = told_->cursors(stage.world->settings());
  publish();
  stream::Viewers viewers;
  for (const auto& member : *roster_.members()) {
    if (member->viewer) viewers.push_back(member->viewer);
  }
  hooks_.broadcast({stage.world, control_.sequence, time, stage.paused || simulation_.is_frozen,
                    published_.cursors, published_.ticks_per_second, published_.ms_per_tick,
                    published_.means, published_.zones},
                   std::move(viewers));
  is_snapshot_stale_ = has_event_since_snapshot_ = false;
  last_snapshot_ = time;
}

Write Room::replying(const Caller& caller, v1::Reply reply, bool adds_bookmark) {
  // A step's answer is worked out off this thread.
  auto answer_step = reply.has_status() || reply.has_state()
                         ? std::bind_front(hooks_.answer_step, publish(), read_for(reply))
                         : std::function<void(Caller)>();
  auto on_stored =
      [caller, adds_bookmark, reply = std::move(reply), answer_step = std::move(answer_step),
       replaces = checkpoints_.has_new_replaced_world()](const Result<Stored>& stored) mutable {
        if (!stored) {
          refuse(caller,
                 {"the change was made, but a crash would lose it until the server can store it: " +
                      stored.error().message,
                  "", Error::Code::not_stored});
        } else if (answer_step) {
          answer_step(caller);
        } else {
          if (replaces && !stored->has_replaced_world) reply.set_advice(advice_on_lost_world);
          if (adds_bookmark && !stored->has_bookmarks) reply.set_advice(advice_on_lost_bookmark);
          answer(caller, reply);
        }
      };
  return {.callbacks = {std::move(on_stored)}};
}

void Room::store(Write write, std::optional<std::string> entry) {
  write.summary =
      summary_of(published_.session, publish().stage, control_.policy).SerializeAsString();
  if (entry && checkpoints_.accepts_entries()) {
    write.entries.push_back(std::move(*entry));
    checkpoints_.note_change(hooks_.now());
  } else {
    write.checkpoint = State{.stage = simulation_.stage,
                             .replaced = simulation_.replaced,
                             .control = control_,
                             .launch = launch_};
    write.with_replaced = checkpoints_.has_new_replaced_world();
    checkpoints_.note_checkpoint();
    unstored_ = {};
  }
  hooks_.store(std::move(write));
}

}  // namespace boids::session
