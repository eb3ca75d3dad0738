#include "common/core/encoding.hpp"

#include <cstdint>

namespace boids {
namespace {

void append_utf8(std::uint32_t code, std::string& text) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned tail = 1;
  if (code >= 0x800) tail = code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, std::size_t high_byte) {
  std::string text;
  std::uint32_t lead = 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const std::uint32_t unit = static_cast<unsigned char>(bytes[i + high_byte]) * 256U +
                               static_cast<unsigned char>(bytes[i + 1 - high_byte]);
    if (unit < 0xd800 || unit > 0xdfff) {
      append_utf8(unit, text);
    } else if (unit < 0xdc00) {
      lead = unit - 0xd800;
    } else {
      append_utf8(0x10000 + (lead << 10U) + (unit - 0xdc00), text);
    }
  }
  return text;
}

}  // namespace

std::string as_utf8(std::string_view content) {
  if (content.starts_with("\xff\xfe")) return from_utf16(content.substr(2), 1);
  if (content.starts_with("\xfe\xff")) return from_utf16(content.substr(2), 0);
  while (content.starts_with("\xef\xbb\xbf")) content.remove_prefix(3);
  return std::string(content);
}

}  // namespace boids
