// How a Room takes members, and lets an admin run the session. None of it touches the world.

#include <algorithm>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/locks.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/room/room.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::session {
namespace {

void note_demoted(std::vector<std::uint64_t>& all, std::uint64_t key, bool is_demoted) {
  std::erase(all, key);
  if (key != 0 && is_demoted) all.push_back(key);
  if (all.size() > Control::max_demoted_keys) all.erase(all.begin());
}

/// Also one who is only in the results.
Result<sim::Player> player_of(const sim::World& world, std::uint32_t member) {
  const sim::Game& game = world.game;
  for (const auto* const players :
       {&game.players, game.results ? &game.results->players : &game.players}) {
    const auto found = std::ranges::find(*players, member, &sim::Player::member);
    if (found != players->end() && member != 0) return *found;
  }
  return Error{"there is no member with id " + std::to_string(member), "member",
               Error::Code::not_found};
}

Announcement announcement_of(const Configure& configure) {
  std::vector<std::string> parts;
  if (configure.lock) parts.emplace_back(wire::lock_info(*configure.lock).deed);
  if (configure.run_on)
    parts.emplace_back(*configure.run_on
                           ? "set the session to keep running when nobody is connected"
                           : "let the session sleep when nobody is connected");
  if (const auto minutes = configure.return_after_minutes) {
    parts.push_back(*minutes == 0
                        ? "turned off the return to the scenario"
                        : "set a return to the scenario after " + number_text(*minutes) +
                              (*minutes == 1 ? " minute" : " minutes") + " without input");
  }
  if (configure.speed) parts.push_back("set the speed to " + number_text(*configure.speed) + "×");
  if (const auto boids = configure.player_boids) {
    parts.push_back(*boids == 0 ? "lifted the players' limit on boids"
                                : "limited the players to " + counted(*boids, "boid"));
  }
  Announcement announcement{.summary = joined(parts), .request = Configure::request};
  if (configure.lock) announcement.keys.insert("lock");
  if (configure.run_on) announcement.keys.insert("run_on");
  if (configure.return_after_minutes) announcement.keys.insert("return_after_minutes");
  if (configure.speed) announcement.keys.insert("speed");
  if (configure.player_boids) announcement.keys.insert("player_boids");
  return announcement;
}

}  // namespace

void Room::join(const std::shared_ptr<Peer>& peer) {
  const bool is_known_device =
      peer->is_followed_by_device() && std::ranges::count(control_.demoted, peer->device_key) != 0;
  peer->is_demoted = told_->is_demoted(*peer) || is_known_device;
  const std::shared_ptr<Peer> older = roster_.add(peer, control_.clients);
  tell_simulation();
  peer->send(welcome(*peer, &publish()));
  const bool is_renamed = older && older->name() != peer->name();
  is_snapshot_stale_ = has_event_since_snapshot_ = true;
  announce_member(*peer,
                  is_renamed ? "is the new name of " + older->name()
                  : older    ? "reconnected"
                             : "joined",
                  true);
  if ((!older || is_renamed) && peer->client_key != 0 && hooks_.takes_edits())
    store({}, entry_of(control_, peer->client_key));
}

void Room::leave(const std::shared_ptr<Peer>& peer) {
  if (!roster_.remove(peer)) return;
  tell_simulation();
  publish();
  if (presentation_.member() == peer->member_id) presentation_.Clear();
  announce_member(*peer, peer->kicked ? "was kicked" : "left", false);
}

void Room::announce_member(Peer& peer, const std::string& deed, bool is_coming) {
  if (peer.kicked || roster_.may_announce(is_coming, hooks_.now())) {
    announce(&peer, {deed});
  } else {
    spdlog::info("{}: {} {}", published_.session, peer.name(), deed);
  }
}

void Room::notice_cursor(bool of_a_player) {
  is_snapshot_stale_ = true;
  if (!of_a_player) return;
  last_input_ = hooks_.now();
  // A paused game must be woken, in case the member has stopped playing, or begun to.
  if (control_.policy.return_after_minutes() != 0 ||
      (simulation_.stage.paused && published_.state->has_game()))
    tell_simulation();
}

void Room::accept(const Caller& caller, const Announcement& announcement) {
  last_input_ = hooks_.now();
  tell_simulation();
  announce(caller.peer.get(), announcement);
  v1::Reply reply;
  reply.set_tick(simulation_.stage.world->tick);
  control_.clients.remember(caller.peer->client_key, caller.request_id, reply);
  store(replying(caller, reply), entry_of(control_, caller.peer->client_key));
}

Result<> Room::carry_out(const Caller& caller, const Configure& configure) {
  v1::Policy& policy = control_.policy;
  policy.set_lock(configure.lock.value_or(policy.lock()));
  policy.set_run_on(configure.run_on.value_or(policy.run_on()));
  policy.set_return_after_minutes(
      configure.return_after_minutes.value_or(policy.return_after_minutes()));
  policy.set_player_boids(configure.player_boids.value_or(policy.player_boids()));
  if (configure.speed) policy.set_speed(*configure.speed);
  accept(caller, announcement_of(configure));
  return Done{};
}

