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

void RedisServer::hasten_expiry_of(const std::string& server_url) const {
  const char* const script = R"lua(
    for _, id in ipairs(redis.call('HKEYS', 'boids:urls')) do
      if redis.call('HGET', 'boids:urls', id) == ARGV[1] then
        redis.call('PEXPIRE', 'boids:lease:' .. id, 300)
      end
    end)lua";
  ask({"EVAL", script, "0", server_url});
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
