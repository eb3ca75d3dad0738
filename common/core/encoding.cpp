#include "common/core/encoding.hpp"

#include <memory>

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace boids {

std::string as_utf8(std::string_view content) {
  // Without an odd last byte, which `echo >> file` leaves at the end of UTF-16.
  const auto even_size = static_cast<std::int32_t>(content.size() / 2 * 2);
  UErrorCode status = U_ZERO_ERROR;
  const char* const encoding =
      ucnv_detectUnicodeSignature(std::to_address(content.begin()),
                                  static_cast<std::int32_t>(content.size()), nullptr, &status);
  std::string converted;
  if (encoding != nullptr && std::string_view(encoding).starts_with("UTF-16")) {
    content = icu::UnicodeString(std::to_address(content.begin()), even_size, encoding)
                  .toUTF8String(converted);
  }
  while (content.starts_with("\uFEFF")) content.remove_prefix(3);
  return std::string(content);
}

}  // namespace boids
