#include "common/wire/request_table.hpp"
#include "server/gateway/decoding/decoder.hpp"

namespace boids::gateway {

Result<> check_permission(const v1::Token& token, const v1::Request& request) {
  const wire::RequestRules rules = wire::rules_of(request.kind_case());
  const std::string yours = token.kind() == v1::Token::KIND_KEY ? "your key" : "your invite";
  if (token.role() < rules.role) {
    return Error::forbidden(token.role() == v1::ROLE_WATCH
                                ? yours + " is only for watching"
                                : std::string(rules.action) + " is only for admins");
  }
  const bool needs_whole_server = rules.scope == wire::RequestRules::Scope::whole_server ||
                                  request.create_token().whole_server();
  if (needs_whole_server && !token.session().empty())
    return Error::forbidden(yours + " is only for the session " + token.session() +
                            ", not for the whole server");
  return Done{};
}

}  // namespace boids::gateway
