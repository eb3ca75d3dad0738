#include "tests/support/process.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/core/require.hpp"

namespace boids::test {
namespace {

[[noreturn]] void become(Words command, const Environment& environment, const Sandbox& files) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const char* name : {"DISPLAY", "BOIDS_URL", "BOIDS_SESSION", "BOIDS_TOKEN", "BOIDS_CA"})
    unsetenv(name);
  setenv("XDG_STATE_HOME", files.path("state").c_str(), 1);
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (std::freopen(files.path("out").c_str(), "w", stdout) != nullptr &&
      std::freopen(files.path("err").c_str(), "w", stderr) != nullptr) {
    execvp(command.front().c_str(), arguments.data());
  }
  std::perror(command.front().c_str());
  std::fflush(stderr);
  _exit(127);
}

}  // namespace

Process::Process(const Words& command, const Environment& environment) {
  std::fflush(nullptr);
  id_ = fork();
  require(id_ >= 0, "a process can be started");
  if (id_ == 0) become(command, environment, files_);
}

Process::~Process() {
  signal(SIGTERM);
  if (eventually([this] { return !running(); }, std::chrono::seconds(10))) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Process::first_line() {
  eventually([this] { return out().find('\n') != std::string::npos || !running(); });
  const std::string text = out();
  return text.substr(0, text.find('\n'));
}

bool Process::running() {
  int status = 0;
  if (!code_ && waitpid(id_, &status, WNOHANG) == id_) {
    code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !code_;
}

void Process::signal(int number) {
  if (running()) kill(id_, number);
}

Finished Process::wait() {
  eventually([this] { return !running(); }, std::chrono::seconds(300));
  return {code_.value_or(-1), out(), err()};
}

}  // namespace boids::test
