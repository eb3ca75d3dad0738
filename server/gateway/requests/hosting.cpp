#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/core/writing/qr_code.hpp"
#include "common/net/address.hpp"
#include "common/wire/messages.hpp"
#include "server/gateway/connection.hpp"
#include "server/gateway/gateway.hpp"
#include "server/scenario/builtin.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids::gateway {
namespace {

using directory::Directory;

void add_qr_code(v1::Token& token) {
  const auto code = qr_code_of(token.web_link());
  if (!code) return;
  for (const std::vector<bool>& row : *code) {
    std::string& digits = *token.add_qr_code();
    for (const bool is_dark : row) digits += is_dark ? '1' : '0';
  }
}

/// Carries out one request. It is copied into any callback that finishes the request later. If a
/// function returns an error, that is the reply; otherwise the function must reply itself.
struct Hosting {
  Gateway& gateway;
  session::Caller caller;
  v1::Token token;
  auth::Holder holder;
  std::string session;  ///< Empty in the lobby.

  net::Url url_of(const std::string& name) const {
    net::Url url = gateway.settings().linked;
    url.session = name;
    return url;
  }

  void log(const std::string& action) const { spdlog::info("{} {}", holder.name, action); }

  auto replying(v1::Reply reply) const {
    return [to = caller, reply = std::move(reply)](const Result<>& done) {
      if (done) {
        session::answer(to, reply);
      } else {
        session::refuse(to, done.error());
      }
    };
  }

  void add_session(v1::SessionInfo info, v1::Reply& reply) const {
    info.set_url(url_of(info.name()).text());
    *reply.mutable_sessions()->add_sessions() = std::move(info);
  }

  Directory::Added replying_with_session(const std::string& advice = "") const {
    return [*this, advice](const Result<v1::SessionInfo>& added) {
      v1::Reply reply;
      reply.set_advice(advice);
      if (added) add_session(*added, reply);
      replying(reply)(added ? Result<>(Done{}) : added.error());
    };
  }

  /// Replies with what `describe(state, reply)` makes of the cluster's state.
  template <class Describe>
  Result<> reply_from_state(Describe describe) const {
    gateway.directory().read_state([*this, describe](const Directory::SharedState& state) {
      gateway.scheduler().post(caller.peer->requester, [*this, describe, state] {
        if (!caller.peer->connected()) return;
        v1::Reply reply;
        if (*state) describe(**state, reply);
        replying(reply)(*state ? Result<>(Done{}) : state->error());
      });
    });
    return Done{};
  }

  /// Those that this admin may see and revoke.
  std::vector<v1::Token> tokens(const std::function<bool(const v1::Token&)>& wanted) const {
    return gateway.access().keyring().list(
        [&](const v1::Token& each) { return auth::covers(token, each.session()) && wanted(each); });
  }

  static v1::Reply listing(const std::vector<v1::Token>& found) {
    v1::Reply reply;
    reply.mutable_tokens()->mutable_tokens()->Add(found.begin(), found.end());
    return reply;
  }

  Result<> operator()(const CreateSession& create) const {
    const session::Reset& start = create.start;
    auto scenario = TRY(sim::adjusted(
        start.scenario ? *start.scenario : *scenario::load_builtin(scenario::default_scenario),
        start.assignments, start.seed));
    gateway.directory().create(create.name, std::move(scenario), start.paused,
                               replying_with_session(joined(start.warnings, "; ")));
    return Done{};
  }

