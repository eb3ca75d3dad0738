#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace boids::test {

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// One input stands for several messages, with "|||" between them.
inline std::vector<std::string> pieces_of(std::string_view text) {
  std::vector<std::string> pieces;
  for (std::size_t end = 0; (end = text.find("|||")) != text.npos; text.remove_prefix(end + 3))
    pieces.emplace_back(text.substr(0, end));
  pieces.emplace_back(text);
  return pieces;
}

}  // namespace boids::test
