#pragma once

#include <SFML/Graphics.hpp>

namespace boids::viewer {

/// Runs Dear ImGui in an SFML window. Everything that depends on ImGui's version of input and
/// rendering is in here.
class Gui {
 public:
  explicit Gui(sf::RenderWindow& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// The window's next event, which ImGui has also been told of. False when this frame has had
  /// its share: ImGui samples input once a frame, and would miss a press and release in the same
  /// one.
  bool next_event(sf::Event& event);

  void begin_frame(float seconds_since_last);
  void draw();

 private:
  sf::RenderWindow& window_;
  sf::Texture font_;
  bool frame_is_full_ = false;
};

}  // namespace boids::viewer
