#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"

// What packaging/completion.bash offers when Tab is pressed.

namespace boids::cli {

/// What may follow `words` and begins with `start`. Nothing, where that is free text or a file.
std::vector<std::string> completions(const CLI::App& root, const TopicWords& words_of,
                                     std::span<const char* const> words, const std::string& start);

}  // namespace boids::cli
