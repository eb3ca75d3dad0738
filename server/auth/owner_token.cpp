#include "server/auth/owner_token.hpp"

#include <filesystem>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/auth/secret.hpp"

namespace boids::auth {

Result<> OwnerToken::replace(const std::string& path) {
  return write_private_file(path, new_secret() + "\n");
}

bool OwnerToken::matches(std::string_view secret) const {
  return same_digest(digest_, digest_of_secret(secret));
}

bool OwnerToken::refresh() {
  if (path_.empty()) return false;
  const auto directory = identity_of(std::filesystem::path(path_).replace_filename("."));
  const bool is_new_directory = std::exchange(directory_, directory) != directory;
  if (is_new_directory && exists() && !identity_of(path_)) {
    if (!write_private_file(path_, content_)) directory_.reset();  // The next refresh tries again.
  }

  const auto content = read_file(path_, 1000);
  // Whoever put a file there that the server may not read meant the old token to stop working.
  if (!content && exists() && is_unreadable(path_)) {
    spdlog::error("{}, so no admin token works", content.error().message);
    digest_.clear();
    return true;
  }
  if (!content || is_guessable(*content) || matches(*content)) return false;
  content_ = *content;
  digest_ = digest_of_secret(*content);
  return true;
}

}  // namespace boids::auth
