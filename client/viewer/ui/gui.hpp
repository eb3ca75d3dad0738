#pragma once

#include <array>
#include <optional>

#include <SFML/Graphics.hpp>

#include "client/viewer/app/window.hpp"

namespace boids::viewer {

/// Runs Dear ImGui in an SFML window. Everything that depends on ImGui's version of input and
/// rendering is in here. Controls are laid out in points, of `scale` pixels each.
class Gui {
 public:
  explicit Gui(Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Not during a frame.
  void set_scale(float scale);
  float scale() const { return scale_; }

  /// The window's next event, which ImGui has also been told of. False when this frame has had
  /// its share: ImGui samples input once a frame, and would miss a press and release in the same
  /// one.
  bool next_event(sf::Event& event);

  /// A box gets the keyboard a frame after it asks. That frame must be drawn, and takes no events:
  /// it would drop what is typed, and undo a click on another box.
  bool is_moving_focus() const { return is_moving_focus_; }

  void begin_frame(float seconds_since_last);
  void draw();

 private:
  void tell_of_key(const sf::Event::KeyEvent& key, bool down);

  Window& window_;
  sf::Texture font_;
  float scale_ = 0;
  std::array<bool, sf::Keyboard::KeyCount> keys_down_{};
  int frames_to_finish_ = 0;  ///< The next event waits for this many frames.
  bool has_typing_ = false;   ///< The coming frame has typed characters.
  bool is_moving_focus_ = false;
  std::optional<sf::Event> held_back_;
};

}  // namespace boids::viewer
