#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/core/require.hpp"
#include "tests/support/network/nginx.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {

/// A real nginx that shows servers under paths, each by the manual's `location` block.
class PathProxy {
 public:
  struct Location {
    std::string path;
    const Server& server;
    bool strips = false;
  };

  /// Known before the start, for the servers to advertise.
  std::string url(const std::string& path, const std::string& scheme = "ws") const {
    return scheme + "://" + address_ + path;
  }

  void start(const std::vector<Location>& locations) {
    std::string config = "server { listen " + address_ + ";\n";
    for (const auto& [path, server, strips] : locations)
      config += location_from_manual(path + "/", server.address() + (strips ? "/" : ""));
    nginx_.emplace(files_, config + "}");
    require(eventually([&] { return get(locations[0].path + "/healthz") == "ok\n"; }),
            "nginx reaches the server");
  }

  std::string get(const std::string& path) const {
    return run({"curl", "--silent", "--noproxy", "*", url(path, "http")}).out;
  }

 private:
  struct Nginx {
    Nginx(const Sandbox& files, const std::string& http) : process(start_nginx(files, http)) {}
    Process process;
  };

  Sandbox files_;
  std::string address_ = "127.0.0.1:" + std::to_string(free_port());
  std::optional<Nginx> nginx_;
};

}  // namespace boids::test
