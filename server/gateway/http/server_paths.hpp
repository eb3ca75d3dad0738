#pragma once

#include <string>
#include <vector>

#include "common/net/address.hpp"

namespace boids::gateway {

/// The paths under which proxies show this server, such as /flock. A request may come with one in
/// front or without, since some proxies strip it.
class ServerPaths {
 public:
  ServerPaths() = default;
  explicit ServerPaths(const std::vector<net::Url>& own_urls);

  /// Those of its URLs that have a path, with spaces between them.
  const std::string& urls() const { return urls_; }
  /// /flock/healthz becomes /healthz. /flock stays, since it may be a stripped /flock/flock.
  std::string stripped(const std::string& request_path) const;
  /// Empty if it names none.
  std::string session_in(const std::string& request_path) const;

 private:
  std::vector<std::string> paths_;
  std::string urls_;
};

}  // namespace boids::gateway
