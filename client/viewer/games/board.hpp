#pragma once

#include <span>

#include "client/viewer/draw/painter.hpp"
#include "client/viewer/games/standings.hpp"

namespace boids::viewer {

/// Pixels to a unit of the board. Full HD has 1,920 by 1,080 units, and any picture at least 720 by
/// 800.
float board_unit(const Rect& picture);

/// Whether the lobby's cards or the podium fill the picture.
bool board_covers_world(const v1::Game& game, const GameMarks& marks);

/// What a game writes over the world in one frame: the lobby, the round or the results.
class Board {
 public:
  Board(Sheet& sheet, const DrawContext& frame, const Gains& gains);

  void add();

 private:
  static constexpr float margin = 24;
  static constexpr float corner = 18;
  static constexpr Colour backing{9, 12, 26, 205};
  static constexpr Colour quiet{170, 180, 205};
  static constexpr Colour bright{130, 190, 255};
  static constexpr Colour gold{255, 214, 120};

  bool is_narrow() const { return size_.x < 1.1F * size_.y; }
  /// For cards that are played under. A crowd would show through as noise.
  Colour sheer() const {
    return backing.faded(frame_.scene.creatures.size() > crowd_size ? 1.15F : 0.7F);
  }
  /// What is left between a title and the controls.
  Rect stage() const;

  // board.cpp
  void add_caption(const std::string& text, float y, Colour colour, const char* kind);
  void add_round();
  void add_clock(float top);
  void add_own_score(float top);
  void add_live_scores(float top);
  void add_row(const Contender& contender, const Rect& row);
  void add_countdown();

  // lobby_board.cpp
  std::string outlook() const;
  void add_title(const std::string& title, const std::string& below, const char* kind);
  void add_lobby();
  void add_qr_code(Vec2 middle, float side);
  void add_invitation(const Rect& card);
  void add_small_invitation(const Rect& card, const char* heading);
  void add_players(const Rect& card);

  // results_board.cpp
  void add_results();
  void add_podium(const Rect& area);
  void add_step(const Contender& contender, const Rect& column);
  void add_teammates(std::uint32_t team, const Rect& area);
  void add_runners_up(std::span<const Contender> rows, const Rect& card, std::size_t columns);
  void add_trends(const Rect& card);

  Sheet& sheet_;
  const DrawContext& frame_;
  const Gains& gains_;
  const v1::Game& game_;
  const GameMarks& marks_;
  Vec2 size_;
  std::vector<Contender> standings_;
};

}  // namespace boids::viewer
