#include "client/viewer/games/game_input.hpp"

#include "client/viewer/games/standings.hpp"

namespace boids::viewer {
namespace {

Vec2 way_of_key(sf::Keyboard::Key key) {
  using Keys = sf::Keyboard;
  if (key == Keys::Left || key == Keys::A) return {-1, 0};
  if (key == Keys::Right || key == Keys::D) return {1, 0};
  if (key == Keys::Up || key == Keys::W) return {0, -1};
  if (key == Keys::Down || key == Keys::S) return {0, 1};
  return {};
}

}  // namespace

bool GameInput::has_creature() const {
  return remote_.replica().own_player() != nullptr &&
         remote_.replica().game.creature() != v1::Game::CREATURE_UNSPECIFIED;
}

bool GameInput::may_place() const {
  const sdk::Replica& replica = remote_.replica();
  // Not while the podium covers the world, or an admin's lobby does.
  const bool is_covered = replica.is_admin() ? is_between_rounds(replica.game)
                                             : replica.game.phase() == v1::Game::PHASE_RESULTS;
  return replica.own_player() != nullptr && replica.game.pieces() > 0 && !is_covered;
}

bool GameInput::take_key(sf::Keyboard::Key key, bool is_down) {
  if (!is_down) return keys_.erase(key) > 0;
  if (!has_creature() || way_of_key(key) == Vec2{}) return false;
  keys_.insert(key);
  pointer_.reset();
  return true;
}

void GameInput::let_go() {
  keys_.clear();
  pressed_at_.reset();
}

void GameInput::on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) {
  if (event.type == sf::Event::LostFocus) return let_go();
  if (event.type == sf::Event::MouseLeft) {
    if (!pressed_at_) pointer_.reset();
    return;
  }
  const std::optional<Vec2> before = std::exchange(pointer_, pixel);
  const bool plays = remote_.replica().own_player() != nullptr;
  if (event.type == sf::Event::MouseMoved) {
    if (!plays && pressed_at_ && before) camera_.drag(pixel - *before);
  } else if (plays && event.mouseButton.button != sf::Mouse::Left) {
    return;
  } else if (event.type == sf::Event::MouseButtonPressed) {
    if (over_world) pressed_at_ = camera_.brought_inside(camera_.point_in_open(pixel));
  } else if (const auto draft = drafted(); std::exchange(pressed_at_, std::nullopt) && draft) {
    if (draft->has_to() && length(camera_.to_screen(wire::vector_of(draft->to())) -
                                  camera_.to_screen(wire::vector_of(draft->at()))) < 5)
      return remote_.feed().tell("Hold the button down and drag to draw a wall");
    pending_.place_piece(*draft);
    has_placed_ = true;
  }
}

std::optional<v1::Thing> GameInput::drafted() const {
  if (!pressed_at_ || !pointer_ || !may_place()) return std::nullopt;
  const v1::Thing::Kind kind = *info(piece).places;
  const Vec3 end = camera_.brought_inside(camera_.point_in_open(*pointer_));
  if (!remote_.replica().traits_of(kind).two_ended())
    return thing_at(kind, camera_.space().point_at(end));
  const Vec2 start = pressed_at_->xy();
  v1::Thing wall = thing_at(kind, start);
  *wall.mutable_to() =
      wire::to_wire(Point(start + capped(end.xy() - start, remote_.replica().game.longest_wall())));
  return wall;
}

std::vector<EditPreview> GameInput::previews() const {
  std::vector<EditPreview> all = pending_.previews();
  if (const auto draft = drafted()) all.push_back({EditPreview::Kind::place, *draft});
  return all;
}

void GameInput::update(const sdk::Scene& scene, Time now) {
  pending_.forget_shown(scene, now);
  const v1::Player* const own = remote_.replica().own_player();
  Vec2 way;
  for (const sf::Keyboard::Key key : keys_) way += way_of_key(key);
  remote_.set_steering(keys_.empty() ? std::nullopt : std::optional(Point(unit(way))));
  std::optional<v1::Cursor> cursor;
  if (pointer_ && own != nullptr) {
    const sdk::Body* const creature = sdk::find_body(scene.creatures, own->id());
    const Vec3 at = creature != nullptr ? camera_.to_world(*pointer_, creature->at)
                                        : camera_.point_in_open(*pointer_);
    // With no height, so that the creature climbs and dives by itself.
    *cursor.emplace().mutable_at() = wire::to_wire(Point(camera_.brought_inside(at).xy()));
  }
  remote_.set_cursor(cursor);
  // Between rounds, the mouse may only be on its way to a button.
  const bool steers = !keys_.empty() || (cursor && !is_between_rounds(remote_.replica().game));
  if (!first_steered_ && has_creature() && steers) first_steered_ = now;
}

std::string GameInput::hint(Time now) const {
  // The mouse may move before the hint has been read.
  if (has_creature() && (!first_steered_ || now < *first_steered_ + std::chrono::seconds(3)))
    return "Steer with the mouse, the arrow keys or WASD";
  return may_place() && !has_placed_ ? "Drag to build a wall, or choose another piece and click"
                                     : "";
}

}  // namespace boids::viewer
