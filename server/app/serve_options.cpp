#include "server/app/serve_options.hpp"

#include <algorithm>
#include <filesystem>

#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

namespace boids::app {
namespace {

template <std::string ServeOptions::* Field>
Result<> read_path(const std::string& text, ServeOptions& options) {
  if (text.empty()) return Error{"must not be empty"};
  options.*Field = text;
  return Done{};
}

Result<> read_listen(const std::string& text, ServeOptions& options) {
  if (parse_unsigned(text))
    return Error{"needs a host too, such as 127.0.0.1:" + text + " or 0.0.0.0:" + text};
  const auto address = net::parse_address(text);
  if (!address) return Error{"is wrong: " + address.error().message};
  options.listen = *address;
  return Done{};
}

Result<net::Url> server_url(const std::string& text) {
  auto url = net::parse_server_url(text);
  if (!url) return Error{"is wrong: " + url.error().message};
  if (!url->token.empty() || net::is_wildcard(url->address.host))
    return Error{
        "must be the server's address as others reach it, such as wss://flock.example.org or "
        "wss://example.org/flock, with no token"};
  return url;
}

Result<> read_link_url(const std::string& text, ServeOptions& options) {
  options.link_url = TRY(server_url(text));
  return Done{};
}

Result<> read_redis(const std::string& text, ServeOptions& options) {
  options.redis = TRY(store::parse_redis_url(text));
  return Done{};
}

Result<> read_advertise(const std::string& text, ServeOptions& options) {
  options.advertise = TRY(server_url(text));
  const auto parts = net::split_url(trimmed(text.substr(0, text.find('#'))));
  options.advertise_is_bare = parts->scheme.empty();
  if (options.advertise_is_bare) options.advertise->address.port = parts->port.value_or(0);
  return Done{};
}

Result<> read_origin(const std::string& text, ServeOptions& options) {
  std::string origin = lower_case(trimmed(text));
  if (origin.ends_with('/')) origin.pop_back();
  const std::size_t scheme_end = origin.find("://");
  if (origin != "null" &&
      (scheme_end == std::string::npos || !net::parse_address(origin.substr(scheme_end + 3))))
    return Error{"must be an origin such as https://example.org or http://localhost:8000, not " +
                 in_quotes(text)};
  options.allowed_origins.push_back(origin);
  return Done{};
}

template <bool ServeOptions::* Field>
Result<> read_flag(const std::string& text, ServeOptions& options) {
  if (text != "true" && text != "false")
    return Error{"must be true or false, not " + in_quotes(text)};
  options.*Field = text == "true";
  return Done{};
}

std::vector<std::string> log_levels() { return {"debug", "info", "warning", "error"}; }

Result<> read_log_level(const std::string& text, ServeOptions& options) {
  const std::vector<std::string> levels = log_levels();
  if (std::ranges::count(levels, text) == 0)
    return Error{"must be one of " + joined(levels) + ", not " + in_quotes(text)};
  options.log_level = text;
  return Done{};
}

Result<> read_limit(const std::string& text, ServeOptions& options) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return Error{"must be NAME=N, not " + in_quotes(text)};
  return options.limits.set(text.substr(0, equals), text.substr(equals + 1));
}

}  // namespace

