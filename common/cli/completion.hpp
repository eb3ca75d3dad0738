#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/cli/command_line.hpp"

// What packaging/completion.bash offers when Tab is pressed.

namespace boids::cli {

/// Notes what an option's value may be. A word of the form KEY=VALUE is offered first as KEY=.
void suggest(const CLI::Option& option, std::vector<std::string> words);
/// Notes that boids-server knows the words. The program then answers with the topic's name, such as
/// @scenarios, and the script passes that on to boids-server as its only argument.
void suggest(const CLI::Option& option, Topic topic);

/// What may follow `words` and begins with `start`. Nothing, where that is free text or a file.
std::vector<std::string> completions(const CLI::App& root, const TopicWords& words_of,
                                     std::span<const char* const> words, const std::string& start);

}  // namespace boids::cli
