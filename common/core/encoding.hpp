#pragma once

#include <string>
#include <string_view>

namespace boids {

/// A text file's content without its byte-order mark. UTF-16, which Windows programs save as
/// "Unicode text", is converted; anything else is taken to be UTF-8 already.
std::string as_utf8(std::string_view content);

}  // namespace boids
