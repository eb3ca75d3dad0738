#pragma once

#include "client/recording/player.hpp"
#include "client/viewer/app/world_screen.hpp"
#include "client/viewer/ui/bars.hpp"

namespace boids::viewer {

/// A recording, with a timeline.
class ReplayScreen final : public WorldScreen {
 public:
  ReplayScreen(ScreenContext& shared, recording::Player player);

  Time update(Time now, bool is_seen) override;
  std::string title() const override;

 private:
  const sdk::Replica& replica() const override { return player_.replica(); }
  const sdk::Scene& scene_at(Time now) override;
  Marks act(Time /*now*/) override { return {}; }
  void show_controls(const ui::Layout& layout) override;
  bool has_tools() const override { return false; }
  Banner banner() const override;
  std::optional<ui::Traffic> traffic() const override { return std::nullopt; }
  std::pair<std::string, ui::Shortcuts> shortcuts() const override;
  void on_key(sf::Keyboard::Key key) override;
  void on_character(char32_t character) override;
  void on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) override;

  void skip(Duration by);

  recording::Player player_;
  ReplayState replay_;
  EventMarks marks_;
  std::optional<Time> updated_at_;
  Time last_moved_{};
  Duration shown_time_{};
  Duration played_to_{};  ///< By the clock alone. Any other time is a jump.
  std::optional<Vec2> dragged_from_;
};

}  // namespace boids::viewer
