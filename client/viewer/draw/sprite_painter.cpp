#include "client/viewer/draw/sprite_painter.hpp"

#include <cstring>
#include <string_view>
#include <utility>

#include <SFML/Graphics/Shader.hpp>
#include <SFML/OpenGL.hpp>
#include <SFML/Window/Context.hpp>
#include <fmt/format.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace boids::viewer {
namespace {

/// Few enough to stay in the cache until they are drawn.
constexpr std::size_t triangles_in_a_call = 4096;

/// It does what Sprite::vertex() does. The rest is left to the fixed pipeline, as SFML sets it up.
constexpr std::string_view sprite_shader = R"(#version 330 compatibility
layout(location = 0) in vec2 at;
layout(location = 1) in vec4 axes;
layout(location = 2) in vec4 colour;
layout(location = 3) in float cut;
uniform vec4 corners[{}];
void main() {{
  vec4 corner = corners[3 * int(cut) + gl_VertexID];
  gl_Position = gl_ModelViewProjectionMatrix * vec4(at + axes.xy * corner.x + axes.zw * corner.y, 0, 1);
  gl_TexCoord[0] = gl_TextureMatrix[0] * vec4(corner.zw, 0, 1);
  gl_FrontColor = colour;
}})";

std::string_view gl_string(GLenum name) {
  const GLubyte* const text = glGetString(name);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

bool is_drawn_in_software() {
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
      [](const char* name) { return gl_string(GL_RENDERER).find(name) != std::string_view::npos; });
}

/// Copies past the caches where the processor can, since only the card will read them. Returns the
/// end of what it wrote.
char* stream_out(std::span<const Sprite> sprites, char* out) {
  const std::span bytes = std::as_bytes(sprites);
#ifdef __SSE2__
  if (reinterpret_cast<std::uintptr_t>(out) % sizeof(__m128i) == 0) {
    for (std::size_t i = 0; i < bytes.size(); i += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(out + i),
                       _mm_load_si128(reinterpret_cast<const __m128i*>(&bytes[i])));
    }
    if (!bytes.empty()) _mm_sfence();
    return out + bytes.size();
  }
#endif
  return reinterpret_cast<char*>(std::ranges::copy(bytes, reinterpret_cast<std::byte*>(out)).out);
}

}  // namespace

/// As a GlResource, it can borrow a context while no target is active.
class SpritePainter::Instancer : sf::GlResource {
 public:
  /// Null if instancing is not to be had, or not wanted.
  static std::unique_ptr<Instancer> make(Instancing wanted) {
    if (wanted == Instancing::never || !sf::Shader::isAvailable()) return nullptr;
    const TransientContextLock context;
    const bool has_it = strverscmp(std::string(gl_string(GL_VERSION)).c_str(), "3.3") >= 0;
    if (!has_it || (wanted == Instancing::where_it_pays && is_drawn_in_software())) return nullptr;
    auto made = std::make_unique<Instancer>();
    const std::span corners = sprite_corners();
    if (!made->shader_.loadFromMemory(fmt::format(sprite_shader, corners.size()),
                                      sf::Shader::Vertex))
      return nullptr;
    std::vector<sf::Glsl::Vec4> table;
    for (const auto& [at, texel] : corners) table.emplace_back(at.x, at.y, texel.x, texel.y);
    made->shader_.setUniformArray("corners", table.data(), table.size());
    return made;
  }

  Instancer() { gen_buffers_(1, &buffer_); }
  Instancer(const Instancer&) = delete;
  Instancer& operator=(const Instancer&) = delete;
  ~Instancer() {
    const TransientContextLock context;
    delete_buffers_(1, &buffer_);
  }

  /// False if the card has no memory for them.
  bool draw(sf::RenderTarget& target, const Sprites& sprites, const sf::Texture& atlas) {
    // A triangle with no area makes SFML activate the target, and set its view, blend and texture.
    const std::array<sf::Vertex, 3> nothing;
    target.draw(nothing.data(), nothing.size(), sf::Triangles, &atlas);
    bind_buffer_(GL_ARRAY_BUFFER, buffer_);
    const std::size_t count = sprites.size();
    const bool is_filled = fill(sprites, count * sizeof(Sprite));
    if (is_filled) draw_instances(count);
    bind_buffer_(GL_ARRAY_BUFFER, 0);
    return is_filled;
  }

 private:
  template <class Pointer>
  class GlFunction {
   public:
    explicit GlFunction(const char* name)
        : pointer_(reinterpret_cast<Pointer>(sf::Context::getFunction(name))) {}
    operator Pointer() const { return pointer_; }

   private:
    Pointer pointer_;
  };

