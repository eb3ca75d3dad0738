#pragma once

#include "client/sdk/view_predictor.hpp"
#include "client/viewer/app/world_screen.hpp"
#include "client/viewer/games/game_controls.hpp"
#include "client/viewer/input/tool_controller.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/things/thing_box.hpp"
#include "client/viewer/ui/things/zone_options.hpp"

namespace boids::viewer {

/// A session on a server, with the tools and the panel to steer it.
class LiveScreen final : public WorldScreen {
 public:
  LiveScreen(ScreenContext& shared, const sdk::Client::Options& client);

  Time update(Time now, bool is_seen) override;
  std::string title() const override { return remote_.client().url().text(); }

 private:
  const sdk::Replica& replica() const override { return remote_.replica(); }
  const sdk::Scene& scene_at(Time now) override { return remote_.scene_at(now); }
  Marks act(Time now) override;
  void show_controls(const ui::Layout& layout) override;
  void show_dialogs() override;
  bool has_tools() const override { return true; }
  bool has_live_game() const override { return replica().has_game(); }
  void show_game_controls(const Rect& world) override;
  bool has_editor() const override { return editor_.is_open; }
  bool is_prompting() const override { return zone_options_.is_prompting(); }
  Banner banner() const override;
  std::optional<ui::Traffic> traffic() const override;
  std::pair<std::string, ui::Shortcuts> shortcuts() const override;
  bool take_key(sf::Keyboard::Key key, bool is_down) override;
  void on_key(sf::Keyboard::Key key) override;
  void on_character(char32_t character) override;
  void on_key_with_control(const sf::Event::KeyEvent& key) override;
  void on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) override;
  void on_camera_moved() override;
  std::optional<std::uint32_t> inspected() const override {
    return follower_.shown() ? std::optional(follower_.shown()->id()) : shared_view_.ridden();
  }

  v1::View wanted_view(Time now);
  Marks act_with_tools(Time now);
  Marks act_in_game(Time now);
  void show_editing(const Rect& world);
  void toggle_recording();
  void toggle_shared_view();

  RemoteSession remote_;
  BoidFollower follower_;
  PendingEdits pending_{remote_};
  Selection selection_{remote_, pending_};
  ZoneMaker zones_{context.loop, remote_, selection_, camera, [this] { choose(Viewpoint::above); }};
  ToolController controller_{remote_, camera, follower_, pending_, selection_, zones_};
  GameInput game_input_{remote_, camera, pending_};
  SharedView shared_view_{remote_, camera, framing, follower_,
                          context.options.kiosk || camera.is_fixed()};
  sdk::ViewPredictor view_predictor_;
  ui::FormulaEditor editor_{remote_};
  ui::ZoneOptions zone_options_{remote_, zones_, selection_, file_chooser};
  ui::ThingBox thing_box_{remote_, selection_};
  ui::RulesTab rules_;
  ui::WorldTab world_;
  ui::Gallery gallery_;
  ui::Invites invites_{remote_};
  ui::PeopleTab people_;
  ui::GameControls game_controls_{remote_, game_input_, gallery_, file_chooser};
  bool is_remembered_ = false;
  std::uint64_t shown_pick_ = 0;
  Time last_busy_{};

  Time counted_at_{};
  std::uint64_t counted_bytes_ = 0;
  double bytes_per_second_ = 0;
  int silent_seconds_ = 0;
};

}  // namespace boids::viewer
