#include "server/auth/owner_token.hpp"

#include "common/core/files.hpp"
#include "server/auth/secret.hpp"

namespace boids::auth {

Result<> OwnerToken::replace(const std::string& path) {
  return write_private_file(path, new_secret() + "\n");
}

bool OwnerToken::matches(std::string_view secret) const {
  return same_digest(digest_, digest_of_secret(secret));
}

bool OwnerToken::refresh() {
  const auto content = path_.empty() ? Error{} : read_file(path_, 1000);
  if (!content || is_guessable(*content) || matches(*content)) return false;
  digest_ = digest_of_secret(*content);
  return true;
}

}  // namespace boids::auth
