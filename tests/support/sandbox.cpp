#include "tests/support/sandbox.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"

namespace boids::test {

std::string source_path(const std::string& relative) { return BOIDS_SOURCE_DIR "/" + relative; }

std::string program_path(const std::string& name) {
  const std::string other = environment("BOIDS_BIN");
  return (other.empty() ? BOIDS_BIN_DIR : other) + "/" + name;
}

std::string content_of(const std::string& path) {
  const auto content = read_file(path, std::size_t{1} << 30U);
  return content ? *content : "";
}

bool eventually(const std::function<bool()>& condition, std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

Sandbox::Sandbox() : folder_(std::filesystem::temp_directory_path() / "boids-test-XXXXXX") {
  require(mkdtemp(folder_.data()) != nullptr, "a temporary folder can be made");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Sandbox::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

}  // namespace boids::test
