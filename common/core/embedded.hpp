#pragma once

#include <string_view>

/// The content of files that are compiled in, or nothing for any other name. Each function is a
/// library of its own, which cmake/embed.cmake makes.
namespace boids::embedded {

/// DejaVuSans-Bold.ttf, in which words are traced.
std::string_view font(std::string_view file);
/// SCENARIO.png, for each built-in scenario.
std::string_view gallery(std::string_view file);
/// shared.json, which the viewer has in common with the web page.
std::string_view shared(std::string_view file);
/// index.html, page.css and page.js.
std::string_view web(std::string_view file);

}  // namespace boids::embedded
