// What the Board shows during a round.
#include "client/viewer/games/board.hpp"

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {

float board_unit(const Rect& picture) {
  const auto [width, height] = greatest(picture.size(), {1, 1}).xy();
  // In a small window the writing takes a larger share, so that it can still be read.
  return std::min(
      {std::max(std::min(width / 1920, height / 1080), 0.6F), width / 720, height / 800});
}

bool board_covers_world(const v1::Game& game, const GameMarks& marks) {
  if (marks.is_aside || !is_between_rounds(game)) return false;
  return game.phase() == v1::Game::PHASE_RESULTS || marks.player == nullptr || marks.is_host;
}

Board::Board(Sheet& sheet, const DrawContext& frame, const Gains& gains)
    : sheet_(sheet),
      frame_(frame),
      gains_(gains),
      game_(frame.replica.game),
      marks_(frame.marks.game),
      standings_(standings(frame.replica, marks_.player)) {
  const Rect picture = frame.camera.picture();
  size_ = picture.size() * (1 / board_unit(picture));
  sheet.set_units(picture.min, board_unit(picture));
}

Rect Board::stage() const {
  const float side = std::max((size_.x - 1680) / 2, margin);
  return {{side, 0.17F * std::min(size_.y, 1080.0F)}, size_ - Vec2{side, 110}};
}

void Board::add() {
  const bool is_over = game_.phase() == v1::Game::PHASE_RESULTS;
  if (board_covers_world(game_, marks_)) return is_over ? add_results() : add_lobby();
  if (!is_between_rounds(game_)) {
    add_round();
  } else if (is_over) {
    add_caption(game_.results().headline(), 36, gold, "headline");
  } else {
    // A player can practise meanwhile, and an admin edit.
    add_caption(game_.goal(), 36, palette::white, "goal");
    add_caption(outlook(), 92, bright, "label");
  }
  const float controls = marks_.controls_height / board_unit(frame_.camera.picture());
  if (!marks_.hint.empty()) add_caption(marks_.hint, size_.y - controls - 36, gold, "hint");
}

void Board::add_caption(const std::string& text, float y, Colour colour, const char* kind) {
  const Rect area = sheet_.write(text, {size_.x / 2, y},
                                 {.size = 30,
                                  .colour = colour,
                                  .align = 0.5F,
                                  .width = size_.x - 3 * margin,
                                  .shrinks = true,
                                  .kind = kind});
  sheet_.plate({area.min - Vec2{20, 6}, area.max + Vec2{20, 6}}, 24, backing);
}

void Board::add_round() {
  add_caption(game_.goal(), 36, palette::white, "goal");
  constexpr float below_goal = 70;
  add_clock(below_goal);
  const float top = size_.x >= 1800 ? 12 : below_goal;
  add_own_score(top);
  add_live_scores(top);
  if (marks_.invitation != nullptr && marks_.player == nullptr) {
    // Where a player has their score, or lower if the clock is in the way.
    const Vec2 start{margin / 2, size_.x >= 1140 ? top : top + 110};
    add_small_invitation({start, start + Vec2{430, 170}}, "Join in");
  }
  add_countdown();
}

void Board::add_clock(float top) {
  const bool is_playing = game_.phase() == v1::Game::PHASE_PLAYING;
  const auto whole = static_cast<float>(game_.seconds());
  const float left = is_playing ? seconds_left(game_, frame_.scene) : whole;
  const bool is_late = is_playing && left <= 5;
  const Colour colour = is_late ? Colour{255, 120, 110} : palette::white;
  const float half = is_narrow() ? 80 : 105;
  const Rect card{{size_.x / 2 - half, top}, {size_.x / 2 + half, top + 0.92F * half}};
  sheet_.plate(card, corner, sheer());
  const float beat = is_late ? std::pow(std::fmod(left, 1.0F), 3.0F) : 0;
  sheet_.write(frame_.scene.paused ? "Paused" : clock_text(left), card.middle() - Vec2{0, 6},
               {.size = half * (0.58F + 0.12F * beat),
                .colour = colour,
                .align = 0.5F,
                .width = 2 * half - 20,
                .shrinks = true,
                .is_bold = true,
                .kind = "time"});
  const Vec2 start{card.min.x + corner, card.max.y - 13};
  const Vec2 way{2 * (half - corner), 0};
  sheet_.line(start, start + way, 3, palette::white.faded(0.15F));
  sheet_.line(start, start + way * (left / std::max(whole, 1.0F)), 3, is_late ? colour : bright);
}

void Board::add_own_score(float top) {
  const auto own = std::ranges::find_if(standings_, &Contender::is_own);
  if (own == standings_.end()) return;
  const auto gain = gains_.recent().find(marks_.player->id());
  const float flash = gain != gains_.recent().end() ? 1 - gain->second.age : 0;
  const Rect card{{margin / 2, top}, {is_narrow() ? 260.0F : 300.0F, top + 150}};
  const Colour colour = Colour::of(marks_.player->colour());
  sheet_.plate(card, corner, mixed(sheer(), colour, 0.45F * flash));
  const float x = card.middle().x;
  const float width = card.size().x - 24;
  sheet_.write(ui::grouped(marks_.player->score()), {x, top + 48},
               {.size = 68 + 14 * flash * flash,
                .colour = mixed(colour, palette::white, 0.2F + 0.8F * flash),
                .align = 0.5F,
                .width = width,
                .shrinks = true,
                .is_bold = true,
                .kind = "own score"});
  const Lettering small{
      .size = 24, .colour = quiet, .align = 0.5F, .width = width, .shrinks = true};
  sheet_.write(game_.score_unit(), {x, top + 97}, small);
  sheet_.write(game_.teams().empty()
                   ? place_text(own->place) + " of " + ui::grouped(standings_.size())
               : standings_.size() == 1 ? "All together"
                                        : "You play for " + own->name,
               {x, top + 127}, small);
  if (flash == 0) return;
  // By the creature, since that is where its player is looking.
  const sdk::Body* const body = sdk::find_body(frame_.scene.creatures, marks_.player->id());
  const Rect picture = frame_.camera.picture();
  const Vec2 from = body == nullptr ? Vec2{card.min.x + 40, card.max.y + 80}
                                    : (frame_.camera.to_screen(body->at) - picture.min) *
                                          (1 / board_unit(picture));
  sheet_.write("+" + ui::grouped(gain->second.points), from + Vec2{56, -50 * (1 - flash)},
               {.size = 40,
                .colour = gold.faded(std::min(2.5F * flash, 1.0F)),
                .is_bold = true,
                .is_outlined = true,
                .kind = "gain"});
}

void Board::add_live_scores(float top) {
  const std::size_t most = marks_.player == nullptr ? 10 : is_narrow() ? 3 : 5;
  std::vector<Contender> rows;
  for (const Contender& each : standings_) {
    if (rows.size() < most || each.is_own || !game_.teams().empty()) rows.push_back(each);
  }
  if (rows.empty()) return;
  const float width = std::clamp(0.26F * size_.x, 256.0F, rows[0].out_of ? 520.0F : 400.0F);
  const float pitch = std::min(game_.teams().empty() ? 44.0F : 68.0F, width / 7);
  const Vec2 start{size_.x - margin / 2 - width, top + 8};
  sheet_.plate(
      {start - Vec2{0, 8}, start + Vec2{width, pitch * static_cast<float>(rows.size()) + 8}},
      corner, sheer());
  for (Vec2 at = start; const Contender& each : rows) {
    add_row(each, {at + Vec2{8, 0}, at + Vec2{width - 8, pitch}});
    at.y += pitch;
  }
}

void Board::add_row(const Contender& contender, const Rect& row) {
  const float size = 0.62F * row.size().y;
  const float y = row.middle().y;
  if (contender.is_own) sheet_.plate(row, 10, palette::white.faded(0.16F));
  float x = row.min.x + 10;
  if (game_.teams().empty()) {
    x += 1.3F * size;
    sheet_.write(
        std::to_string(contender.place), {x, y},
        {.size = 0.85F * size, .colour = quiet, .align = 1, .width = 1.3F * size, .shrinks = true});
    x += 0.4F * size;
  }
  const Vec2 end{row.max.x - 10, y};
  const Lettering score{.size = size,
                        .align = 1,
                        .width = 0.62F * row.size().x,
                        .shrinks = true,
                        .is_bold = true,
                        .kind = "score",
                        .is_own = contender.is_own};
  sheet_.write(contender.name, {x, y},
               {.size = size,
                .colour = mixed(contender.colour, palette::white, 0.2F),
                .width = sheet_.area_of(contender.score_text(), end, score).min.x - x - 10,
                .shrinks = true,
                .is_bold = true,
                .kind = "contender",
                .is_own = contender.is_own});
  sheet_.write(contender.score_text(), end, score);
}

void Board::add_countdown() {
  const float left = seconds_left(game_, frame_.scene);
  const bool is_playing = game_.phase() == v1::Game::PHASE_PLAYING;
  const float age =
      is_playing ? (static_cast<float>(game_.seconds()) - left) / 0.7F : std::ceil(left) - left;
  if (age >= 1) return;
  // A player's own creature may be in the middle.
  const float y = (marks_.player != nullptr ? 0.32F : 0.5F) * size_.y;
  sheet_.write(is_playing ? "Go!" : std::to_string(static_cast<int>(std::ceil(left))),
               {size_.x / 2, y},
               {.size = (marks_.player != nullptr ? 0.24F : 0.42F) * std::min(size_.x, size_.y) *
                        (1 - 0.2F * age),
                .colour = (is_playing ? gold : palette::white).faded(1 - age * age * age),
                .align = 0.5F,
                .is_bold = true,
                .is_outlined = true,
                .kind = "countdown"});
}

}  // namespace boids::viewer
