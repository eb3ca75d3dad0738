#pragma once

#include <string>
#include <vector>

// Reads the manual's Markdown.

namespace boids::test {

struct Page {
  struct Block {
    std::string language;
    std::string text;
  };

  explicit Page(const std::string& path);

  std::vector<Block> blocks;         ///< Of code, between fences.
  std::vector<std::string> links;    ///< To files and headings, and not to the web.
  std::vector<std::string> anchors;  ///< Of its headings, as GitHub makes them.
};

/// README.md in that folder, and every page under its docs.
std::vector<std::string> manual_pages(const std::string& folder);
/// "PAGE: LINK" for each link of those pages that leads to no file, or to no heading there.
std::vector<std::string> broken_links(const std::string& folder);

}  // namespace boids::test
