#include "tests/support/redis.hpp"

#include <csignal>

#include "common/core/require.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::test {

RedisServer::RedisServer(Words settings)
    : settings_(std::move(settings)), port_(std::to_string(free_port())) {
  start();
}

std::string RedisServer::ask(const Words& command) const {
  return run(Words{"redis-cli", "-h", "127.0.0.1", "-p", port_} + command).out;
}

void RedisServer::kill() {
  process_->signal(SIGKILL);
  process_->wait();
}

void RedisServer::start() {
  process_ = std::make_unique<Process>(Words{"redis-server", "--bind", "127.0.0.1", "--port", port_,
                                             "--save", "", "--dir", files_.path("")} +
                                       settings_);
  const auto is_ready = [this] {
    return process_->out().find("Ready to accept") != std::string::npos;
  };
  require(eventually([&] { return is_ready() || !process_->running(); }) && is_ready(),
          "redis-server starts");
}

}  // namespace boids::test
