#pragma once

#include <string>

#include <SFML/Graphics.hpp>

#include "client/viewer/app/desktop.hpp"
#include "client/viewer/app/options.hpp"

namespace boids::viewer {

class Window {
 public:
  static constexpr unsigned smallest_side = 200;
  static constexpr unsigned largest_side = 16384;

  /// `usual` is cut down to the desktop, and `wanted` is not.
  Window(Desktop& desktop, const std::optional<Placement>& wanted, Placement usual);

  sf::RenderWindow& target() { return window_; }
  Desktop& desktop() { return desktop_; }
  Vec2 size() const;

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
};

/// In the working directory, named after the time, and not yet taken.
std::string new_file_name(const std::string& extension);

}  // namespace boids::viewer
