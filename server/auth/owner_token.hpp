#pragma once

#include <string>
#include <string_view>

#include "common/core/os/files.hpp"
#include "common/core/result.hpp"

namespace boids::auth {

/// The admin token of the server's owner. Its private file is the only record of it, so replacing
/// that file replaces the token, also for a server that is running.
class OwnerToken {
 public:
  static constexpr std::string_view file_name = "admin.token";

  /// Writes a new token to the file.
  static Result<> replace(const std::string& path);

  /// With an empty path, nothing matches.
  explicit OwnerToken(std::string path) : path_(std::move(path)) { refresh(); }

  bool exists() const { return !digest_.empty(); }
  const std::string& digest() const { return digest_; }
  bool matches(std::string_view secret) const;
  /// Reads the file again. True if the token has changed. A lost file changes nothing, and one that
  /// may not be read leaves no token. One that was lost with its directory is written back.
  bool refresh();

 private:
  std::string path_;
  std::string content_;
  std::string digest_;
  std::optional<FileIdentity> directory_;  ///< As at the last refresh.
};

}  // namespace boids::auth
