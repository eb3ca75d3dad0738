#include "tests/support/server.hpp"

#include <csignal>

#include <gmock/gmock.h>

namespace boids::test {

Server::Server(const Words& arguments)
    : process_(Words{program_path("boids-server"), "--listen", "127.0.0.1:0"} + arguments) {
  const std::string line = process_.first_line();
  EXPECT_THAT(line, testing::MatchesRegex("listening on ws://127\\.0\\.0\\.1:[1-9][0-9]*"))
      << log();
  url_ = line.substr(line.rfind(' ') + 1);
}

Server::~Server() {
  process_.signal(SIGTERM);
  EXPECT_EQ(process_.wait().code, 0) << log();
}

Words Server::ctl_command(const Words& arguments) const {
  return Words{program_path("boidsctl"), "--url", url_} + arguments;
}

nlohmann::json Server::json(const Words& arguments) const {
  const Finished finished = ctl(Words{"--json"} + arguments);
  EXPECT_EQ(finished.code, 0) << finished.err;
  return nlohmann::json::parse(finished.out, nullptr, false);
}

Finished simulate(const Words& arguments) {
  return run(Words{program_path("boids-server"), "simulate"} + arguments);
}

}  // namespace boids::test