  Result<> operator()(const v1::DeleteSession& erase) const {
    TRY(gateway.directory().check_erasable(erase.name()));
    if (erase.name() == session)
      return Error{"a connection cannot delete its own session; do it from the lobby", "name"};
    const Error why = Error::forbidden(holder.name + " deleted the session " + erase.name());
    for (const auto& connection : gateway.established()) {
      if (connection->session_name() == erase.name()) connection->end(why);
    }
    // Revoke its tokens, or they would open a later session of the same name. They are revoked
    // first, so that a crash cannot leave them behind.
    const auto own_tokens =
        tokens([&](const v1::Token& each) { return each.session() == erase.name(); });
    log("is deleting the session " + erase.name());
    gateway.access().revoke(
        own_tokens, why, [*this, why, name = erase.name()](const Result<>& revoked) {
          if (const auto ready = revoked ? gateway.directory().check_erasable(name) : revoked;
              !ready)
            return session::refuse(caller, ready.error());
          for (const auto& latecomer : gateway.established()) {
            if (latecomer->session_name() == name) latecomer->end(why);
          }
          gateway.directory().erase(name, replying({}));
        });
    return Done{};
  }

  std::vector<std::shared_ptr<Connection>> members() const {
    auto all = gateway.established();
    std::erase_if(all, [this](const auto& each) {
      return each->member_id() == 0 || each->session_name() != session;
    });
    return all;
  }

  /// A client with no device key is known only by its invite and its name.
  void revoke_namesakes(const v1::Token& personal, const Error& why, v1::Reply reply) const {
    gateway.access().find_unused(
        [personal](const v1::Token& each) {
          return each.device() == 0 && each.invite() == personal.invite() &&
                 each.label() == personal.label();
        },
        [*this, why, reply = std::move(reply)](const std::vector<v1::Token>& others) {
          gateway.access().revoke(others, why, replying(reply));
        });
  }

  /// `present` is null for someone who is away.
  Result<> kick_out(const v1::Token& theirs, const auth::Holder& whom, Connection* present) const {
    const bool is_admin = theirs.role() == v1::ROLE_ADMIN;
    if (!auth::covers(token, theirs.session()) && is_admin)
      return Error::forbidden("an admin of the whole server can be kicked only by another one");
    const Error why = Error::forbidden(holder.name + " kicked you out of " + session);
    log("kicked " + whom.name + " out of " + session);
    auth::Access::Kick kick{theirs, whom, session, token, {}};
    for (const auto& each : members()) {
      if (each->holder().name != whom.name) kick.spared.insert(each->token().id());
    }
    if (present != nullptr) present->kick(why);

    const bool is_own =
        theirs.id() == token.id() || (is_admin && whom.device != 0 && whom.device == holder.device);
    if (!auth::is_invited(theirs) || is_own) {
      v1::Reply reply;
      reply.set_advice(auth::is_invited(theirs)
                           ? "that was you, in another window, which can connect again"
                           : "that member did not join by an invite, and so can connect again");
      session::answer(caller, reply);
      return Done{};
    }
    gateway.access().kick(kick, why, [*this, theirs, why](const Result<>& stored) {
      if (!stored) return session::refuse(caller, stored.error());
      v1::Reply reply;
      if (gateway.access().keyring().has(theirs.invite())) {
        reply.set_advice(
            "the invite is still open, so until you close it that member could join from another "
            "device");
        reply.set_terminal_advice("'boidsctl token revoke " + theirs.invite() + "' closes it");
      }
      const bool has_namesakes =
          theirs.kind() == v1::Token::KIND_PERSONAL && auth::covers(token, theirs.session());
      has_namesakes ? revoke_namesakes(theirs, why, reply) : session::answer(caller, reply);
    });
    return Done{};
  }

  Result<> operator()(const v1::Kick& kick) const {
    for (const auto& each : members()) {
      if (each->member_id() == kick.member())
        return kick_out(each->token(), each->holder(), each.get());
    }
    if (kick.token().empty()) {
      return Error{"there is no member with id " + std::to_string(kick.member()), "member",
                   Error::Code::not_found};
    }
    for (const v1::Token& each : away()) {
      if (each.id() == kick.token() && each.kind() == v1::Token::KIND_PERSONAL)
        return kick_out(each, {each.label(), each.device()}, nullptr);
    }
    return Error{"nobody who is away has that token", "token", Error::Code::not_found};
  }