  bool fill(const Sprites& sprites, std::size_t bytes) {
    if (bytes > capacity_) {
      capacity_ = bytes + bytes / 8;
      buffer_data_(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(capacity_), nullptr, GL_STREAM_DRAW);
    }
    auto* out = static_cast<char*>(map_buffer_(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(bytes),
                                               GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    if (out == nullptr) return false;
    for (const std::vector<Sprite>& layer : sprites.layers()) out = stream_out(layer, out);
    return unmap_buffer_(GL_ARRAY_BUFFER) == GL_TRUE;
  }

  void draw_instances(std::size_t count) {
    // An array of its own leaves SFML's as it was. Contexts do not share one, so it is not kept.
    GLuint array = 0;
    gen_arrays_(1, &array);
    bind_array_(array);
    const auto attribute = [this](GLuint location, GLint size, GLenum type, std::size_t offset) {
      enable_attribute_(location);
      attribute_pointer_(location, size, type, type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE,
                         sizeof(Sprite),
                         reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
      attribute_divisor_(location, 1);
    };
    attribute(0, 2, GL_FLOAT, offsetof(Sprite, at));
    attribute(1, 4, GL_FLOAT, offsetof(Sprite, ahead));
    attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Sprite, colour));
    attribute(3, 1, GL_UNSIGNED_INT, offsetof(Sprite, cut));
    sf::Shader::bind(&shader_);
    draw_instanced_(GL_TRIANGLES, 0, 3, static_cast<GLsizei>(count));
    sf::Shader::bind(nullptr);
    bind_array_(0);
    delete_arrays_(1, &array);
  }

  GlFunction<PFNGLGENBUFFERSPROC> gen_buffers_{"glGenBuffers"};
  GlFunction<PFNGLDELETEBUFFERSPROC> delete_buffers_{"glDeleteBuffers"};
  GlFunction<PFNGLBINDBUFFERPROC> bind_buffer_{"glBindBuffer"};
  GlFunction<PFNGLBUFFERDATAPROC> buffer_data_{"glBufferData"};
  GlFunction<PFNGLMAPBUFFERRANGEPROC> map_buffer_{"glMapBufferRange"};
  GlFunction<PFNGLUNMAPBUFFERPROC> unmap_buffer_{"glUnmapBuffer"};
  GlFunction<PFNGLGENVERTEXARRAYSPROC> gen_arrays_{"glGenVertexArrays"};
  GlFunction<PFNGLDELETEVERTEXARRAYSPROC> delete_arrays_{"glDeleteVertexArrays"};
  GlFunction<PFNGLBINDVERTEXARRAYPROC> bind_array_{"glBindVertexArray"};
  GlFunction<PFNGLENABLEVERTEXATTRIBARRAYPROC> enable_attribute_{"glEnableVertexAttribArray"};
  GlFunction<PFNGLVERTEXATTRIBPOINTERPROC> attribute_pointer_{"glVertexAttribPointer"};
  GlFunction<PFNGLVERTEXATTRIBDIVISORPROC> attribute_divisor_{"glVertexAttribDivisor"};
  GlFunction<PFNGLDRAWARRAYSINSTANCEDPROC> draw_instanced_{"glDrawArraysInstanced"};

  sf::Shader shader_;
  GLuint buffer_ = 0;
  std::size_t capacity_ = 0;
};

SpritePainter::SpritePainter(Instancing wanted) : instancer_(Instancer::make(wanted)) {
  atlas_.loadFromImage(sprite_atlas());
  atlas_.setSmooth(true);
  make_mipmaps();
}

void SpritePainter::set_picture(const AtlasPicture& picture) {
  atlas_.update(picture.texels, 0, AtlasPicture::top);
  make_mipmaps();
}

void SpritePainter::make_mipmaps() {
  if (!atlas_.generateMipmap()) return;
  // SFML would blend two sizes, which doubles the work of software rendering.
  sf::Texture::bind(&atlas_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  sf::Texture::bind(nullptr);
}

SpritePainter::~SpritePainter() = default;

void SpritePainter::draw(sf::RenderTarget& target, const Sprites& sprites) {
  if (sprites.size() == 0 || (instancer_ && instancer_->draw(target, sprites, atlas_))) return;
  const Corner* const corners = sprite_corners().data();
  Vertex* const first = triangles_.room_for(3 * triangles_in_a_call);
  Vertex* out = first;
  const auto flush = [&] {
    triangles_.keep(std::exchange(out, first));
    triangles_.draw(target, &atlas_);
    triangles_.clear();
  };
  for (const std::vector<Sprite>& layer : sprites.layers()) {
    for (const Sprite& sprite : layer) {
      for (const Corner& corner : std::span(corners + std::size_t{3} * sprite.cut, 3))
        *out++ = sprite.vertex(corner);
      if (out == first + 3 * triangles_in_a_call) flush();
    }
  }
  flush();
}

}  // namespace boids::viewer
