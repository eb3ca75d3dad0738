#pragma once

#include <memory>
#include <string>

#include "tests/support/process.hpp"

namespace boids::test {

/// A real redis-server on loopback, with a folder of its own.
class RedisServer {
 public:
  explicit RedisServer(Words settings = {"--appendonly", "yes", "--appendfsync", "always"});

  std::string address() const { return "127.0.0.1:" + port_; }
  std::uint16_t port() const { return static_cast<std::uint16_t>(std::stoi(port_)); }
  std::string url() const { return "redis://" + address(); }
  Process& process() const { return *process_; }
  /// What redis-cli prints.
  std::string ask(const Words& command) const;
  /// Spares a test the seconds that the lease of a dead or stopped server has left.
  void hasten_expiry_of(const std::string& server_url) const;

  void kill();
  /// With the data that it had stored.
  void start();

 private:
  Sandbox files_;
  Words settings_;
  std::string port_;
  std::unique_ptr<Process> process_;
};

}  // namespace boids::test
