#pragma once

#include <string>

#include "common/cli/command_line.hpp"

namespace boids::cli {

/// A page for `man`, with all that --help says of the program and of each of its verbs.
std::string manual_page(const CLI::App& program);

}  // namespace boids::cli
