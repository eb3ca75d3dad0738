#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Hints at what the author of a faulty TOML file meant. Each is empty, or is text to add to an
// error's message.

namespace boids::scenario {

/// For a line, counted from 1, that the parser refused.
std::string syntax_hint(std::string_view text, std::size_t line);

/// For an unknown key, which may be a bare one that strayed below a table's heading.
std::string table_hint(std::string_view key);

}  // namespace boids::scenario
