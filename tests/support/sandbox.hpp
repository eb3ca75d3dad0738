#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace boids::test {

/// A path inside the repository.
std::string source_path(const std::string& relative);
/// In this build, or in the folder that BOIDS_BIN names.
std::string program_path(const std::string& name);
/// Empty if there is no such file.
std::string content_of(const std::string& path);

/// Polls until the condition holds. The limit is far above any normal wait; it only ends a failure.
bool eventually(const std::function<bool()>& condition,
                std::chrono::seconds limit = std::chrono::seconds(60));

/// A folder of one's own, removed afterwards.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Returns the path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::string folder_;
};

}  // namespace boids::test
