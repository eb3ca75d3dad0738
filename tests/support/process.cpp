#include "tests/support/process.hpp"

#include <csignal>
#include <tuple>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/core/require.hpp"

namespace boids::test {
namespace {

Words environment_for(Environment wanted, const Sandbox& files) {
  wanted.insert({{"XDG_STATE_HOME", files.path("state")}, {"ALSOFT_DRIVERS", "null"}});
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string entry = *each;
    const std::size_t equals = entry.find('=');
    if (!entry.starts_with("BOIDS_") && !entry.starts_with("DISPLAY="))
      wanted.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  Words entries;
  for (const auto& [name, value] : wanted) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool redirect(int stream, const std::string& path) {
  return dup2(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), stream) == stream;
}

}  // namespace

Process::Process(const Words& command, const Environment& environment) {
  needs(command.front());
  // The child must allocate nothing: another thread may hold the allocator's lock at the fork.
  Words words = command;
  Words entries = environment_for(environment, files_);
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> variables = pointers_to(entries);
  const std::string out_path = files_.path("out");
  const std::string err_path = files_.path("err");
  const std::string failure = "cannot run " + command.front() + "\n";
  id_ = fork();
  require(id_ >= 0, "a process can be started");
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (redirect(STDOUT_FILENO, out_path) && redirect(STDERR_FILENO, err_path))
    execvpe(arguments.front(), arguments.data(), variables.data());
  std::ignore = write(STDERR_FILENO, failure.data(), failure.size());
  _exit(127);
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
