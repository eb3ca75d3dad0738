#include "tests/support/needs.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

namespace boids::test {
namespace {

std::string variable(const char* name, const char* otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

void skip(const std::string& reason) {
  [&] { GTEST_SKIP() << reason; }();
  // GoogleTest takes this exception to mean that the result has been reported.
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

void needs(const std::string& name) {
  if ((" " + missing() + " ").find(" " + name + " ") != std::string::npos)
    skip("this needs " + name);
}

std::string missing() { return variable("BOIDS_MISSING", ""); }

std::string python() { return variable("BOIDS_PYTHON", "/usr/bin/python3"); }

std::string python_with_gymnasium() {
  needs("gymnasium");
  return variable("BOIDS_GYMNASIUM_PYTHON", python().c_str());
}

}  // namespace boids::test
