#include <set>

#include "common/wire/request_table.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/gateway/http/origin_policy.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using Names = std::set<std::string>;

/// The names of the requests of the protocol for which `holds(an empty one)` is true.
Names requests_where(const std::function<bool(const v1::Request&)>& holds) {
  Names names;
  const auto& kinds = *v1::Request::descriptor()->FindOneofByName("kind");
  for (int i = 0; i < kinds.field_count(); ++i) {
    const std::string name(kinds.field(i)->name());
    if (holds(request(name + " {}"))) names.insert(name);
  }
  return names;
}

v1::Token token_for(v1::Role role, const std::string& session) {
  v1::Token token;
  token.set_role(role);
  token.set_session(session);
  return token;
}

/// What the first token allows and the second does not.
Names gain(const v1::Token& more, const v1::Token& less) {
  return requests_where([&](const v1::Request& each) {
    return gateway::check_permission(more, each) && !gateway::check_permission(less, each);
  });
}

TEST(Permissions, AWatcherMayOnlyReadAndNotTheTokens) {
  EXPECT_EQ(requests_where([](const v1::Request& each) {
              return bool(gateway::check_permission(token_for(v1::ROLE_WATCH, "class"), each));
            }),
            (Names{"get_status", "get_settings", "list_things", "export_boids", "list_scenarios",
                   "get_scenario", "inspect", "get_time", "get_formula_help", "get_state",
                   "get_game", "list_sessions"}));
}

TEST(Permissions, EachRoleAndTheWholeServerAddExactlyTheirOwnRequests) {
  const v1::Token admin = token_for(v1::ROLE_ADMIN, "class");
  const v1::Token player = token_for(v1::ROLE_PLAY, "class");
  EXPECT_EQ(gain(player, token_for(v1::ROLE_WATCH, "class")),
            (Names{"set", "add_species", "remove_species", "cue_view", "spawn", "erase", "place",
                   "move", "remove", "clear", "undo", "redo", "place_piece", "observe"}));
  EXPECT_EQ(gain(admin, player), (Names{"pause",        "resume",          "step",
                                        "reset",        "import_boids",    "edit_boids",
                                        "restore",      "configure",       "kick",
                                        "create_token", "list_tokens",     "revoke_token",
                                        "add_bookmark", "remove_bookmark", "restore_bookmark",
                                        "demote",       "present",         "rename",
                                        "start_round",  "stop_round",      "remove_player"}));
  EXPECT_EQ(gain(token_for(v1::ROLE_ADMIN, ""), admin),
            (Names{"get_cluster", "create_session", "copy_session", "delete_session"}));
}

TEST(Permissions, ARefusalSaysWhatTheTokenIsFor) {
  const auto refusal = [](v1::Role role, const std::string& text) {
    return error_of(gateway::check_permission(token_for(role, "class"), request(text)));
  };
  EXPECT_EQ(refusal(v1::ROLE_WATCH, "spawn {}"), "your invite is only for watching");
  EXPECT_EQ(refusal(v1::ROLE_PLAY, "reset {}"), "replacing the world is only for admins");
  EXPECT_EQ(refusal(v1::ROLE_ADMIN, "create_token { whole_server: true }"),
            "your invite is only for the session class, not for the whole server");
}

TEST(RequestTable, LocksBarTheRulesTheEditsOrEveryCommandAndOnlyTheWaysOutAreUrgent) {
  const auto where = [](auto holds) {
    return requests_where(
        [&](const v1::Request& each) { return holds(wire::rules_of(each.kind_case())); });
  };
  using Rules = wire::RequestRules;
  EXPECT_EQ(where([](Rules rules) { return rules.is_barred_by(v1::Policy::LOCK_UNSPECIFIED); }),
            Names());
  EXPECT_EQ(where([](Rules rules) { return rules.is_barred_by(v1::Policy::LOCK_RULES); }),
            (Names{"set", "add_species", "remove_species", "cue_view"}));
  Names edits = gain(token_for(v1::ROLE_PLAY, "class"), token_for(v1::ROLE_WATCH, "class"));
  edits.erase("place_piece");
  edits.erase("observe");
  EXPECT_EQ(where([](Rules rules) { return rules.is_barred_by(v1::Policy::LOCK_EDITS); }), edits);
  EXPECT_EQ(where([](Rules rules) { return rules.is_barred_by(v1::Policy::LOCK_ALL); }),
            where([](Rules rules) {
              return rules.access == Rules::Access::write && !rules.concerns_server();
            }));
  EXPECT_EQ(where([](Rules rules) { return rules.urgency == Rules::Urgency::urgent; }),
            (Names{"pause", "reset", "restore", "restore_bookmark"}));
}

TEST(RequestTable, AgreesWithWhatTheDecoderMakesOfEachRequest) {
  const Names disagreeing = requests_where([](const v1::Request& each) {
    const auto decoded = gateway::Decoder().decode(each, 1);
    if (!decoded) return false;  // It needs values.
    const wire::RequestRules rules = wire::rules_of(each.kind_case());
    if (const auto* const command = std::get_if<session::Command>(&*decoded))
      return session::request_of(*command) != each.kind_case() ||
             rules.access != wire::RequestRules::Access::write;
    return rules.concerns_server() != std::holds_alternative<gateway::HostingRequest>(*decoded);
  });
  EXPECT_EQ(disagreeing, Names());
}

net::HttpRequest upgrade_with(std::map<std::string, std::string> headers) {
  headers.try_emplace("host", "localhost:7986");
  return {"GET", "/", true, std::move(headers)};
}

TEST(OriginPolicy, TrustsOnlyADirectLocalClientAndBelievesOnlyALocalProxy) {
  const gateway::OriginPolicy policy{.trusts_locals = true};
  EXPECT_FALSE(policy.admit(upgrade_with({}), "127.0.0.1")->needs_token);
  EXPECT_TRUE(gateway::OriginPolicy().admit(upgrade_with({}), "127.0.0.1")->needs_token);

  const net::HttpRequest proxied = upgrade_with({{"x-forwarded-for", "10.0.0.6, 10.0.0.7"}});
  EXPECT_TRUE(policy.admit(proxied, "127.0.0.1")->needs_token);
  EXPECT_EQ(policy.admit(proxied, "127.0.0.1")->address, "10.0.0.7");
  EXPECT_EQ(policy.admit(proxied, "10.0.0.8")->address, "10.0.0.8");
}

TEST(OriginPolicy, RefusesAForeignHostOrOrigin) {
  const gateway::OriginPolicy policy{true, {"studio"}, {"https://art.example"}};
  const auto admits = [&](const std::string& header, const std::string& value) {
    return bool(policy.admit(upgrade_with({{header, value}}), "127.0.0.1"));
  };
  for (const char* host : {"Studio:1", "127.0.0.2", "[::1]:7986"})
    EXPECT_TRUE(admits("host", host)) << host;
  for (const char* host : {"evil.example", "127.0.0.1.evil.example", "evil@localhost", ""})
    EXPECT_FALSE(admits("host", host)) << host;
  for (const char* origin : {"http://localhost:7986", "https://Art.example"})
    EXPECT_TRUE(admits("origin", origin)) << origin;
  for (const char* origin : {"http://localhost:8000", "null", ""})
    EXPECT_FALSE(admits("origin", origin)) << origin;
}

}  // namespace
}  // namespace boids::test
