#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace boids::test {

/// The real boids-server on a free loopback port, and the real boidsctl to talk to it. It must end
/// cleanly, which is also how a sanitizer's report fails a test.
class Server {
 public:
  explicit Server(const Words& arguments = {"--scenario", "classic"});
  ~Server();

  const std::string& url() const { return url_; }
  std::string address() const { return url_.substr(std::string("ws://").size()); }
  std::string log() const { return process_.err(); }

  Words ctl_command(const Words& arguments) const;
  Finished ctl(const Words& arguments) const { return run(ctl_command(arguments)); }
  /// Runs boidsctl with --json, and expects it to succeed.
  nlohmann::json json(const Words& arguments) const;

 private:
  Process process_;
  std::string url_;
};

Finished simulate(const Words& arguments);

}  // namespace boids::test
