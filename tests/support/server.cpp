#include "tests/support/server.hpp"

#include <csignal>

#include <gmock/gmock.h>

#include "common/core/text.hpp"

namespace boids::test {
namespace {

Finished run_with_package(const Words& command) {
  return run(command, {{"PYTHONPATH", program_path("../python")},
                       {"BOIDS_SERVER", program_path("boids-server")},
                       {"PYTHONDONTWRITEBYTECODE", "1"},
                       {"no_proxy", "*"}});
}

}  // namespace

Server::Server(const Words& arguments, Words launcher)
    : owner_{{"XDG_STATE_HOME", state_.path("")}}, launcher_(std::move(launcher)) {
  start(Words{"--listen", "127.0.0.1:0"} + arguments);
}

Server::~Server() {
  if (!process_) return;
  if (testing::Test::HasFailure()) {
    std::fprintf(stderr, "The log of %s:\n%s", url_.c_str(), log().c_str());
    process_->signal(SIGCONT);  // The test may have left it stopped.
  }
  stop(SIGTERM);
}

void Server::start(Words arguments) {
  const auto is_beyond_loopback = [](const std::string& word) {
    return word.starts_with("0.0.0.0:") || word == "--config";
  };
  if (std::erase(arguments, "--require-token") == 0 &&
      std::ranges::none_of(arguments, is_beyond_loopback))
    arguments.emplace_back("--require-token=false");
  process_ = std::make_unique<Process>(launcher_ + Words{program_path("boids-server")} + arguments,
                                       owner_);
  const std::string line = process_->first_line();
  EXPECT_THAT(line, testing::MatchesRegex(
                        "listening on wss?://(127\\.0\\.0\\.1|0\\.0\\.0\\.0):[1-9][0-9]*"))
      << log();
  url_ = (line.find("wss:") != std::string::npos ? "wss://127.0.0.1:" : "ws://127.0.0.1:") +
         line.substr(line.rfind(':') + 1);
}

void Server::stop(int signal_number) {
  process_->signal(signal_number);
  EXPECT_EQ(process_->wait().code, signal_number == SIGKILL ? 128 + SIGKILL : 0) << log();
  EXPECT_THAT(log(), testing::Not(testing::HasSubstr("Sanitizer")));
  process_.reset();
}

void Server::start_again(const Words& arguments) {
  start(Words{"--listen", address()} + arguments);
}

std::uint16_t Server::port() const {
  return static_cast<std::uint16_t>(std::stoi(url_.substr(url_.rfind(':') + 1)));
}

Words Server::ctl_command(const Words& arguments) const {
  return Words{program_path("boidsctl"), "--url", url_} + arguments;
}

nlohmann::json Server::json(const Words& arguments) const {
  const Finished finished = ctl(Words{"--json"} + arguments);
  EXPECT_EQ(finished.code, 0) << finished.err;
  return nlohmann::json::parse(finished.out, nullptr, false);
}

std::string Server::http(const std::string& path, const Words& headers) const {
  Words command{"curl",
                "--silent",
                "--noproxy",
                "*",
                "--write-out",
                "%{stderr}%{http_code}",
                "http://" + address() + path};
  for (const std::string& header : headers) command = command + Words{"--header", header};
  const Finished finished = run(command);
  return finished.err + " " + finished.out;
}

double Server::metric(const std::string& name) const {
  const std::string page = http("/metrics", {"Authorization: Bearer " + admin_token()});
  const std::size_t line = page.find("\n" + name + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + name.size() + 2));
}

std::string Server::admin_token() const {
  const std::string note = content_of(state_.path("boids/running/" + address()));
  return std::string(trimmed(content_of(note.substr(note.find('\n') + 1))));
}

Finished simulate(const Words& arguments) {
  return run(Words{program_path("boids-server"), "simulate"} + arguments);
}

Finished run_python(const std::string& script, const Words& arguments) {
  return run_with_package(Words{python(), source_path(script)} + arguments);
}

Finished run_python_with_gymnasium(const std::string& script, const Words& arguments) {
  return run_with_package(Words{python_with_gymnasium(), source_path(script)} + arguments);
}

Finished run_node(const std::string& script, const Words& arguments) {
  const std::string bundle = program_path("../tests/web/" + script + ".cjs");
  Finished finished = run(Words{"node", "--enable-source-maps", bundle} + arguments,
                          {{"BOIDS_BIN_DIR", program_path("")}, {"BOIDS_MISSING", missing()}});
  if (finished.code == 77) skip(finished.err);  // Its browser is missing.
  return finished;
}

void expect_failure(const Finished& finished, int code, const std::string& cause) {
  EXPECT_EQ(finished.code, code) << finished.err;
  EXPECT_THAT(finished.err, testing::HasSubstr(cause));
  EXPECT_EQ(finished.out, "");
}

}  // namespace boids::test
