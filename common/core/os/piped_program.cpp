#include "common/core/os/piped_program.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/core/os/files.hpp"

namespace boids {

Result<std::unique_ptr<PipedProgram>> PipedProgram::start(std::vector<std::string> arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return file_error("run", arguments[0], errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  pid_t process = 0;
  const int failure =
      posix_spawnp(&process, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (failure == 0) return std::make_unique<PipedProgram>(arguments[0], process, ends[1]);
  close(ends[1]);
  Error error = file_error("run", arguments[0], failure);
  if (failure == ENOENT) error.code = Error::Code::not_found;
  return error;
}

PipedProgram::PipedProgram(std::string name, int process, int input)
    : name_(std::move(name)), process_(process), input_(input) {}

PipedProgram::~PipedProgram() {
  if (input_ < 0) return;
  kill(process_, SIGKILL);
  std::ignore = finish();
}

Result<> PipedProgram::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(input_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      const Result<> ended = finish();
      return ended ? Error{name_ + " stopped reading early"} : ended.error();
    }
  }
  return Done{};
}

Result<> PipedProgram::finish() {
  close(std::exchange(input_, -1));
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status))
    return Error{name_ + " was ended by signal " + std::to_string(WTERMSIG(status))};
  if (WEXITSTATUS(status) == 0) return Done{};
  return Error{name_ + " failed with exit code " + std::to_string(WEXITSTATUS(status))};
}

}  // namespace boids
