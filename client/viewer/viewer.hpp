#pragma once

#include <optional>
#include <string>

#include <SFML/Graphics.hpp>

#include "client/sdk/lookout.hpp"
#include "client/viewer/gui.hpp"
#include "client/viewer/hand.hpp"
#include "client/viewer/painter.hpp"
#include "client/viewer/panel.hpp"

namespace boids::viewer {

struct Options {
  sdk::Client::Options client{.join = true, .encoding = v1::ENCODING_COMPACT, .retry = true};
  std::string screenshot;
  std::optional<double> after_seconds;
};

/// The window and its frame loop. Everything runs on one thread: the time between two frames goes
/// to the network.
class Viewer {
 public:
  explicit Viewer(Options options);

  /// Until the window is closed, a signal comes, or the screenshot is taken.
  Result<> run();

 private:
  void handle(const sf::Event& event, const sdk::Scene& scene);
  void press_key(sf::Keyboard::Key key, const sdk::Scene& scene);
  void release_key(sf::Keyboard::Key key);
  void draw_frame(Time now, Duration since_last);
  Result<> save_screenshot();

  Options options_;
  net::Loop loop_;
  Remote remote_;
  sf::RenderWindow window_;
  Gui gui_;
  Painter painter_;
  Camera camera_;
  sdk::Lookout lookout_;
  Panel panel_;
  Hand hand_;
  bool panel_shown_ = true;
  bool closing_ = false;
};

}  // namespace boids::viewer
