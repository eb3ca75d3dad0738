#include "tests/support/manual.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <sstream>

#include "common/core/text.hpp"
#include "tests/support/sandbox.hpp"

namespace boids::test {
namespace {

std::string anchor_of(const std::string& heading) {
  std::string anchor = lower_case(heading.substr(heading.find(' ') + 1));
  std::ranges::replace(anchor, ' ', '-');
  std::erase_if(anchor, [](unsigned char each) {
    return std::isalnum(each) == 0 && each != '-' && each != '_';
  });
  return anchor;
}

}  // namespace

Page::Page(const std::string& path) {
  std::istringstream lines(content_of(path));
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (trimmed(line).starts_with("```")) {
      in_block = !in_block;
      if (in_block) blocks.push_back({std::string(trimmed(line).substr(3)), ""});
    } else if (in_block) {
      blocks.back().text += line + "\n";
    } else {
      if (line.starts_with('#')) anchors.push_back(anchor_of(line));
      for (std::size_t at = 0; (at = line.find("](", at)) != std::string::npos; at += 2) {
        const std::string link = line.substr(at + 2, line.find(')', at) - at - 2);
        if (!link.starts_with("http")) links.push_back(link);
      }
    }
  }
}

std::vector<std::string> manual_pages(const std::string& folder) {
  std::vector<std::string> pages{folder + "/README.md"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder + "/docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  return pages;
}

std::vector<std::string> broken_links(const std::string& folder) {
  std::map<std::filesystem::path, Page> pages;
  for (const std::string& path : manual_pages(folder))
    pages.emplace(std::filesystem::path(path).lexically_normal(), path);
  std::vector<std::string> broken;
  for (const auto& [path, page] : pages) {
    for (const std::string& link : page.links) {
      const std::size_t hash = link.find('#');
      const auto target =
          hash == 0 ? path : (path.parent_path() / link.substr(0, hash)).lexically_normal();
      const bool is_there =
          hash == std::string::npos
              ? exists(target)
              : pages.contains(target) &&
                    std::ranges::count(pages.at(target).anchors, link.substr(hash + 1)) > 0;
      if (!is_there) broken.push_back(path.filename().string() + ": " + link);
    }
  }
  return broken;
}

}  // namespace boids::test
