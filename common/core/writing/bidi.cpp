#include "common/core/writing/bidi.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/ushape.h>

#include "common/core/require.hpp"
#include "common/core/text.hpp"

namespace boids {

std::vector<TextRun> runs_from_left_to_right(std::string_view text) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setPara(bidi.getAlias(), wide.getBuffer(), wide.length(), UBIDI_DEFAULT_LTR, nullptr,
                &status);
  const std::int32_t count = ubidi_countRuns(bidi.getAlias(), &status);
  require(U_SUCCESS(status) != 0, "ICU orders a line");
  const auto bytes_before = [&](std::int32_t index) {
    std::string bytes;
    return wide.tempSubString(0, index).toUTF8String(bytes).size();
  };

  std::vector<TextRun> runs;
  for (std::int32_t run = 0; run < count; ++run) {
    std::int32_t start = 0;
    std::int32_t length = 0;
    const bool is_reversed = ubidi_getVisualRun(bidi.getAlias(), run, &start, &length) == UBIDI_RTL;
    const std::int32_t end = start + length;
    const auto first = std::ssize(runs);
    const auto end_run_at = [&](std::int32_t index) {
      runs.insert(is_reversed ? runs.begin() + first : runs.end(),
                  {bytes_before(start), bytes_before(index) - bytes_before(start), is_reversed});
      start = index;
    };
    // Digits, marks and punctuation go with the script before them.
    UScriptCode script = USCRIPT_COMMON;
    for (std::int32_t i = start; i < end; i = wide.moveIndex32(i, 1)) {
      const UScriptCode own = uscript_getScript(wide.char32At(i), &status);
      if (own == USCRIPT_COMMON || own == USCRIPT_INHERITED) continue;
      if (script != USCRIPT_COMMON && own != script) end_run_at(i);
      script = own;
    }
    end_run_at(end);
  }
  return runs;
}

std::string from_left_to_right(const std::string& text) {
  if (text.size() == character_count(text)) return text;
  const icu::UnicodeString typed = icu::UnicodeString::fromUTF8(text);
  const std::int32_t room = typed.length();  // Neither step adds a letter.
  std::u16string joined(static_cast<std::size_t>(room), 0);
  std::u16string ordered = joined;
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t size =
      u_shapeArabic(typed.getBuffer(), room, joined.data(), room, U_SHAPE_LETTERS_SHAPE, &status);
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setPara(bidi.getAlias(), joined.data(), size, UBIDI_DEFAULT_LTR, nullptr, &status);
  size = ubidi_writeReordered(bidi.getAlias(), ordered.data(), room, UBIDI_DO_MIRRORING, &status);
  if (U_FAILURE(status) != 0) return text;
  std::string result;
  return icu::UnicodeString(ordered.data(), size).toUTF8String(result);
}

std::string first_character_named(std::string_view text) {
  const UChar32 code = icu::UnicodeString::fromUTF8(text).char32At(0);
  std::array<char, 128> name{};
  UErrorCode status = U_ZERO_ERROR;
  u_charName(code, U_EXTENDED_CHAR_NAME, name.data(), name.size() - 1, &status);
  std::string character;
  return fmt::format("'{}' (U+{:04X}, {})", icu::UnicodeString(code).toUTF8String(character), code,
                     name.data());
}

}  // namespace boids
