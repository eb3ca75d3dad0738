#pragma once

#include <memory>

#include <SFML/Graphics/Texture.hpp>

#include "client/viewer/draw/atlas.hpp"

namespace boids::viewer {

/// Hands sprites to OpenGL. With instancing they go as they are, and a shader finds their corners.
/// Otherwise they go as plain triangles, which gives the same picture.
class SpritePainter {
 public:
  enum class Instancing : std::uint8_t {
    where_it_pays,   ///< With OpenGL 3.3, on a graphics card.
    where_possible,  ///< Also in software, where it is slower.
    never
  };

  explicit SpritePainter(Instancing wanted = Instancing::where_it_pays);
  ~SpritePainter();

  bool uses_instancing() const { return instancer_ != nullptr; }
  void set_picture(const AtlasPicture& picture);
  void draw(sf::RenderTarget& target, const Sprites& sprites);

 private:
  class Instancer;

  void make_mipmaps();

  sf::Texture atlas_;
  std::unique_ptr<Instancer> instancer_;
  Mesh triangles_;
};

}  // namespace boids::viewer
