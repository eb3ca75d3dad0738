// What the Board shows after a round.
#include <fmt/format.h>

#include "client/viewer/games/board.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {
namespace {

/// Takes a card from the bottom of `area`, and a gap above it. In a wide area it is centred.
Rect cut_off(Rect& area, float height) {
  const float spare = std::max(area.size().x - 830, 0.0F) / 2;
  const Rect strip{{area.min.x + spare, area.max.y - height}, area.max - Vec2{spare, 0}};
  area.max.y = strip.min.y - 16;
  return strip;
}

/// Variables have different units, so each is plotted as its change in percent of where it began.
/// One that began near 0 goes by its largest value instead.
std::vector<float> changes_of(const v1::Results::Trend& trend) {
  std::vector<float> changes;
  std::ranges::copy_if(trend.means(), std::back_inserter(changes),
                       [](float mean) { return std::isfinite(mean); });
  float largest = 1e-9F;
  for (const float mean : changes) largest = std::max(largest, std::abs(mean));
  const float first = changes.empty() ? 0 : changes[0];
  const float whole = std::abs(first) > largest / 10 ? std::abs(first) : largest;
  for (float& each : changes) each = 100 * (each / whole - first / whole);
  return changes;
}

std::string percent_text(float change) {
  return std::abs(change) < 0.5F ? "0%" : fmt::format("{:+.0f}%", change);
}

}  // namespace

void Board::add_results() {
  const auto own = std::ranges::find_if(standings_, &Contender::is_own);
  std::string below = game_.has_ends_at() ? "Another round follows" : "";
  if (own != standings_.end() && standings_.size() > 1) {
    below = fmt::format("{} came {} of {}, with {} {}", game_.teams().empty() ? "You" : "Your team",
                        place_text(own->place), standings_.size(), own->score_text(),
                        game_.score_unit());
  }
  add_title(game_.results().headline(), below, "headline");

  const std::size_t steps = game_.results().teams().empty() ? 3 : standings_.size();
  const auto others = std::span(standings_)
                          .first(std::min<std::size_t>(standings_.size(), 10))
                          .subspan(std::min(steps, standings_.size()));
  const bool has_trends = !game_.results().trends().empty();
  // Side by side if there is room, and otherwise all is taken from beneath the podium.
  Rect podium = stage();
  Rect right = podium;
  const bool has_columns = !is_narrow() && (has_trends || others.size() > 2);
  if (has_columns) {
    podium.max.x = size_.x / 2 - margin / 2;
    right.min.x = size_.x / 2 + margin / 2;
  }
  Rect& side = has_columns ? right : podium;
  const float height = stage().size().y;
  const bool invites = marks_.invitation != nullptr;
  const Rect invitation =
      invites ? cut_off(podium, std::clamp(0.2F * height, 120.0F, 160.0F)) : Rect{};
  const std::size_t columns = others.size() > 3 && (has_trends || !has_columns) ? 2 : 1;
  const std::size_t rows = (others.size() + columns - 1) / columns;
  const float pitch = height / (is_narrow() ? 25.0F : has_columns && !has_trends ? 9.0F : 15.0F);
  const float list_height = rows == 0 ? 0 : pitch * static_cast<float>(rows) + 24;
  const Rect list = rows == 0 ? Rect{} : cut_off(side, list_height);
  const Rect plot = !has_trends ? Rect{} : has_columns ? right : cut_off(side, 0.3F * height);
  add_podium(podium);
  if (rows > 0) add_runners_up(others, list, columns);
  if (has_trends) add_trends(plot);
  if (invites) add_small_invitation(invitation, "Join the next round");
}

void Board::add_podium(const Rect& area) {
  const std::size_t steps =
      std::min<std::size_t>(standings_.size(), game_.results().teams().empty() ? 3 : 4);
  if (steps == 0) return;
  const float width =
      std::min(area.size().x / static_cast<float>(steps), steps == 1 ? 700.F : 440.F);
  const float left = area.middle().x - width * static_cast<float>(steps) / 2;
  for (std::size_t i = 0; i < steps; ++i) {
    // Of three or more, the winner stands between the second and the third.
    const float x = left + width * static_cast<float>(steps > 2 && i < 2 ? 1 - i : i);
    add_step(standings_[i], {{x + 6, area.min.y}, {x + width - 6, area.max.y}});
  }
}

void Board::add_step(const Contender& contender, const Rect& column) {
  const auto [width, height] = column.size();
  const float size = std::min({0.11F * height, 0.2F * width, 64.0F});
  const float x = column.middle().x;
  const float tallest = (height - 3 * size) * (standings_.size() > 1 ? 1 : 0.85F);
  const float top = column.max.y - tallest * (1.2F - 0.2F * static_cast<float>(contender.place));
  const Rect step{{column.min.x, top}, column.max};
  sheet_.plate(step, corner, mixed(backing, contender.colour, 0.3F));
  sheet_.plate({step.min, {step.max.x, top + 14}}, 7, contender.colour);
  Lettering lettering{.size = size,
                      .colour = mixed(contender.colour, palette::white, 0.2F),
                      .align = 0.5F,
                      .width = width,
                      .shrinks = true,
                      .is_bold = true,
                      .is_outlined = true,
                      .kind = "contender",
                      .is_own = contender.is_own};
  sheet_.write(contender.name, {x, top - 2.2F * size}, lettering);
  lettering.colour = palette::white;
  lettering.size *= 1.15F;
  lettering.kind = "score";
  sheet_.write(contender.score_text(), {x, top - 0.85F * size}, lettering);

  Rect face{{step.min.x + 12, top + 24}, step.max - Vec2{12, 12}};
  if (standings_.size() > 1 && contender.score > 0) {
    constexpr std::array<Colour, 4> medals{gold, {205, 214, 228}, {222, 150, 100}, quiet};
    const float radius = std::min(1.1F * size, face.size().y / 2);
    const Vec2 middle{x, face.min.y + radius + std::min(0.3F * size, face.size().y / 2 - radius)};
    sheet_.dot(middle, radius, medals[contender.place - 1]);
    sheet_.write(
        std::to_string(contender.place), middle,
        {.size = 1.3F * radius, .colour = palette::outside, .align = 0.5F, .is_bold = true});
    face.min.y = middle.y + radius + 10;
  }
  if (!game_.results().teams().empty()) add_teammates(contender.id, face);
}