const std::vector<ServeOption>& serve_options() {
  using Form = ServeOption::Form;
  static const std::vector<ServeOption> table{
      {{"--listen", "HOST:PORT",
        "Where to listen (default: localhost:7986, which is 127.0.0.1 and ::1); port 0 picks a "
        "free one"},
       Form::value,
       read_listen},
      {{"--data-dir", "DIR",
        "Where sessions and tokens are kept (default: ~/.local/state/boids/server; with port 0, "
        "nowhere)"},
       Form::path,
       read_path<&ServeOptions::data_dir>},
      {{"--advertise", "URL",
        "How clients reach this server, with any path, for invites and in a cluster (default: this "
        "machine's address on the local network)"},
       Form::value,
       read_advertise},
      {{"--redis", "URL",
        "Join the cluster that keeps its sessions at redis://:PASSWORD@HOST:PORT/DATABASE, or at "
        "rediss:// for TLS (default: BOIDS_REDIS, or run alone)"},
       Form::value,
       read_redis},
      {{"--redis-ca", "FILE.pem", "For rediss://, trust this authority (default: the system's)"},
       Form::path,
       read_path<&ServeOptions::redis_ca>},
      {{"--redis-cert", "FILE.pem", "For rediss://, the certificate to show if Redis asks for one"},
       Form::path,
       read_path<&ServeOptions::redis_cert>},
      {{"--redis-key", "FILE.pem", "The private key of --redis-cert"},
       Form::path,
       read_path<&ServeOptions::redis_key>},
      {{"--redis-may-lose-data", "",
        "Run on a Redis whose settings can lose acknowledged edits, or that does not show them"},
       Form::flag,
       read_flag<&ServeOptions::redis_may_lose_data>},
      {{"--link-url", "URL",
        "The address in invites, if that is a load balancer's (default: the advertised one)"},
       Form::value,
       read_link_url},
      {{"--require-token", "",
        "Every client needs a token (the default). With --require-token=false, any user of this "
        "machine is an admin; that is refused beyond loopback"},
       Form::flag,
       read_flag<&ServeOptions::require_token>},
      {{"--allow-origin", "ORIGIN",
        "Let web pages from there connect, and frame this server's page; may be repeated"},
       Form::list,
       read_origin},
      {{"--tls-cert", "FILE.pem", "Serve wss:// with this certificate chain"},
       Form::path,
       read_path<&ServeOptions::tls_cert>},
      {{"--tls-key", "FILE.pem", "The certificate's private key"},
       Form::path,
       read_path<&ServeOptions::tls_key>},
      {{"--limit", "NAME=N",
        "Change a limit, such as boids=50000 or connections=100; may be repeated"},
       Form::list,
       read_limit,
       gateway::Limits::keys("=")},
      {{"--log-level", "LEVEL",
        "debug, info, warning or error (default: info); debug adds every command"},
       Form::value,
       read_log_level,
       log_levels()},
  };
  return table;
}

Result<> read_redis_variable(ServeOptions& options) {
  const std::string text = environment("BOIDS_REDIS");
  const auto read = text.empty() ? Done{} : read_redis(text, options);
  return read ? read : Error{"BOIDS_REDIS " + read.error().message};
}

Result<> complete_redis_url(ServeOptions& options) {
  if (!options.redis) return Done{};
  store::RedisUrl& url = *options.redis;
  if (options.redis_cert.empty() != options.redis_key.empty())
    return Error{"--redis-cert and --redis-key go together"};
  if (url.tls) {
    url.tls = {options.redis_ca, options.redis_cert, options.redis_key};
  } else if (!options.redis_ca.empty() || !options.redis_cert.empty()) {
    return Error{"--redis-ca and --redis-cert are for TLS, so the URL must begin with rediss://"};
  }
  if (url.password.empty()) url.password = environment("BOIDS_REDIS_PASSWORD");
  const std::string database = environment("BOIDS_REDIS_DATABASE");
  if (url.database || database.empty()) return Done{};
  url.database = parse_unsigned(database);
  if (!url.database) return Error{"BOIDS_REDIS_DATABASE must be a number"};
  return Done{};
}

Result<std::unique_ptr<store::SharedStore>> open_cluster(const ServeOptions& options) {
  using enum store::Durability;
  require(options.redis.has_value(), "a cluster has a Redis");
  return store::open_redis(*options.redis, options.redis_may_lose_data ? any : required);
}

Result<std::string> chosen_data_directory(const ServeOptions& options) {
  if (!options.data_dir.empty()) return std::filesystem::absolute(options.data_dir).string();
  const std::string state = state_directory();
  if (state.empty()) return Error{"neither HOME nor XDG_STATE_HOME is set, so give --data-dir DIR"};
  return state + "/server";
}

}  // namespace boids::app
