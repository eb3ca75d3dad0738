#pragma once

#include "client/sdk/lookout.hpp"
#include "client/viewer/hand.hpp"
#include "client/viewer/stage.hpp"
#include "client/viewer/ui/people.hpp"
#include "client/viewer/ui/rules.hpp"

namespace boids::viewer {

/// A session on a server, with the tools and the panel to steer it.
class LiveStage final : public Stage {
 public:
  LiveStage(Studio& shared, const sdk::Client::Options& client);

  Time tend(Time now, bool is_seen) override;
  std::string title() const override { return remote_.client().url().text(); }

 private:
  const sdk::Replica& replica() const override { return remote_.replica(); }
  const sdk::Scene& scene_at(Time now) override { return remote_.scene_at(now); }
  Marks act(Time now) override;
  void show_controls(const ui::Layout& layout) override;
  bool has_tools() const override { return true; }
  Banner banner() const override;
  std::optional<ui::Traffic> traffic() const override;
  std::pair<std::string, ui::Shortcuts> shortcuts() const override;
  void on_key(sf::Keyboard::Key key) override;
  void on_character(char32_t character) override;
  void on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) override;
  void on_camera_moved() override { inspector_.follows = false; }

  void toggle_recording();

  Remote remote_;
  Inspector inspector_;
  Hand hand_;
  sdk::Lookout lookout_;
  ui::RulesTab rules_;
  ui::PeopleTab people_;
  bool is_remembered_ = false;
  std::uint64_t shown_pick_ = 0;
  Time last_busy_{};

  Time counted_at_{};
  std::uint64_t counted_bytes_ = 0;
  double bytes_per_second_ = 0;
  int silent_seconds_ = 0;
};

}  // namespace boids::viewer
