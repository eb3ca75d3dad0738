#include "client/viewer/games/standings.hpp"

#include <fmt/format.h>

#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {

std::string Contender::score_text() const {
  return ui::grouped(score) + (out_of ? " of " + ui::grouped(*out_of) : "");
}

std::vector<Contender> standings(const sdk::Replica& replica, const v1::Player* own) {
  const v1::Game& game = replica.game;
  const bool is_final = game.phase() == v1::Game::PHASE_RESULTS;
  std::vector<Contender> all;
  for (const v1::Team& team : is_final ? game.results().teams() : game.teams()) {
    const auto number = static_cast<std::uint32_t>(all.size() + 1);
    all.push_back({number, team.name(), Colour::of(team.colour()), team.score(),
                   team.has_out_of() ? std::optional(team.out_of()) : std::nullopt, 0,
                   own != nullptr && own->team() == number});
  }
  const auto add = [&](const v1::Player& player) {
    if (player.away() && player.score() == 0) return;
    all.push_back({player.id(), player.name(), Colour::of(player.colour()), player.score(),
                   std::nullopt, 0, own != nullptr && own->id() == player.id()});
  };
  if (all.empty() && is_final) {
    for (const v1::Player& player : game.results().players()) add(player);
  } else if (all.empty()) {
    for (const auto& [id, player] : replica.players) add(player);
  }
  std::ranges::stable_sort(all, std::ranges::greater{}, &Contender::score);
  for (std::uint32_t i = 0; i < all.size(); ++i)
    all[i].place = i > 0 && all[i].score == all[i - 1].score ? all[i - 1].place : i + 1;
  return all;
}

std::string place_text(std::size_t place) {
  constexpr std::array endings{"th", "st", "nd", "rd"};
  const bool is_plain = place % 10 > 3 || place / 10 % 10 == 1;
  return std::to_string(place) + endings[is_plain ? 0 : place % 10];
}

float seconds_left(const v1::Game& game, const sdk::Moment& moment) {
  if (!game.has_ends_at()) return 0;
  const double left =
      (static_cast<double>(game.ends_at()) - moment.shown_tick()) / ticks_per_second;
  // The picture runs a little behind the events, so at first it is still of the phase before. For a
  // countdown that is another epoch, whose ticks mean nothing.
  constexpr float countdown = 3;
  if (game.phase() == v1::Game::PHASE_COUNTDOWN)
    return left > 0 && left < countdown ? static_cast<float>(left) : countdown;
  const double most = game.phase() == v1::Game::PHASE_PLAYING ? game.seconds() : 1e6;
  return static_cast<float>(std::clamp(left, 0.0, most));
}

std::string clock_text(float seconds) {
  const int whole = static_cast<int>(std::ceil(std::fmin(std::fmax(seconds, 0.0F), 1e6F)));
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

bool Gains::note(const sdk::Replica& replica, const sdk::Moment& moment, std::uint32_t player) {
  const std::optional<float> ticks = moment.ticks_since(std::exchange(last_, moment));
  if (!ticks || replica.game.phase() != v1::Game::PHASE_PLAYING) {
    scores_.clear();
    recent_.clear();
    return false;
  }
  for (auto& [id, gain] : recent_) gain.age += *ticks / lifetime;
  std::erase_if(recent_, [](const auto& each) { return each.second.age >= 1; });
  bool has_risen = false;
  for (const auto& [id, each] : replica.players) {
    std::uint32_t& known = scores_.try_emplace(id, each.score()).first->second;
    const std::uint32_t before = std::exchange(known, each.score());
    if (known <= before) continue;
    has_risen = has_risen || player == 0 || player == id;
    // A run of points adds up for a moment, or it could not be read.
    Gain& gain = recent_[id];
    if (gain.age > 0.6F) gain = {};
    gain.points += known - before;
  }
  return has_risen;
}

}  // namespace boids::viewer
