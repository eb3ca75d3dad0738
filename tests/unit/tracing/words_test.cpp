#include <algorithm>

#include <gmock/gmock.h>

#include "common/tracing/tracing.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::SizeIs;

Outline written(const std::string& text) { return tracing::trace_text(text).take().outline; }

std::string times(int count, const std::string& text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

/// Of each path, from left to right.
std::vector<float> heights_in(const std::string& text) {
  Outline outline = written(text);
  std::ranges::sort(outline, {}, [](const Path& path) { return bounds_of({path}).min.x; });
  std::vector<float> heights;
  for (const Path& path : outline) heights.push_back(bounds_of({path}).size().y);
  return heights;
}

TEST(TracedText, LettersHaveSquareCornersHolesAndDotsAndFillTheFrame) {
  EXPECT_THAT(written("HE"), testing::ElementsAre(SizeIs(12), SizeIs(12)));
  EXPECT_THAT(written("Bi"), SizeIs(5));
  const Tracing ring = tracing::trace_text("  O ").take();
  EXPECT_EQ(ring.frame, bounds_of(ring.outline));
  EXPECT_FALSE(encloses(ring.outline, ring.frame.middle()));
  EXPECT_TRUE(encloses(ring.outline, {ring.frame.min.x + 20, ring.frame.middle().y}));
  const Tracing ell = tracing::trace_text("L").take();
  EXPECT_TRUE(encloses(ell.outline, ell.frame.max - Vec2{5, 5})) << "y points down";
}

TEST(TracedText, AccentsSitOnTheirLettersAndOverlapsUnite) {
  EXPECT_EQ(written("e\u0301"), written("\u00e9"));
  EXPECT_THAT(written("I\u0336"), SizeIs(1)) << "a stroke through a letter leaves no hole";
}

TEST(TracedText, ArabicJoinsAndHebrewRunsFromRightToLeft) {
  EXPECT_THAT(written("\u0633\u0633\u0633"), SizeIs(1));
  EXPECT_THAT(written("\u05d9\u0633\u0633\u0633"), SizeIs(2)) << "after another script too";
  // Yod is a short letter, and lamed a tall one. The hyphen is lower than both.
  const std::vector<float> heights = heights_in("I- \u05d9\u05dc");
  ASSERT_THAT(heights, SizeIs(4));
  EXPECT_LT(heights[1], heights[3]);
  EXPECT_GT(heights[2], 1.5 * heights[3]);
}

TEST(TracedText, TheLongestTextsKeepEveryLetter) {
  for (const char* letter : {"&", "@", "g", "i", "W"}) {
    const Outline outline = written(times(100, letter));
    EXPECT_THAT(outline, SizeIs(100 * written(letter).size())) << letter;
    EXPECT_LE(corners_of(outline), tracing::max_traced_corners);
  }
}

TEST(TracedText, WhatCannotBeWrittenIsRefusedWithItsCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "blank"},
           {" \u00a0\u200b", "blank"},
           {"two\nlines", "one line"},
           {"a\u202eb", "control characters"},
           {"\xff", "UTF-8"},
           {times(101, "é"), "at most 100 characters, and this has 101"},
           {"ab\u0e01", "the font has no '\u0e01' (U+0E01, THAI CHARACTER KO KAI)"},
           {"a\u0e31", "U+0E31"},
           {"\U0001f426", "U+1F426, BIRD"}}) {
    const auto result = tracing::trace_text(text);
    EXPECT_THAT(error_of(result), testing::HasSubstr(cause));
    EXPECT_TRUE(result || result.error().field == "text");
  }
}

}  // namespace
}  // namespace boids::test
