#pragma once

#include <nlohmann/json.hpp>

#include "client/viewer/draw/palette.hpp"
#include "common/core/outline.hpp"

namespace boids::viewer {

/// client/shared.json: the skies, colours, shapes and tools that the web page has too.
const nlohmann::ordered_json& shared_data();

void from_json(const nlohmann::ordered_json& text, Colour& colour);
inline Vec2 vec_from(const nlohmann::ordered_json& pair) { return {pair.at(0), pair.at(1)}; }
inline Path path_from(const nlohmann::ordered_json& pairs) {
  Path path;
  for (const auto& pair : pairs) path.push_back(vec_from(pair));
  return path;
}

}  // namespace boids::viewer
