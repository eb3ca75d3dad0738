// members, rename, kick and watcher.
#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

bool is_kick(const v1::Token& token) { return token.kind() == v1::Token::KIND_KICK; }

Result<v1::Tokens> those_away(Context& context) {
  v1::Request request;
  request.mutable_list_tokens()->set_away(true);
  return TRY(context.call(request)).tokens();
}

Result<Output> list_away(Context& context) {
  const v1::Tokens away = TRY(those_away(context));
  Json list = Json::array();
  Rows rows{{"id", "role", "kicked", "name"}};
  for (const v1::Token& each : away.tokens()) {
    const std::string role = wire::role_name(each.role());
    list.push_back(
        {{"id", each.id()}, {"name", each.label()}, {"role", role}, {"kicked", is_kick(each)}});
    rows.push_back({each.id(), role, is_kick(each) ? "yes" : "no", each.label()});
  }
  return Output{list, table(rows)};
}

Result<Output> list_members(Context& context, bool are_away) {
  if (are_away) return list_away(context);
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

/// Among those who are away, and are kicked or are not. `none` is the error if nobody fits.
Result<v1::Token> find_away(Context& context, const std::string& who, bool is_kicked,
                            const Error& none) {
  const v1::Tokens away = TRY(those_away(context));
  std::vector<std::string> ids;
  v1::Token found;
  for (const v1::Token& each : away.tokens()) {
    if (is_kick(each) != is_kicked) continue;
    if (each.id() == who) return each;
    if (each.label() != who) continue;
    ids.push_back(each.id());
    found = each;
  }
  if (ids.empty()) return none;
  if (ids.size() == 1) return found;
  return Error{"several who are away are named " + in_quotes(who) + "; give one of the ids " +
               joined(ids)};
}

Result<Output> let_back(Context& context, const std::string& who) {
  const v1::Token kick = TRY(find_away(
      context, who, true,
      {"nobody named " + in_quotes(who) + " is kept out; see 'boidsctl members --away'"}));
  v1::Request request;
  request.mutable_revoke_token()->set_id(kick.id());
  TRY(context.call(request));
  return Output{{{"id", kick.id()}, {"name", kick.label()}},
                printable(kick.label()) + " can join by an open invite again"};
}

Result<Output> kick(Context& context, const std::string& who) {
  const auto client = TRY(context.client());
  const auto present = find_named(client->replica().members, who, "member");
  if (present.failed_with(Error::Code::not_found)) {
    const v1::Token token = TRY(find_away(context, who, false, present.error()));
    v1::Request request;
    request.mutable_kick()->set_token(token.id());
    TRY(context.call(request));
    return Output{{{"id", token.id()}, {"name", token.label()}},
                  "kicked " + printable(token.label()) + ", who is away"};
  }
  const auto member = TRY(present);
  v1::Request request;
  request.mutable_kick()->set_member(member.id());
  TRY(context.call(request));
  return Output{{{"id", member.id()}, {"name", member.name()}},
                "kicked " + printable(member.name())};
}

Result<Output> rename_member(Context& context, const std::string& who, const std::string& name) {
  const auto client = TRY(context.client());
  auto members = client->replica().members;
  for (const auto& [id, player] : client->replica().players) {
    if (player.member() == 0 || members.contains(player.member())) continue;
    members[player.member()].set_id(player.member());
    members[player.member()].set_name(player.name());
  }
  const auto member = TRY(find_named(members, who, "member"));
  v1::Request request;
  request.mutable_rename()->set_member(member.id());
  request.mutable_rename()->set_name(printable(name));
  return context.command(request, "renamed " + printable(member.name()));
}

enum class Standing : std::uint8_t { watcher, own_role };

template <Standing Wanted>
Result<Output> set_standing(Context& context, const std::string& who) {
  const auto client = TRY(context.client());
  const auto member = TRY(find_named(client->replica().members, who, "member"));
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
  auto& are_away = verbs.arguments<bool>();
  verbs.add("members", "Show who is in the session", list_members, are_away)
      .flag("--away", "Show instead who has joined by invite and is not here, or is kicked",
            are_away);
  const cli::Label member{"member", "ID|NAME", "The member, as 'boidsctl members' shows it"};
  auto& who = verbs.arguments<std::string>();
  auto& name = verbs.arguments<std::string>();
  const cli::Command renaming = verbs.add(
      "rename", "Give a member another name, which it cannot change", rename_member, who, name);
  renaming.examples({"boidsctl rename 12 'Table 3'"}).argument(member, who);
  renaming.argument({"new-name", "NAME", "The new name"}, name);
  verbs
      .add("kick",
           "Send a member away, or shut out one who is away. Its device stays out until 'unkick'",
           kick, who)
      .examples({"boidsctl kick Mallory", "boidsctl kick 12"})
      .argument(member, who);

  verbs.add("unkick", "Let someone who was kicked join by an invite again", let_back, who)
      .examples({"boidsctl unkick Mallory"})
      .argument({"member", "ID|NAME", "As 'boidsctl members --away' shows it"}, who);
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
