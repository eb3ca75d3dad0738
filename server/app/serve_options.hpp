#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"
#include "common/net/address.hpp"
#include "server/gateway/limits.hpp"
#include "server/store/redis_url.hpp"
#include "server/store/store.hpp"

namespace boids::app {

/// How to host, from flags or from the config file.
struct ServeOptions {
  net::Address listen{"localhost"};
  std::string data_dir;
  std::optional<net::Url> advertise;
  bool advertise_is_bare =
      false;  ///< It has no scheme, so that and a port of 0 are the listener's.
  std::optional<net::Url> link_url;
  std::optional<store::RedisUrl> redis;
  std::string redis_ca;
  std::string redis_cert;
  std::string redis_key;
  bool redis_may_lose_data = false;
  bool require_token = true;
  /// Beyond loopback, --require-token=false is refused. In a config file it only has no effect
  /// there.
  bool is_open_by_flag = false;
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
  std::vector<std::string> suggestions{};  ///< For the shell's completion.
};

const std::vector<ServeOption>& serve_options();

/// Applies BOIDS_REDIS, which beats a file but not a flag.
Result<> read_redis_variable(ServeOptions& options);
/// Fills in the files for TLS, and the password and the database from the environment, where the
/// URL has none.
Result<> complete_redis_url(ServeOptions& options);

/// The store at --redis.
Result<std::unique_ptr<store::SharedStore>> open_cluster(const ServeOptions& options);

/// --data-dir, or the usual one.
Result<std::string> chosen_data_directory(const ServeOptions& options);

}  // namespace boids::app
