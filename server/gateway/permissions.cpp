#include "server/gateway/permissions.hpp"

#include "common/wire/messages.hpp"

namespace boids::gateway {
namespace {

struct Need {
  v1::Role role;
  const char* action;
  bool whole_server = false;
};

/// With no default case, so that a new request does not compile until it has a role.
Need need_of(v1::Request::KindCase kind) {
  using Request = v1::Request;
  switch (kind) {
    case Request::KIND_NOT_SET:
    case Request::kGetStatus:
    case Request::kGetSettings:
    case Request::kListThings:
    case Request::kExportBoids:
    case Request::kListScenarios:
    case Request::kGetScenario:
    case Request::kInspect:
    case Request::kGetTime:
    case Request::kListSessions:
      return {v1::ROLE_WATCH, "reading"};
    case Request::kGetCluster:
      return {v1::ROLE_WATCH, "listing the servers", true};
    case Request::kSet:
    case Request::kAddSpecies:
    case Request::kRemoveSpecies:
      return {v1::ROLE_PLAY, "changing the rules"};
    case Request::kSpawn:
    case Request::kErase:
    case Request::kPlace:
    case Request::kMove:
    case Request::kRemove:
      return {v1::ROLE_PLAY, "changing the world"};
    case Request::kPause:
    case Request::kResume:
    case Request::kStep:
      return {v1::ROLE_ADMIN, "stopping or starting the clock"};
    case Request::kReset:
    case Request::kImportBoids:
    case Request::kRestore:
      return {v1::ROLE_ADMIN, "replacing the world"};
    case Request::kConfigure:
    case Request::kKick:
      return {v1::ROLE_ADMIN, "managing the session"};
    case Request::kCreateToken:
    case Request::kListTokens:
    case Request::kRevokeToken:
      return {v1::ROLE_ADMIN, "managing invites and tokens"};
    case Request::kCreateSession:
    case Request::kCopySession:
    case Request::kDeleteSession:
      break;
  }
  return {v1::ROLE_ADMIN, "creating or deleting a session", true};
}

}  // namespace

Result<> check_permission(const v1::Token& token, const v1::Request& request) {
  const Need need = need_of(request.kind_case());
  if (token.role() < need.role) {
    return Error{std::string(need.action) + " needs the role " + wire::role_name(need.role) +
                     ", and yours is " + wire::role_name(token.role()),
                 "", Error::Code::forbidden};
  }
  if ((need.whole_server || request.create_token().whole_server()) && !token.session().empty())
    return Error{std::string("that needs ") +
                     (need.role == v1::ROLE_ADMIN ? "an admin of" : "a token for") +
                     " the whole server, and your token is for " + token.session(),
                 "", Error::Code::forbidden};
  return Done{};
}

}  // namespace boids::gateway
