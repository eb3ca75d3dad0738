// What the Board shows a room before a round.
#include "client/viewer/games/board.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {

std::string Board::outlook() const {
  if (game_.has_ends_at())
    return "The next round starts in " + clock_text(seconds_left(game_, frame_.scene));
  return marks_.is_host ? "Press Start when everyone is here" : "Waiting for the host to start";
}

void Board::add_title(const std::string& title, const std::string& below, const char* kind) {
  sheet_.in_pixels().rectangle(frame_.camera.picture(), palette::outside.faded(0.45F));
  const float height = stage().min.y;
  const auto write = [&](const std::string& text, float y, Lettering lettering) {
    lettering.align = 0.5F;
    lettering.width = size_.x - 2 * margin;
    lettering.shrinks = lettering.is_outlined = true;
    sheet_.write(text, {size_.x / 2, y * height}, lettering);
  };
  write(title, 0.36F,
        {.size = std::min(0.4F * height, 0.07F * size_.x), .is_bold = true, .kind = kind});
  write(below, 0.76F, {.size = 0.19F * height, .colour = bright});
}

void Board::add_lobby() {
  add_title(game_.goal(), outlook(), "goal");
  Rect players = stage();
  if (marks_.invitation != nullptr) {
    Rect card = players;
    const auto axis = is_narrow() ? &Vec2::y : &Vec2::x;
    card.max.*axis = card.min.*axis + (is_narrow() ? 0.62F : 0.5F) * card.size().*axis - margin / 2;
    players.min.*axis = card.max.*axis + margin;
    add_invitation(card);
  }
  add_players(players);
}

void Board::add_qr_code(Vec2 middle, float side) {
  marks_.invitation->draw_qr_code(
      sheet_.pixel_of(middle), side * board_unit(frame_.camera.picture()),
      [this](const Rect& area, Colour colour) { sheet_.in_pixels().rectangle(area, colour); });
}

void Board::add_invitation(const Rect& card) {
  const Invitation& invitation = *marks_.invitation;
  sheet_.plate(card, corner, backing);
  const auto [width, height] = card.size();
  const auto level = [&](float part) { return card.min + Vec2{width / 2, part * card.size().y}; };
  add_qr_code(level(0.33F), std::min(0.6F * height, width - 2 * margin));
  const auto write = [&](const std::string& text, float part, Lettering lettering) {
    lettering.align = 0.5F;
    lettering.width = card.size().x - 2 * margin;
    lettering.shrinks = true;
    sheet_.write(text, level(part), lettering);
  };
  write(invitation.can_be_typed() ? "Scan this, or open the address and type the code"
                                  : "Scan this to join",
        0.675F, {.size = std::max(0.034F * height, 20.0F), .colour = quiet});
  write(invitation.address, 0.765F, {.size = 0.075F * height, .kind = "address"});
  if (invitation.can_be_typed())
    write(invitation.code, 0.885F,
          {.size = 0.12F * height, .colour = bright, .is_bold = true, .kind = "join code"});
  if (invitation.warning.empty()) return;
  sheet_.write(invitation.warning, {size_.x / 2, stage().max.y + 18},
               {.size = 22,
                .colour = gold,
                .align = 0.5F,
                .width = size_.x - 2 * margin,
                .shrinks = true,
                .is_outlined = true});
}

void Board::add_small_invitation(const Rect& card, const char* heading) {
  sheet_.plate(card, corner, backing);
  const float height = card.size().y;
  add_qr_code(card.min + Vec2{height, height} * 0.5F, height - 16);
  const Vec2 at{card.min.x + height + 10, card.middle().y};
  const float width = card.max.x - at.x - 16;
  sheet_.write(heading, at - Vec2{0, 0.29F * height},
               {.size = 0.16F * height, .colour = quiet, .width = width});
  sheet_.write(marks_.invitation->address, at - Vec2{0, 0.04F * height},
               {.size = 0.2F * height, .width = width, .shrinks = true, .kind = "address"});
  if (!marks_.invitation->can_be_typed()) return;
  sheet_.write(marks_.invitation->code, at + Vec2{0, 0.26F * height},
               {.size = 0.27F * height,
                .colour = bright,
                .width = width,
                .shrinks = true,
                .is_bold = true,
                .kind = "join code"});
}

void Board::add_players(const Rect& card) {
  std::vector<const v1::Player*> players;
  for (const auto& [id, player] : frame_.replica.players) {
    if (!player.away()) players.push_back(&player);
  }
  // People before bots, and the newest first, since it is they who look for their names.
  std::ranges::sort(players, std::ranges::greater{}, [](const v1::Player* each) {
    return std::pair(each->member() != 0, each->id());
  });
  const auto bots = static_cast<std::size_t>(std::ranges::count(players, 0U, &v1::Player::member));
  sheet_.plate(card, corner, backing);
  sheet_.write(ui::grouped(players.size() - bots, "player") +
                   (bots > 0 ? " and " + ui::grouped(bots, "bot") : ""),
               {card.middle().x, card.min.y + 46},
               {.size = 36,
                .colour = quiet,
                .align = 0.5F,
                .width = card.size().x - margin,
                .shrinks = true});

  // The largest names of which all fit whole, or else as many as can be read. A column's width is
  // counted in pitches, and one very long name must not make all the others small.
  constexpr float narrowest = 5.2F;
  float wanted = narrowest;
  for (const v1::Player* const each : players) {
    const Rect name = sheet_.area_of(each->name(), {}, {.size = 0.6F * 50, .is_bold = true});
    wanted = std::clamp(name.size().x / 50 + 1, wanted, 11.0F);
  }
  const Rect grid{card.min + Vec2{margin, 84}, card.max - Vec2{margin, 12}};
  const auto fitting = [&grid](float pitch, float column) {
    return std::pair(
        std::max(static_cast<std::size_t>(grid.size().x / (column * pitch)), std::size_t{1}),
        std::max(static_cast<std::size_t>(grid.size().y / pitch), std::size_t{1}));
  };
  float pitch = 72;
  const auto is_short_of_room = [&] {
    const auto [across, down] = fitting(pitch, wanted);
    return across * down < players.size() || wanted * pitch > grid.size().x;
  };
  while (pitch > 30 && is_short_of_room()) pitch -= 2;
  while (wanted > narrowest && is_short_of_room()) wanted = std::max(wanted - 0.5F, narrowest);
  const auto [columns, rows] = fitting(pitch, wanted);
  const float width = grid.size().x / static_cast<float>(columns);
  for (std::size_t i = 0; i < std::min(players.size(), columns * rows); ++i) {
    const std::size_t row = i / columns;
    const Vec2 at = grid.min + Vec2{width * static_cast<float>(i % columns),
                                    pitch * (static_cast<float>(row) + 0.5F)};
    Lettering lettering{.size = 0.6F * pitch, .colour = quiet, .width = width - 0.8F * pitch};
    if (i + 1 == columns * rows && i + 1 < players.size()) {
      sheet_.write("and " + ui::grouped(players.size() - i) + " more", at, lettering);
      continue;
    }
    const v1::Player& player = *players[i];
    sheet_.dot(at + Vec2{0.25F * pitch, 0}, 0.17F * pitch, Colour::of(player.colour()));
    lettering.is_bold = player.member() != 0;
    if (lettering.is_bold)
      lettering.colour = mixed(Colour::of(player.colour()), palette::white, 0.2F);
    lettering.kind = "player";
    sheet_.write(player.name(), at + Vec2{0.62F * pitch, 0}, lettering);
  }
}

}  // namespace boids::viewer
