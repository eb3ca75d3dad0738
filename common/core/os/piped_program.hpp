#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"

namespace boids {

/// Another program, whose standard input we write. It shares our stdout and stderr. The caller must
/// ignore SIGPIPE.
class PipedProgram {
 public:
  /// The first argument is looked for on the PATH. No shell reads any of them. The error's code is
  /// not_found if there is no such program.
  static Result<std::unique_ptr<PipedProgram>> start(std::vector<std::string> arguments);

  PipedProgram(std::string name, int process, int input);
  PipedProgram(const PipedProgram&) = delete;
  PipedProgram& operator=(const PipedProgram&) = delete;
  /// Kills it, unless it has finished.
  ~PipedProgram();

  Result<> write(std::string_view bytes);
  /// Ends its input, and waits. An error unless it succeeds.
  Result<> finish();

 private:
  std::string name_;
  int process_;
  int input_;  ///< Negative once finished.
};

}  // namespace boids
