#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tests/support/needs.hpp"
#include "tests/support/sandbox.hpp"

namespace boids::test {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

struct Finished {
  int code = -1;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// A child process with its output captured. It does not outlive this object, or the test.
/// It inherits neither DISPLAY nor any BOIDS_ variable, makes no sound, and has a state directory
/// of its own.
class Process {
 public:
  explicit Process(const Words& command, const Environment& environment = {});
  ~Process();

  std::string out() const { return content_of(files_.path("out")); }
  std::string err() const { return content_of(files_.path("err")); }
  /// Waits for it. Empty if the process ends first.
  std::string first_line();

  pid_t id() const { return id_; }
  bool running();
  void signal(int number);
  Finished wait();

 private:
  Sandbox files_;
  pid_t id_;
  std::optional<int> code_;
};

inline Finished run(const Words& command, const Environment& environment = {}) {
  return Process(command, environment).wait();
}

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace boids::test
