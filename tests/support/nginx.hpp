#pragma once

#include <string>

#include "tests/support/process.hpp"

namespace boids::test {

/// A real nginx, with `http` as the content of that block. It reads and writes only in `files`.
inline Process start_nginx(const Sandbox& files, const std::string& http) {
  std::string config =
      "daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off;\n";
  for (const std::string kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"})
    config += kind + "_temp_path .;\n";
  return Process({"nginx", "-e", "stderr", "-p", files.path(""), "-c",
                  files.write("nginx.conf", config + http + "}")});
}

}  // namespace boids::test