  std::vector<v1::Token> away() const {
    std::vector<v1::Token> present;
    for (const auto& each : members()) present.push_back(each->token());
    std::vector<v1::Token> all = gateway.access().away(session, present);
    std::erase_if(all,
                  [this](const v1::Token& each) { return !auth::covers(token, each.session()); });
    return all;
  }

  Result<> operator()(const v1::CreateToken& wanted) const {
    if (session.empty() && !wanted.whole_server())
      return Error{"a token made in the lobby must be for the whole server", "whole_server"};
    gateway.access().issue(
        wanted, session,
        [*this, with_qr_code = wanted.with_qr_code()](const Result<v1::Token>& issued) {
          if (!issued) return session::refuse(caller, issued.error());
          log("made the token " + issued->id() + ", with the role " +
              wire::role_name(issued->role()));
          v1::Reply reply = listing({*issued});
          const net::Url url = url_of(session.empty() ? directory::main_session : session);
          v1::Token& shown = *reply.mutable_tokens()->mutable_tokens(0);
          shown.set_link(url.text() + "#" + issued->secret());
          shown.set_web_link(url.web_text() + "#" + issued->secret());
          if (with_qr_code) add_qr_code(shown);
          if (net::is_loopback(url.address.host)) {
            reply.set_advice(
                "only this machine can open the server's links, until it is started for the "
                "network");
            reply.set_terminal_advice(
                "start it with --listen 0.0.0.0:7986, or a public --advertise or --link-url");
          }
          session::answer(caller, reply);
        });
    return Done{};
  }

  Result<> operator()(const v1::RevokeToken& revoke) const {
    const auto by_secret =
        gateway.access().keyring().find(revoke.id().substr(revoke.id().find('#') + 1), 0);
    const std::string id = by_secret ? by_secret->id() : revoke.id();
    const auto found = tokens([&](const v1::Token& each) {
      return each.id() == id || (revoke.with_members() && !id.empty() && each.invite() == id);
    });
    // What was given is not repeated, since it may be a secret.
    if (found.empty()) {
      const std::string closed =
          "; a code or link that has closed is forgotten, so give the invite's id, which is listed "
          "with its members' tokens";
      return Error{"there is no token with that id" + (revoke.with_members() ? closed : ""), "id",
                   Error::Code::not_found};
    }
    log("revoked " + counted(found.size(), "token") + " by the id " + id);
    gateway.access().revoke(found, auth::token_was_revoked, replying(listing(found)));
    return Done{};
  }

  Result<> operator()(const v1::CopySession& copy) const {
    gateway.directory().copy(copy.from(), copy.name(), replying_with_session());
    return Done{};
  }

  Result<> operator()(const v1::ListTokens& list) const {
    const auto lets_in = [](const v1::Token& each) { return each.kind() != v1::Token::KIND_KICK; };
    session::answer(caller, listing(list.away() ? away() : tokens(lets_in)));
    return Done{};
  }

  Result<> operator()(const v1::ListSessions& /*list*/) const {
    return reply_from_state([*this](const directory::ClusterState& state, v1::Reply& reply) {
      for (const v1::SessionInfo& info : state.sessions) {
        if (auth::covers(token, info.name())) add_session(info, reply);
      }
    });
  }

  Result<> operator()(const v1::GetCluster& /*get*/) const {
    return reply_from_state([](const directory::ClusterState& state, v1::Reply& reply) {
      reply.mutable_cluster()->mutable_servers()->Add(state.servers.begin(), state.servers.end());
    });
  }
};

}  // namespace

void serve_hosting(Gateway& gateway, const Connection& from, const session::Caller& caller,
                   const HostingRequest& request) {
  gateway.access().catch_up(
      [hosting = Hosting{gateway, caller, from.token(), from.holder(), from.session_name()},
       request] {
        if (const auto begun = std::visit(hosting, request); !begun)
          session::refuse(hosting.caller, begun.error());
      });
}

}  // namespace boids::gateway
