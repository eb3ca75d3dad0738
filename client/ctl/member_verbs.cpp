// members, kick and watcher.
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

Result<Output> list_members(Context& context) {
  const auto client = TRY(context.client());
  Json list = Json::array();
  Rows rows{{"id", "role", "colour", "name"}};
  for (const auto& [id, member] : client->replica().members) {
    const std::string colour = "#" + hex_text(member.colour(), 6);
    list.push_back({{"id", id},
                    {"name", member.name()},
                    {"role", wire::role_name(member.role())},
                    {"colour", colour},
                    {"demoted", member.demoted()}});
    rows.push_back({std::to_string(id), wire::role_name(member.role()), colour, member.name()});
  }
  return Output{list, table(rows)};
}

/// An id goes before a name, so that nobody can take the place of member 7 by being named "7".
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

Result<Output> kick(Context& context, const std::string& who) {
  const auto client = TRY(context.client());
  const auto member = TRY(find_member(client->replica(), who));
  v1::Request request;
  request.mutable_kick()->set_member(member.id());
  TRY(context.call(request));
  return Output{{{"id", member.id()}, {"name", member.name()}},
                "kicked " + printable(member.name())};
}

enum class Standing : std::uint8_t { watcher, own_role };

template <Standing Wanted>
Result<Output> set_standing(Context& context, const std::string& who) {
  const auto client = TRY(context.client());
  const auto member = TRY(find_member(client->replica(), who));
  v1::Request request;
  request.mutable_demote()->set_member(member.id());
  request.mutable_demote()->set_demoted(Wanted == Standing::watcher);
  const std::string name = printable(member.name());
  return context.command(request, Wanted == Standing::watcher
                                      ? "made " + name + " a watcher"
                                      : "gave " + name + " back their role");
}

}  // namespace

void add_member_verbs(Verbs& verbs) {
  verbs.add("members", "Show who is in the session", list_members);
  const cli::Label member{"member", "ID|NAME", "The member, as 'boidsctl members' shows it"};
  auto& who = verbs.arguments<std::string>();
  verbs
      .add("kick", "Disconnect a member, and revoke the token that it got for its invite", kick,
           who)
      .examples({"boidsctl kick Mallory", "boidsctl kick 12"})
      .argument(member, who);

  const cli::Command group = verbs.group("watcher", "Let one member only watch, or play again");
  group.examples({"boidsctl watcher add Mallory", "boidsctl watcher remove Mallory"});
  verbs
      .add(group, "add", "Make a member a watcher in this session", set_standing<Standing::watcher>,
           who)
      .argument(member, who);
  verbs
      .add(group, "remove", "Give a member back the role that it joined with",
           set_standing<Standing::own_role>, who)
      .argument(member, who);
}

}  // namespace boids::ctl
