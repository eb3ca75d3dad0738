#pragma once

#include <memory>
#include <string>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace boids::test {

/// The real boids-server on a free port, and the real boidsctl to talk to it over loopback. It must
/// end cleanly, which is also how a sanitizer's report fails a test.
class Server {
 public:
  /// So that a test's clients need no token, it gets --require-token=false. With "--require-token"
  /// among the arguments it gets neither flag, and so is as users run it. `launcher` goes in front
  /// of the command, as prlimit does.
  explicit Server(const Words& arguments = {"--scenario", "classic"}, Words launcher = {});
  ~Server();

  const std::string& url() const { return url_; }
  std::string address() const { return url_.substr(url_.find("://") + 3); }
  std::uint16_t port() const;
  std::string log() const { return process_->err(); }
  Process& process() const { return *process_; }
  bool is_running() const { return process_ != nullptr; }
  bool logs(const std::string& text) const {
    return eventually([&] { return log().find(text) != std::string::npos; });
  }

  /// With SIGTERM or SIGKILL; or with 0, if it has been sent SIGTERM already.
  void stop(int signal_number);
  /// On the same port.
  void start_again(const Words& arguments);

  /// Empty if it needs no token.
  std::string admin_token() const;
  /// What makes a program one of the owner's.
  const Environment& owner() const { return owner_; }
  Words ctl_command(const Words& arguments) const;
  /// As the server's owner, who shares its state directory.
  Finished ctl(const Words& arguments) const { return run(ctl_command(arguments), owner_); }
  /// Runs boidsctl with --json, and expects it to succeed.
  nlohmann::json json(const Words& arguments) const;

  /// By curl. The status code, a space, and the body.
  std::string http(const std::string& path, const Words& headers = {}) const;
  /// Of a line of /metrics, or -1.
  double metric(const std::string& name) const;

 private:
  void start(Words arguments);

  Sandbox state_;
  Environment owner_;
  Words launcher_;
  std::unique_ptr<Process> process_;
  std::string url_;
};

Finished simulate(const Words& arguments);

/// A script in the repository, with the package boids on its path.
Finished run_python(const std::string& script, const Words& arguments);
/// The same, in python_with_gymnasium().
Finished run_python_with_gymnasium(const std::string& script, const Words& arguments);
/// A script in tests/web, as the build has bundled it. The name has no extension.
Finished run_node(const std::string& script, const Words& arguments);

void expect_failure(const Finished& finished, int code, const std::string& cause);

}  // namespace boids::test
