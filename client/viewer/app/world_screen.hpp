#pragma once

#include <optional>
#include <string>

#include "client/viewer/app/boid_budget.hpp"
#include "client/viewer/app/window.hpp"
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/feed.hpp"
#include "client/viewer/framing.hpp"
#include "client/viewer/history.hpp"
#include "client/viewer/sound/speaker.hpp"
#include "client/viewer/ui/dialogs/file_chooser.hpp"
#include "client/viewer/ui/help.hpp"
#include "client/viewer/ui/layout.hpp"
#include "client/viewer/ui/overlay.hpp"

namespace boids::viewer {

/// What all screens use. It outlives them.
struct ScreenContext {
  const Options& options;
  net::Loop& loop;
  sf::RenderTarget& target;
  const Desktop& desktop;
  Preferences& preferences;
  Painter& painter;
  Speaker& speaker;
  Feed& feed;
  float pixels_to_a_point = 1;
  double frames_per_second = 0;
  /// Since the frame before, if the window has not been idle in between.
  std::optional<Duration> frame_time{};
  /// A list or a dialog is open, or a box is being typed in. This is from before the frame's input,
  /// since the click that ends it is not meant for the world.
  bool is_modal = false;
};

/// A world in the window: the camera and the input that moves it, the picture, the sound and the
/// writing over it. A subclass says where the world comes from, and adds its controls.
class WorldScreen {
 public:
  explicit WorldScreen(ScreenContext& shared);
  virtual ~WorldScreen() = default;

  /// Call often, also while no frame is drawn. Returns the time of the last thing that changed the
  /// picture.
  virtual Time update(Time now, bool is_seen) = 0;
  /// Within a frame of the Gui: takes the events, and draws. True if something is shown that
  /// changes by itself within seconds.
  bool show(const std::vector<sf::Event>& events, Time now);

  virtual std::string title() const = 0;
  /// Set when the user wants to choose another session of this server.
  std::optional<net::Url> left_for;

 protected:
  struct Banner {
    std::string text;
    bool is_trouble = false;
  };

  virtual const sdk::Replica& replica() const = 0;
  virtual const sdk::Scene& scene_at(Time now) = 0;
  /// Called each frame, after the camera has its viewport.
  virtual Marks act(Time now) = 0;
  virtual void show_controls(const ui::Layout& layout) = 0;
  /// Also while the controls are hidden.
  virtual void show_dialogs() {}
  virtual bool has_tools() const = 0;
  /// Whether there is a game to take part in. It then starts with the whole window.
  virtual bool has_live_game() const { return false; }
  /// Also while the ordinary controls are hidden.
  virtual void show_game_controls(const Rect& /*world*/) {}
  virtual bool has_editor() const { return false; }
  /// Whether a box has the keyboard only in case the user wants to type. That leaves the mouse, and
  /// the keys with Ctrl, to the world.
  virtual bool is_prompting() const { return false; }
  virtual Banner banner() const = 0;
  virtual std::optional<ui::Traffic> traffic() const = 0;
  virtual std::pair<std::string, ui::Shortcuts> shortcuts() const = 0;

  /// Each press and release is offered here first. True if it has been used.
  virtual bool take_key(sf::Keyboard::Key /*key*/, bool /*is_down*/) { return false; }
  /// Called for the keys and characters that this class has no use for.
  virtual void on_key(sf::Keyboard::Key key) = 0;
  virtual void on_character(char32_t character) = 0;
  virtual void on_key_with_control(const sf::Event::KeyEvent& /*key*/) {}
  /// Any mouse event but the wheel's, and the loss of focus.
  virtual void on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) = 0;
  /// The user has moved the camera by a key.
  virtual void on_camera_moved() {}
  /// The boid to ride with, if the user has picked one.
  virtual std::optional<std::uint32_t> inspected() const { return std::nullopt; }

  /// The present frame's.
  const sdk::Scene& scene() const { return *scene_; }
  void choose(Viewpoint viewpoint);
  /// Shows the whole world, or if it does already, the view that the scenario suggests.
  void fit();
  bool shows_controls() const { return shows_controls_; }
  void toggle_controls() { shows_controls_ = !shows_controls_; }
  /// Whether a game has the window, and the mouse and keys with it.
  bool is_in_game() const { return has_live_game() && !shows_controls_; }
  bool is_playing() const { return is_in_game() && replica().own_player() != nullptr; }

  ScreenContext& context;
  Camera camera;
  Framing framing;
  BoidBudget budget;
  ui::FileChooser file_chooser;
  History history;
  std::size_t tab = 0;
  bool shows_help = false;
  /// The parts of the world that the last frame's controls float over, in points.
  std::vector<Rect> covered;

 private:
  void make_way_for_game();
  void arrange();
  bool is_bare() const { return context.options.hide_ui && !shows_controls_; }
  void handle(const sf::Event& event);
  bool is_over_world(Vec2 pixel) const;
  void press(const sf::Event::KeyEvent& key);
  void type(char32_t character);
  bool show_overlay(const DrawContext& frame);

  bool shows_controls_;
  bool is_shortcut_ = false;  ///< The last key came with Ctrl, so its character means nothing.
  std::pair<std::string, bool> scenario_;  ///< Its name, and whether it has a live game.
  v1::Game::Phase phase_{};
  ui::Layout layout_;
  const sdk::Scene* scene_ = nullptr;
};

}  // namespace boids::viewer