void Board::add_teammates(std::uint32_t team, const Rect& area) {
  std::vector<std::string> names;
  for (const v1::Player& player : game_.results().players()) {
    if (player.team() == team && !(player.away() && player.score() == 0))
      names.push_back(player.name());
  }
  const float pitch = std::clamp(area.size().y / static_cast<float>(names.size() + 1), 32.F, 54.F);
  const auto rows = static_cast<std::size_t>(std::max(area.size().y / pitch, 0.0F));
  if (rows > 0 && names.size() > rows) {
    names[rows - 1] = "and " + ui::grouped(names.size() - rows + 1) + " more";
  }
  names.resize(std::min(names.size(), rows));
  for (Vec2 at{area.middle().x, area.min.y + pitch / 2}; const std::string& name : names) {
    sheet_.write(name, at,
                 {.size = 0.7F * pitch, .align = 0.5F, .width = area.size().x, .kind = "player"});
    at.y += pitch;
  }
}

void Board::add_runners_up(std::span<const Contender> rows, const Rect& card, std::size_t columns) {
  sheet_.plate(card, corner, backing);
  const Rect inner = card.grown(-12);
  const std::size_t in_a_column = (rows.size() + columns - 1) / columns;
  const Vec2 cell{inner.size().x / static_cast<float>(columns),
                  inner.size().y / static_cast<float>(in_a_column)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t column = i / in_a_column;
    const Vec2 at = inner.min + Vec2{cell.x * static_cast<float>(column),
                                     cell.y * static_cast<float>(i % in_a_column)};
    add_row(rows[i], {at, at + cell});
  }
}

void Board::add_trends(const Rect& card) {
  const v1::Results& results = game_.results();
  const float size = std::clamp(card.size().y / 16, 20.0F, 30.0F);
  sheet_.plate(card, corner, backing);
  sheet_.write("How the flock evolved", {card.middle().x, card.min.y + 1.3F * size},
               {.size = 1.15F * size, .align = 0.5F, .is_bold = true});
  std::vector<std::vector<float>> lines;
  float low = -1;
  float high = 1;
  for (const v1::Results::Trend& trend : results.trends()) {
    if (lines.size() == palette::series.size()) break;
    for (const float change : lines.emplace_back(changes_of(trend))) {
      low = std::min(low, change);
      high = std::max(high, change);
    }
  }
  const std::size_t legend_rows = (lines.size() + 1) / 2;
  const float legend = card.max.y - size * (1.4F * static_cast<float>(legend_rows) + 0.5F);
  const Rect plot{card.min + Vec2{4.2F, 2.9F} * size,
                  {card.max.x - 1.4F * size, legend - 1.6F * size}};
  const auto level = [&](float change) {
    return std::lerp(plot.max.y, plot.min.y, (change - low) / (high - low));
  };
  Lettering axis{.size = 0.85F * size, .colour = quiet, .align = 1};
  for (const float change : {0.0F, low, high}) {
    const float y = level(change);
    if (change != 0 && std::abs(y - level(0)) < size) continue;
    sheet_.line({plot.min.x, y}, {plot.max.x, y}, 1, quiet.faded(change == 0 ? 0.6F : 0.2F));
    sheet_.write(percent_text(change), {plot.min.x - 12, y}, axis);
  }
  sheet_.write(clock_text(results.seconds()), plot.max + Vec2{0, 0.9F * size}, axis);
  axis.align = 0;
  sheet_.write(clock_text(0), {plot.min.x, plot.max.y + 0.9F * size}, axis);

  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].size() < 2) continue;
    const float step = plot.size().x / static_cast<float>(lines[i].size() - 1);
    Path path;
    for (const float change : lines[i]) {
      path.push_back(
          sheet_.pixel_of({plot.min.x + step * static_cast<float>(path.size()), level(change)}));
    }
    const Colour colour = palette::series[i];
    sheet_.in_pixels().curve(path, 0.13F * size * board_unit(frame_.camera.picture()), colour);
    const float width = card.size().x / 2 - size;
    const std::size_t row = i / 2;
    const Vec2 at{card.min.x + 1.4F * size + width * static_cast<float>(i % 2),
                  legend + size * (1.4F * static_cast<float>(row) + 0.7F)};
    sheet_.line(at, at + Vec2{size, 0}, 0.15F * size, colour);
    sheet_.write(results.trends(static_cast<int>(i)).name() + " " + percent_text(lines[i].back()),
                 at + Vec2{1.5F * size, 0},
                 {.size = size,
                  .colour = mixed(colour, palette::white, 0.3F),
                  .width = width - 2 * size,
                  .shrinks = true,
                  .kind = "trend"});
  }
}

}  // namespace boids::viewer
