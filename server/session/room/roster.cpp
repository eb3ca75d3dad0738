#include "server/session/room/roster.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::session {
namespace {

std::string with_suffix(const std::string& name, const std::string& suffix) {
  return printable(name, wire::max_name_bytes - std::min(suffix.size(), wire::max_name_bytes)) +
         suffix;
}

/// Whether it looks like what the clients call the server, the viewer's own player, or a bot.
bool is_reserved(const std::string& name) {
  static const auto reserved = [] {
    std::unordered_set<std::string> all{appearance_of("the server"), appearance_of("You")};
    for (std::uint32_t number = 1; number <= sim::max_players; ++number)
      all.insert(appearance_of(sim::bot_name(number)));
    return all;
  }();
  return reserved.contains(appearance_of(name));
}

}  // namespace

/// Adds a number to a name that looks like a present member's, so that nobody can pass for another.
/// A member keeps its `earlier` number, so that two of one name do not swap when both come back.
std::string Roster::free_name(const Peer& peer, const std::string& wanted,
                              const std::string& earlier, bool joins) const {
  const auto is_taken = [&](const std::string& name) {
    const auto [first, end] = by_appearance_.equal_range(appearance_of(name));
    return std::any_of(first, end, [&](const auto& each) {
      const Peer& other = *each.second;
      return other.connected() &&
             (joins ? other.member_id != peer.member_id : other.token_key != peer.token_key);
    });
  };
  const std::size_t bracket = earlier.rfind(" (");
  const bool had_number =
      bracket != std::string::npos && earlier == with_suffix(wanted, earlier.substr(bracket));
  std::string name = had_number ? earlier : wanted;
  // Skipping ahead keeps this quick when a thousand guests have no name.
  for (std::size_t number = 2; is_reserved(name) || is_taken(name);
       number = number < 9 ? number + 1 : std::max(number + 1, members_->size()))
    name = with_suffix(wanted, " (" + std::to_string(number) + ")");
  return name;
}

std::shared_ptr<Peer> Roster::add(const std::shared_ptr<Peer>& peer, KnownClients& clients) {
  Members members = *members_;
  const auto place = peer->client_key == 0
                         ? members.end()
                         : std::ranges::find(members, peer->client_key, &Peer::client_key);
  std::shared_ptr<Peer> older;
  if (place != members.end()) {
    older = std::exchange(*place, peer);
  } else {
    members.push_back(peer);
  }
  peer->member_id = older ? older->member_id.load() : clients.member_for(peer->client_key);
  const bool goes_by_device = peer->is_followed_by_device() && clients.is_renamed(peer->device_key);
  const std::string earlier = clients.name_of(goes_by_device ? peer->device_key : peer->client_key);
  const bool is_renamed = goes_by_device || clients.is_renamed(peer->client_key);
  give_name(peer, free_name(*peer, is_renamed ? earlier : peer->name(), earlier, true), is_renamed,
            clients);
  members_ = std::make_shared<const Members>(std::move(members));
  return older;
}

void Roster::rename(const std::shared_ptr<Peer>& peer, const std::string& name,
                    KnownClients& clients) {
  give_name(peer, free_name(*peer, name, "", true), true, clients);
}

void Roster::give_name(const std::shared_ptr<Peer>& peer, const std::string& name, bool is_renamed,
                       KnownClients& clients) {
  peer->set_name(name);
  peer->is_renamed = is_renamed;
  clients.note_name(peer->client_key, name, is_renamed);
  forget_name(*peer);
  appearances_[peer->member_id] = by_appearance_.emplace(appearance_of(name), peer);
  note_change(peer);
}

void Roster::forget_name(const Peer& peer) {
  if (const auto known = appearances_.extract(peer.member_id)) by_appearance_.erase(known.mapped());
}

Result<std::shared_ptr<Peer>> Roster::find(std::uint32_t member) const {
  const auto found =
      std::ranges::find_if(*members_, [&](const auto& each) { return each->member_id == member; });
  if (found != members_->end()) return *found;
  return Error{"there is no member with id " + std::to_string(member), "member",
               Error::Code::not_found};
}

bool Roster::remove(const std::shared_ptr<Peer>& peer) {
  Members members = *members_;
  if (std::erase(members, peer) == 0) return false;
  members_ = std::make_shared<const Members>(std::move(members));
  forget_name(*peer);
  untold_[peer->member_id] = nullptr;
  return true;
}

void Roster::name_visitor(Peer& peer) const {
  peer.set_name(free_name(peer, peer.name(), "", false));
}

void Roster::tell(v1::Update& update) {
  for (const auto& [id, peer] : std::exchange(untold_, {})) {
    if (peer) {
      *update.add_members() = to_wire(*peer);
    } else {
      update.add_dropped_members(id);
    }
  }
}

bool Roster::may_announce(bool is_coming, Time now) {
  if (came_ + went_ > 0 || now < messages_.out_of_debt()) {
    ++(is_coming ? came_ : went_);
    return false;
  }
  messages_.charge(now, static_cast<double>(members_->size()));
  return true;
}

std::string Roster::take_summary(Time now) {
  messages_.charge(now, static_cast<double>(members_->size()));
  std::vector<std::string> parts;
  if (came_ > 0) parts.push_back(counted(std::exchange(came_, 0), "member") + " join");
  if (went_ > 0) parts.push_back(counted(std::exchange(went_, 0), "member") + " leave");
  return "saw " + joined(parts, " and ");
}

}  // namespace boids::session
