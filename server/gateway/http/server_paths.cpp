#include "server/gateway/http/server_paths.hpp"

#include <algorithm>
#include <set>

#include "common/core/text.hpp"

namespace boids::gateway {

ServerPaths::ServerPaths(const std::vector<net::Url>& own_urls) {
  std::set<std::string> texts;
  for (const net::Url& url : own_urls) {
    if (!url.path.empty() && texts.insert(url.server_text()).second) paths_.push_back(url.path);
  }
  urls_ = joined({texts.begin(), texts.end()}, " ");
}

std::string ServerPaths::stripped(const std::string& request_path) const {
  // A server at /flock/one may have its load balancer at /flock.
  std::size_t longest = 0;
  for (const std::string& path : paths_) {
    if (request_path.starts_with(path + "/")) longest = std::max(longest, path.size());
  }
  return request_path.substr(longest);
}

std::string ServerPaths::session_in(const std::string& request_path) const {
  std::string name = stripped(request_path);
  name.erase(0, name.find_first_not_of('/'));
  if (name.ends_with('/')) name.pop_back();
  return name;
}

}  // namespace boids::gateway
