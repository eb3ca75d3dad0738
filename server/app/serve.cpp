#include <csignal>

#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "server/app/modes.hpp"
#include "server/gateway/gateway.hpp"

namespace boids::app {

Result<> serve(const Options& options) {
  auto scenario = chosen_scenario(options);
  if (!scenario) return scenario.error();

  spdlog::set_default_logger(spdlog::stderr_logger_mt("boids"));
  spdlog::set_pattern("%Y-%m-%d %T %l: %v");
  spdlog::cfg::load_env_levels();
  std::signal(SIGPIPE, SIG_IGN);  // A closed log pipe must not end everyone's session.

  // The loop comes first, so that it outlives the session threads that write to its sockets.
  net::Loop loop;
  const sim::Workers workers(options.thread_count());
  session::Runner session("main", *scenario, workers);
  gateway::Gateway gateway(loop, session);
  const auto address = gateway.listen(options.listen);
  if (!address) return address.error();
  loop.on_stop_signal([&] {
    spdlog::info("shutting down");
    gateway.shut_down([&loop] { loop.stop(); });
  });

  cli::print_line("listening on ws://" + address->text());
  spdlog::info("{}: running {} with seed {} on {} threads", session.name(), scenario->name,
               scenario->seed, workers.threads());
  loop.run();
  return Done{};
}

}  // namespace boids::app