Result<Announcement> Room::set_demoted(const Caller& caller, Demote demote) {
  const std::shared_ptr<Peer> member = TRY(roster_.find(demote.member));
  Peer& peer = *member;
  if (&peer == caller.peer.get()) return Error{"you cannot make yourself a watcher", "member"};
  if (peer.role == v1::ROLE_WATCH)
    return Error{peer.name() + " has an invite that is only for watching", "member"};
  if (peer.role == v1::ROLE_ADMIN && peer.has_whole_server && !caller.peer->has_whole_server)
    return Error::forbidden(
        "an admin of the whole server can be made a watcher only by another one");

  // An admin's own other window becomes a watcher alone, or nobody might be left to undo that.
  const bool is_own = peer.token_key == caller.peer->token_key ||
                      (peer.role == v1::ROLE_ADMIN && peer.device_key != 0 &&
                       peer.device_key == caller.peer->device_key);
  const bool goes_by_token = peer.has_personal_token && !is_own;
  std::vector<std::uint64_t> keys{goes_by_token ? peer.token_key : peer.client_key};
  if (peer.is_followed_by_device()) keys.push_back(peer.device_key);
  std::vector<std::uint64_t>& all = control_.demoted;
  for (const auto& each : *roster_.members()) {
    if (each != member && !(goes_by_token && each->token_key == peer.token_key)) continue;
    each->is_demoted = demote.demoted;
    roster_.note_change(each);
    std::erase(all, each->client_key);
  }
  for (const std::uint64_t key : keys) note_demoted(all, key, demote.demoted);
  if (demote.demoted && presentation_.member() == demote.member) presentation_.Clear();
  return Announcement{.summary = demote.demoted ? "made " + peer.name() + " a watcher"
                                                : "let " + peer.name() + " play again",
                      .request = Demote::request};
}

Result<> Room::carry_out(const Caller& caller, Demote demote) {
  accept(caller, TRY(set_demoted(caller, demote)));
  return Done{};
}

Result<> Room::bar_removed_player(const Caller& caller, const Command& command) {
  const auto* const remove = std::get_if<RemovePlayer>(std::get_if<Edit>(&command));
  if (remove == nullptr) return Done{};
  TRY(check(caller, command));
  const sim::Player player = TRY(sim::find_player(*simulation_.stage.world, remove->player));
  const std::uint32_t member = player.member;
  const auto peer = roster_.find(member);
  // Its key may be a device's. That holds back only someone who has an invite to play.
  if (!peer) note_demoted(control_.demoted, player.key, true);
  if (!peer || (*peer)->present_role() == v1::ROLE_WATCH) return Done{};
  Announcement demoted = TRY(set_demoted(caller, {member}));
  demoted.is_quiet = true;
  tell_simulation();
  announce(caller.peer.get(), demoted);
  return Done{};
}

Result<> Room::carry_out(const Caller& caller, const Rename& rename) {
  std::array<std::uint64_t, 2> keys{};  // Of its client and of its device.
  std::string name = rename.name;
  if (const auto present = roster_.find(rename.member)) {
    const Peer& peer = **present;
    roster_.rename(*present, rename.name, control_.clients);
    keys = {peer.client_key, peer.is_followed_by_device() ? peer.device_key : 0};
    name = peer.name();
  } else {
    keys[1] = TRY(player_of(*simulation_.stage.world, rename.member)).key;
    keys[0] = control_.clients.key_of(rename.member);
    if (keys[0] == 0) return Error::not_found("that player has left for good; remove it instead");
  }
  for (const std::uint64_t key : keys) {
    if (key == 0) continue;
    control_.clients.note_name(key, name, true);
    store({}, entry_of(control_, key));
  }
  // Without the old name, which may be why it was changed.
  accept(caller, {.summary = "gave a member the name " + name, .request = Rename::request});
  return Done{};
}

Result<> Room::carry_out(const Caller& caller, const Present& present) {
  const std::uint32_t member = caller.peer->member_id;
  if (std::ranges::count(*roster_.members(), caller.peer) == 0)
    return Error{"only a member can be followed; say join in the hello"};
  if (!present.summons && presentation_.member() != member)
    return Error{"the members are not following you", "", Error::Code::not_found};

  Announcement announcement{.request = Present::request, .is_routine = true};
  if (!present.outlook) {
    presentation_.Clear();
    announcement.summary = "ended Follow me";
  } else {
    presentation_.set_member(member);
    if (present.summons) presentation_.set_summons(control_.sequence + 1);
    *presentation_.mutable_outlook() = *present.outlook;
    announcement.summary =
        present.summons ? "asked everyone to follow their view" : "looked elsewhere";
    announcement.is_quiet = !present.summons;
  }
  announce(caller.peer.get(), announcement);
  answer(caller, {});
  return Done{};
}

}  // namespace boids::session
