#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "common/cli/command_line.hpp"
#include "common/core/embedded.hpp"
#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"
#include "common/core/out_of_memory.hpp"
#include "common/core/text.hpp"
#include "common/net/address.hpp"
#include "common/net/owner_note.hpp"
#include "server/app/modes.hpp"
#include "server/auth/secret.hpp"
#include "server/gateway/gateway.hpp"
#include "server/store/store.hpp"

namespace boids::app {
namespace {

/// Lines wait in a queue of their own, so that a terminal which is not being read stops no tick.
class Log {
 public:
  Log() {
    constexpr std::size_t max_waiting_lines = 2048;
    spdlog::init_thread_pool(max_waiting_lines, 1);
    logger_ = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("boids");
    spdlog::set_default_logger(logger_);
    spdlog::set_pattern("%Y-%m-%d %T %l: %v");
  }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { spdlog::shutdown(); }

 private:
  /// Kept until the thread that writes with it has ended.
  std::shared_ptr<spdlog::logger> logger_;
};

/// Files that are removed when the server stops.
struct TemporaryFiles {
  std::vector<std::string> paths;

  ~TemporaryFiles() {
    for (const std::string& path : paths) std::remove(path.c_str());
  }
};

/// Empty if nothing is to be stored.
Result<std::string> data_directory(const ServeOptions& options) {
  return options.listen.port == 0 && options.data_dir.empty() ? std::string()
                                                              : chosen_data_directory(options);
}

std::string admin_token_file(const std::string& data) {
  return data + "/" + std::string(auth::OwnerToken::file_name);
}

Result<directory::Launch> launch_of(const Options& options) {
  auto scenario = TRY(chosen_scenario(options));
  directory::Launch launch{std::move(scenario), "", options.fresh,
                           options.serve.limits.total_boids};
  if (options.scenario.empty() && options.settings.empty() && !options.seed) return launch;
  // The flags are compared as they were typed, so that a new release with other defaults still
  // resumes the world. A scenario file is compared by its content, so that an edited one is
  // applied.
  std::string flags = options.scenario_file.value_or(options.scenario) + "\n" +
                      (options.seed ? std::to_string(*options.seed) : "");
  for (const cli::Pair& pair : options.settings) flags += "\n" + pair.key + "=" + pair.value;
  for (const auto& [name, picture] : options.pictures) flags += picture;
  launch.flags = auth::digest(flags);
  return launch;
}

net::Url advertised_url(const ServeOptions& options, const net::Url& listening) {
  net::Url url = options.advertise.value_or(listening);
  if (options.advertise_is_bare) url.secure = listening.secure;
  if (url.address.port == 0) url.address.port = listening.address.port;
  if (net::is_wildcard(url.address.host))
    url.address.host = net::lan_address().value_or("127.0.0.1");
  return url;
}

/// Makes the owner's token if there is none, and tells the owner's clients where it is.
Result<std::string> prepare_admin_token(const std::string& data,
                                        const std::vector<net::Address>& addresses,
                                        TemporaryFiles& temporary) {
  const std::string note = net::owner_note_path(addresses.front());
  if (data.empty() && note.empty()) return chosen_data_directory(ServeOptions());
  if (!data.empty()) TRY(make_private_directory(data));
  const std::string file = data.empty() ? note + ".token" : admin_token_file(data);
  for (const net::Address& address : addresses) {
    if (const auto left = net::leave_owner_note(address, file); !left) {
      spdlog::warn("your own clients will need --token: {}", left.error().message);
      break;
    }
    temporary.paths.push_back(net::owner_note_path(address));
  }
  if (data.empty()) temporary.paths.push_back(file);
  if (data.empty() || !auth::OwnerToken(file).exists()) TRY(auth::OwnerToken::replace(file));
  spdlog::info(
      "clients need a token. Yours on this machine find the admin's in {}; for others, run "
      "'boidsctl invite'",
      printable(file));
  return file;
}

bool is_local(const net::Url& url) {
  return net::is_loopback(url.address.host) || lower_case(url.address.host) == "localhost";
}

Result<gateway::Gateway::Settings> gateway_settings(const ServeOptions& options,
                                                    const net::Url& listening) {
  gateway::Gateway::Settings settings;
  settings.limits = options.limits;
  settings.advertised = advertised_url(options, listening);
  settings.linked = options.link_url.value_or(settings.advertised);
  const bool is_private =
      is_local(listening) && is_local(settings.advertised) && is_local(settings.linked);
  if (options.is_open_by_flag && !is_private) {
    return Error{
        "--require-token=false would make an admin of anyone who reaches the server, so it is "
        "refused unless --listen, --advertise and --link-url are all on loopback"};
  }
  settings.origin_policy = {
      .trusts_locals = is_private && !options.require_token,
      .own_hosts = {lower_case(options.listen.host)},
      .allowed_origins = {options.allowed_origins.begin(), options.allowed_origins.end()}};
  settings.paths = gateway::ServerPaths({settings.advertised, settings.linked});
  settings.web_page = gateway::WebPage(embedded::web, embedded::gallery, settings.paths,
                                       options.allowed_origins, is_private);
  // A proxy may pass on another Host than the one that the page came from.
  if (options.advertise || options.link_url)
    settings.origin_policy.allowed_origins.insert(settings.linked.origin());
  if (const std::size_t files = raise_file_limit(); settings.limits.fit_into(files))
    spdlog::warn("the system allows {} open files, so the limit is {} connections", files,
                 settings.limits.connections);
  if (listening.secure) settings.tls = TRY(net::server_tls(options.tls_cert, options.tls_key));
  return settings;
}

/// Opens the store as well, and leaves it in `store`.
Result<std::unique_ptr<directory::Directory>> open_directory(const Options& options,
                                                             const std::string& data,
                                                             const net::Url& advertised,
                                                             net::Loop& loop,
                                                             std::unique_ptr<store::Store>& store) {
  const gateway::Limits& limits = options.serve.limits;
  directory::Directory::Settings settings{
      .sessions = {.runner = {options.thread_count(), {limits.boids, limits.things}},
                   .sleep_after = std::chrono::seconds(limits.sleep_seconds),
                   .budget = std::make_shared<session::BoidBudget>(limits.total_boids)},
      .max_sessions = limits.sessions,
      .advertised = advertised};
  // For tests, which cannot wait out a real lease.
  if (const auto lease = parse_unsigned(environment("BOIDS_TEST_LEASE_MS")))
    settings.lease_length = std::chrono::milliseconds(*lease);
  if (!options.serve.redis) {
    store = TRY(store::open_sqlite(data));
    spdlog::info(data.empty() ? "storing nothing, since the port is 0 and there is no --data-dir"
                              : "storing sessions in " + printable(data));
    return directory::local_directory(loop, *store, settings);
  }
  if (options.fresh)
    return Error{
        "--fresh would reset the cluster's main session at each start; use 'boidsctl reset "
        "SCENARIO'"};
  auto opened = TRY(open_cluster(options.serve));
  store::SharedStore& shared = *opened;
  store = std::move(opened);
  spdlog::info("joining the cluster at Redis {}, database {}, as {}",
               options.serve.redis->address.text(), options.serve.redis->database.value_or(0),
               advertised.server_text());
  return directory::cluster_directory(loop, shared, shared, settings);
}

/// A thread may be stuck in a write, so nothing is waited for.
[[noreturn]] void exit_unstored(const Error& error) {
  std::fprintf(stderr, "boids-server: %s\n", error.message.c_str());
  std::_Exit(cli::exit_failed);
}

}  // namespace

Result<> serve(const Options& options) {
  const auto launch = TRY(launch_of(options));
  const auto data = TRY(data_directory(options.serve));
  prepare_to_run_long();
  // Protobuf makes its tables at their first use, behind a guard that ThreadSanitizer cannot see.
  std::ignore = v1::Request::descriptor();
  const Log log;

  // Sessions write to the store and to the loop's sockets, so both must outlive them.
  std::unique_ptr<store::Store> store;
  net::Loop loop;
  auto listener = TRY(net::Listener::open(loop, options.serve.listen));
  const net::Url listening{.address = listener->addresses().front(),
                           .secure = !options.serve.tls_cert.empty()};
  auto settings = TRY(gateway_settings(options.serve, listening));
  const auto directory = TRY(open_directory(options, data, settings.advertised, loop, store));
  TemporaryFiles temporary;
  if (!settings.origin_policy.trusts_locals) {
    settings.owner_token_file = TRY(prepare_admin_token(data, listener->addresses(), temporary));
  } else if (!data.empty()) {
    settings.owner_token_file = admin_token_file(data);
  }
  gateway::Gateway gateway(loop, *directory, *store, settings);
  TRY(gateway.start(launch, std::move(listener)));
  loop.on_stop_signal([&] {
    spdlog::info("shutting down");
    gateway.shut_down([&loop](const Result<>& stored) {
      if (!stored) exit_unstored(stored.error());
      loop.stop();
    });
  });

  spdlog::set_level(spdlog::level::from_str(options.serve.log_level));
  cli::print_line("listening on " + listening.server_text());
  const auto run = [&loop]() -> Result<> {
    loop.run();
    return Done{};
  };
  // A callback that gets no memory is lost, and the others go on.
  while (!unless_out_of_memory(run)) spdlog::error("{}", out_of_memory().message);
  return Done{};
}

Result<> replace_admin_token(const Options& options) {
  const auto data = TRY(chosen_data_directory(options.serve));
  if (!store::has_database(data) && !std::filesystem::exists(admin_token_file(data)))
    return Error{"there is no data directory " + printable(data) +
                 "; give the server's --data-dir or --config"};
  const std::string file = admin_token_file(data);
  TRY(auth::OwnerToken::replace(file));
  cli::print_line("The new admin token is in " + printable(file) + ".");
  if (store::is_in_use(data)) {
    cli::print_line("The server on that directory no longer takes the old one.");
  } else if (options.serve.redis || !store::has_database(data)) {
    cli::print_line(
        "The cluster takes the old one until the server on that directory runs, or its owner- key "
        "is revoked.");
  } else {
    cli::print_line(
        "No server is running on that directory. If yours uses another, give its --data-dir or "
        "--config.");
  }
  cli::print_line(
      "Tokens that were made with the old one still work; 'boidsctl token list' shows them.");
  return Done{};
}

}  // namespace boids::app
