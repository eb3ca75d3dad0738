#pragma once

#include <string>

// What the tests need of the system. scripts/test lists in BOIDS_MISSING the programs and libraries
// that it could not install. In CI it lists none, so there a test that lacks one fails.

namespace boids::test {

/// Ends the running test as skipped, from any depth of calls.
[[noreturn]] void skip(const std::string& reason);
/// Skips the running test if BOIDS_MISSING has this name. `Process` does so for its program.
void needs(const std::string& name);
/// The value of BOIDS_MISSING.
std::string missing();

/// The Python that has the tests' packages, which need not be the first on the path.
std::string python();
/// One that has Gymnasium, and may lack pandas and matplotlib. It may skip the running test.
std::string python_with_gymnasium();

}  // namespace boids::test
