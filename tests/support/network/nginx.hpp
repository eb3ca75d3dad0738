#pragma once

#include <string>

#include "tests/support/process.hpp"

namespace boids::test {

/// The manual's `location` block, for this path and with this address in `proxy_pass`.
inline std::string location_from_manual(const std::string& path, const std::string& address) {
  const std::string manual = content_of(source_path("docs/hosting.md"));
  const std::size_t begin = manual.find('{', manual.find("location / {"));
  std::string block = manual.substr(begin, manual.find('}', begin) + 1 - begin);
  return "location " + path + " " + block.replace(block.find("127.0.0.1:7986"), 14, address);
}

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
