// invite and token.
#include <cmath>

#include <fmt/format.h>
#include <unistd.h>

#include "client/ctl/verbs.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

struct TokenArguments {
  v1::Token::Kind kind{};
  std::optional<std::size_t> role{};
  bool whole_server = false;
  bool short_code = false;
  std::optional<double> minutes{};
  std::string label{};
};

std::string kind_name(const v1::Token& token) {
  if (token.kind() == v1::Token::KIND_PERSONAL) return "personal";
  if (token.kind() == v1::Token::KIND_KICK) return "kick";
  return token.kind() == v1::Token::KIND_INVITE ? "invite" : "key";
}

std::string expiry_text(const v1::Token& token) {
  return token.expires() == 0 ? "never" : local_time_text(token.expires());
}

Json token_json(const v1::Token& token) {
  return {{"id", token.id()},
          {"kind", kind_name(token)},
          {"role", wire::role_name(token.role())},
          {"session", token.session()},
          {"label", token.label()},
          {"created", token.created()},
          {"expires", token.expires()},
          {"invite", token.invite()}};
}

void show_for_browsers(const std::string& link) {
  if (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {
    const auto code = qr_code_of(link);
    if (code) std::fputs(terminal_picture(*code).c_str(), stderr);
    if (!code) remark(code.error().message);
  }
  remark("in a browser: " + link);
}

Result<Output> create_token(Context& context, const TokenArguments& arguments) {
  v1::Request request;
  v1::CreateToken& out = *request.mutable_create_token();
  out.set_kind(arguments.kind);
  out.set_role(arguments.role ? static_cast<v1::Role>(*arguments.role + 1) : v1::ROLE_PLAY);
  out.set_whole_server(arguments.whole_server);
  out.set_short_code(arguments.short_code);
  out.set_valid_seconds(static_cast<std::uint32_t>(std::ceil(60 * arguments.minutes.value_or(0))));
  out.set_label(printable(arguments.label, wire::max_name_bytes));
  const auto reply = TRY(context.call(request));
  const bool is_invite = arguments.kind == v1::Token::KIND_INVITE;
  for (const v1::Token& token : reply.tokens().tokens()) {
    Json json = token_json(token);
    json.update(
        {{"token", token.secret()}, {"link", token.link()}, {"web_link", token.web_link()}});
    context.print({json, printable(is_invite ? token.link() : token.secret())});
    if (context.json) continue;
    if (is_invite) show_for_browsers(token.web_link());
    remark(fmt::format("role {} in {}; expires {}; 'boidsctl token revoke {}' closes it",
                       wire::role_name(token.role()),
                       token.session().empty() ? "every session" : token.session(),
                       expiry_text(token), token.id()));
  }
  return Output{};
}

Result<Output> show_tokens(Context& context, const v1::Request& request) {
  const auto reply = TRY(context.call_in_lobby(request));
  Json list = Json::array();
  Rows rows{{request.has_revoke_token() ? "revoked" : "id", "kind", "role", "session", "expires",
             "invite", "label"}};
  for (const v1::Token& token : reply.tokens().tokens()) {
    list.push_back(token_json(token));
    rows.push_back({token.id(), kind_name(token), wire::role_name(token.role()),
                    token.session().empty() ? "(all)" : token.session(), expiry_text(token),
                    token.invite(), token.label()});
  }
  return Output{list, table(rows)};
}

Result<Output> revoke_token(Context& context, const std::string& id, bool with_members) {
  v1::Request request;
  request.mutable_revoke_token()->set_id(printable(id));
  request.mutable_revoke_token()->set_with_members(with_members);
  return show_tokens(context, request);
}

cli::Command add_creator(Verbs& verbs, const cli::Command& parent, const char* name,
                         const char* help, v1::Token::Kind kind) {
  auto& arguments = verbs.arguments<TokenArguments>() = {kind};
  const cli::Command verb = verbs.add(parent, name, help, create_token, arguments);
  verb.choice({"--role", "ROLE", "watch, play or admin (default: play)"},
              {"watch", "play", "admin"}, arguments.role);
  if (kind == v1::Token::KIND_INVITE)
    verb.flag(
        "--short",
        "Make a code that is short enough to type. It lasts an hour, unless --expires is given",
        arguments.short_code);
  verb.number({"--expires", "MINUTES", "How long it works (default: until it is revoked)"},
              arguments.minutes, 0.01, 1e7);
  verb.flag("--all-sessions", "For the whole server, not just this session",
            arguments.whole_server);
  verb.text({"--label", "TEXT", "A note of what it is for, which 'boidsctl token list' shows"},
            arguments.label);
  return verb;
}

void add_token_group(Verbs& verbs) {
  const cli::Command group =
      verbs.group("token", "Create, list or revoke tokens; an invite is one too");
  group.examples({"boidsctl token create --role watch --all-sessions --label prometheus",
                  "boidsctl token list", "boidsctl token revoke k7qm2x"});
  add_creator(verbs, group, "create", "Print a key: a token for a script or a display",
              v1::Token::KIND_KEY);
  verbs.add(group, "list", "Show the tokens, without their secrets", [](Context& context) {
    return show_tokens(context, wire::bare_request(v1::Request::kListTokens));
  });

  auto& id = verbs.arguments<std::string>();
  auto& with_members = verbs.arguments<bool>();
  const cli::Command revoke =
      verbs.add(group, "revoke", "Close an invite, or cut off whoever has a token", revoke_token,
                id, with_members);
  revoke.argument(
      {"id", "ID|LINK", "The token's id from 'boidsctl token list', or the link or code itself"},
      id);
  revoke.flag("--with-members", "For an invite: also cut off those who joined by it", with_members);
}

}  // namespace

void add_access_verbs(Verbs& verbs) {
  add_creator(verbs, verbs.root(), "invite",
              "Print a link that lets others into the session, and on a terminal its QR code",
              v1::Token::KIND_INVITE)
      .examples({"boidsctl invite", "boidsctl --session class invite --short",
                 "boidsctl invite --role watch --expires 1440"});
  add_token_group(verbs);
}

}  // namespace boids::ctl
