#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"

// What is made from the declarations of a command line, besides --help.

namespace boids::cli {

/// For packaging/completion.bash: what may follow `words` and begins with `start`. Nothing, where
/// that is free text or a file.
std::vector<std::string> completions(const CLI::App& root, const TopicWords& words_of,
                                     std::span<const char* const> words, const std::string& start);

/// A page for `man`, with all that --help says of the program and of each of its verbs.
std::string manual_page(const CLI::App& program);

}  // namespace boids::cli
