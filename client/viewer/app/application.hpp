#pragma once

#include <memory>
#include <vector>

#include "client/recording/player.hpp"
#include "client/viewer/app/window.hpp"
#include "client/viewer/app/world_screen.hpp"
#include "client/viewer/ui/gui.hpp"
#include "client/viewer/ui/join.hpp"

namespace boids::viewer {

/// The window and its frame loop. Everything but the sound runs on one thread: the time between two
/// frames goes to the network. While nothing changes, no frame is drawn.
class Application {
 public:
  /// `preference_file` is empty if none are to be saved.
  Application(Options options, Preferences preferences, std::string preference_file,
              Desktop& desktop);

  /// Until the window is closed, a signal comes, or the screenshot is taken. With a player, it
  /// shows that.
  Result<> run(std::optional<recording::Player> player);

 private:
  Result<> enter(const net::Url& url);
  void take_events(Time now);
  void press(const sf::Event::KeyEvent& key);
  void take_news(Time now);
  bool needs_frame(Time now) const;
  void draw_frame(Time now);
  void show_join_screen();
  float wanted_scale() const;
  void remember(Time now);

  const Options options_;
  Preferences preferences_;
  Preferences saved_;
  std::string preference_file_;
  Time saved_at_{};
  net::Loop loop_;
  Window window_;
  Gui gui_;
  Painter painter_;
  Speaker speaker_;
  Feed feed_;
  ScreenContext context_;
  /// Exactly one of these two is there.
  std::unique_ptr<WorldScreen> screen_;
  std::optional<ui::JoinScreen> join_;
  std::string join_news_;

  std::vector<sf::Event> events_;  ///< For the next frame.
  Time last_change_{};
  Time last_frame_{};
  bool shows_timed_text_ = false;
  Time counting_since_{};
  int frames_ = 0;
  bool wants_screenshot_ = false;
  bool closing_ = false;
};

}  // namespace boids::viewer
