// members, kick and watcher.
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

Result<> list_members(Context& context) {
  const auto client = TRY(context.client());
  Json entries = Json::array();
  Rows rows{{"id", "role", "colour", "name"}};
  for (const auto& [id, member] : client->replica().members) {
    const std::string colour = "#" + hex_text(member.colour(), 6);
    entries.push_back({{"id", id},
                       {"name", member.name()},
                       {"role", wire::role_name(member.role())},
                       {"colour", colour},
                       {"demoted", member.demoted()}});
    rows.push_back({std::to_string(id), wire::role_name(member.role()), colour, member.name()});
  }
  context.print(entries, table(rows));
  return Done{};
}

/// Ids are matched before names, so that a member named "7" is not mistaken for the member with id
/// 7.
Result<v1::Member> find_member(const sdk::Replica& replica, const std::string& who) {
  std::vector<std::string> ids;
  std::vector<std::string> names;
  v1::Member found;
  for (const auto& [id, member] : replica.members) {
    if (std::to_string(id) == who) return member;
    names.push_back(member.name());
    if (member.name() != who) continue;
    ids.push_back(std::to_string(id));
    found = member;
  }
  if (ids.size() == 1) return found;
  if (ids.empty()) return Error{"there is no member " + in_quotes(who) + did_you_mean(who, names)};
  return Error{"several members are named " + in_quotes(who) + "; give one of the ids " +
               joined(ids)};
}

Result<> kick(Context& context, const std::string& who) {
  const auto client = TRY(context.client());
  const auto member = TRY(find_member(client->replica(), who));
  v1::Request request;
  request.mutable_kick()->set_member(member.id());
  TRY(context.call(request));
  context.print({{"id", member.id()}, {"name", member.name()}},
                "kicked " + printable(member.name()));
  return Done{};
}

Result<> demote(Context& context, const std::string& who, bool demoted) {
  const auto client = TRY(context.client());
  const auto member = TRY(find_member(client->replica(), who));
  v1::Request request;
  request.mutable_demote()->set_member(member.id());
  request.mutable_demote()->set_demoted(demoted);
  const std::string name = printable(member.name());
  return context.command(
      request, demoted ? "made " + name + " a watcher" : "gave " + name + " back their role");
}

}  // namespace

void add_member_verbs(Verbs& verbs) {
  verbs.add("members", "Show who is in the session", list_members).examples({"boidsctl members"});
  auto& who = verbs.arguments<std::string>();
  verbs
      .add("kick", "Disconnect a member, and revoke the token that it got for its invite",
           [&who](Context& context) { return kick(context, who); })
      .examples({"boidsctl kick Mallory", "boidsctl kick 12"})
      .text({"member", "ID|NAME", "The member, as 'boidsctl members' shows it"}, who)
      .required();

  const cli::Command group = verbs.group("watcher", "Let one member only watch, or play again");
  group.examples({"boidsctl watcher add Mallory", "boidsctl watcher remove Mallory"});
  for (const bool adds : {true, false}) {
    verbs
        .add(group, adds ? "add" : "remove",
             adds ? "Make a member a watcher in this session"
                  : "Give a member back the role that it joined with",
             [&who, adds](Context& context) { return demote(context, who, adds); })
        .text({"member", "ID|NAME", "The member, as 'boidsctl members' shows it"}, who)
        .required();
  }
}

}  // namespace boids::ctl
