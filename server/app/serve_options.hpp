#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"
#include "common/net/address.hpp"
#include "server/gateway/limits.hpp"

namespace boids::app {

/// How to host, from flags or from the config file.
struct ServeOptions {
  net::Address listen;
  std::string data_dir;
  std::optional<net::Url> advertise;
  bool advertise_is_bare = false;  ///< It names no scheme, and a port of 0 was left out.
  bool require_token = false;
  std::vector<std::string> allowed_origins;
  std::string tls_cert;
  std::string tls_key;
  std::string log_level = "info";
  gateway::Limits limits;
};

/// A flag, which is also the config file's key with underscores for dashes.
struct ServeOption {
  enum class Form : std::uint8_t { value, path, list, flag };

  cli::Label label;
  Form form;
  Result<> (*read)(const std::string& text, ServeOptions& options);
};

const std::vector<ServeOption>& serve_options();

}  // namespace boids::app
