#pragma once

#include <string>

#include <SFML/Graphics.hpp>

#include "client/viewer/app/desktop.hpp"
#include "client/viewer/app/options.hpp"

namespace boids::viewer {

/// For any of SFML's types that have an x and a y.
Vec2 vec_of(const auto& pair) { return {static_cast<float>(pair.x), static_cast<float>(pair.y)}; }

class Window {
 public:
  static constexpr unsigned smallest_side = 200;
  static constexpr unsigned largest_side = 16384;

  /// `usual` is cut down to the desktop, and `wanted` is not.
  Window(Desktop& desktop, const std::optional<Placement>& wanted, Placement usual);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  sf::RenderWindow& target() { return window_; }
  Desktop& desktop() const { return desktop_; }
  Vec2 size() const { return vec_of(window_.getSize()); }
  /// On the screen.
  Vec2 corner() const { return vec_of(window_.getPosition()); }

  /// A letter key that has no Latin letter, as on a Russian keyboard, gets that of a US keyboard.
  bool poll(sf::Event& event);

  void set_title(const std::string& title);
  void set_fullscreen(bool fullscreen);
  /// What has been drawn for the next frame.
  Result<> save_picture(const std::string& path);

 private:
  Desktop& desktop_;
  sf::RenderWindow window_;
  std::string title_;
  bool fullscreen_ = false;
  sf::IntRect before_fullscreen_;
  std::optional<sf::Event> next_event_;
  sf::Keyboard::Key renamed_key_ = sf::Keyboard::Unknown;  ///< While it is down.
};

/// Where the pointer was in the window, for an event of the mouse that says so.
std::optional<Vec2> pointer_of(const sf::Event& event);

/// Blending leaves any opacity in what was drawn, which a desktop ignores and a file does not.
Result<> save_opaque(const sf::Image& drawn, const std::string& path);

/// In the working directory, named after the time, and not yet taken.
std::string new_file_name(const std::string& extension);

}  // namespace boids::viewer
