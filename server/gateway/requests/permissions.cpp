#include "server/gateway/requests/permissions.hpp"

#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"

namespace boids::gateway {
Result<> check_permission(const v1::Token& token, const v1::Request& request) {
  const wire::RequestRules rules = wire::rules_of(request.kind_case());
  if (token.role() < rules.role) {
    return Error::forbidden(std::string(rules.action) + " needs the role " +
                            wire::role_name(rules.role) + ", and yours is " +
                            wire::role_name(token.role()));
  }
  if ((rules.scope == wire::RequestRules::Scope::whole_server ||
       request.create_token().whole_server()) &&
      !token.session().empty())
    return Error::forbidden(std::string("that needs ") +
                            (rules.role == v1::ROLE_ADMIN ? "an admin of" : "a token for") +
                            " the whole server, and your token is for " + token.session());
  return Done{};
}

}  // namespace boids::gateway
