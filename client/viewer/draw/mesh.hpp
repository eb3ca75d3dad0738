#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Vertex.hpp>

#include "client/viewer/draw/palette.hpp"

namespace boids::viewer {

/// Laid out as sf::Vertex is, for the same reason as Colour.
struct Vertex {
  Vec2 at;
  Colour colour;
  Vec2 texel{};
};
static_assert(sizeof(Vertex) == sizeof(sf::Vertex) &&
              offsetof(Vertex, texel) == offsetof(sf::Vertex, texCoords));

/// The vertices of one draw call. It keeps its memory from frame to frame.
class Mesh {
 public:
  /// Room for up to `most` more. Say with keep() how many were written.
  Vertex* room_for(std::size_t most) {
    if (vertices_.size() < size_ + most) vertices_.resize(size_ + most);
    return vertices_.data() + size_;
  }
  void keep(const Vertex* end) { size_ = static_cast<std::size_t>(end - vertices_.data()); }
  void add(std::initializer_list<Vertex> more) {
    keep(std::ranges::copy(more, room_for(more.size())).out);
  }
  void clear() { size_ = 0; }

  std::span<const Vertex> vertices() const { return {vertices_.data(), size_}; }
  void draw(sf::RenderTarget& target, const sf::RenderStates& states,
            sf::PrimitiveType type = sf::Triangles) const {
    target.draw(reinterpret_cast<const sf::Vertex*>(vertices_.data()), size_, type, states);
  }

 private:
  std::vector<Vertex> vertices_;
  std::size_t size_ = 0;
};

}  // namespace boids::viewer
