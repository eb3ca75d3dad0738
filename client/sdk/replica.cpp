#include "client/sdk/replica.hpp"

#include <algorithm>

#include "common/core/text.hpp"

namespace boids::sdk {

Replica Replica::from(const v1::Welcome& welcome) {
  Replica replica{printable(welcome.session()),
                  welcome.you(),
                  {welcome.parameters().begin(), welcome.parameters().end()}};
  replica.max_message_bytes = welcome.max_message_bytes();
  replica.apply(welcome.state());
  return replica;
}

void Replica::apply(const v1::Update& update) {
  if (update.has_layout()) layout = update.layout();
  for (const v1::Thing& thing : update.things()) things[thing.id()] = thing;
  for (const std::uint32_t id : update.dropped_things()) things.erase(id);
  for (const v1::Member& member : update.members()) members[member.id()] = member;
  for (const std::uint32_t id : update.dropped_members()) members.erase(id);
  if (update.has_policy()) policy = update.policy();
  if (update.has_pace()) pace = update.pace();
  if (update.has_bookmarks()) bookmarks = update.bookmarks();
  if (update.has_scenario_values()) scenario_values = update.scenario_values();
  if (update.has_presentation()) presentation = update.presentation();
  if (update.has_game()) game = update.game();
  for (const v1::Player& player : update.players()) players[player.id()] = player;
  for (const std::uint32_t id : update.dropped_players()) players.erase(id);
  const v1::Scores& scores = update.scores();
  for (int i = 0; i < std::min(scores.player_size(), scores.score_size()); ++i) {
    if (const auto player = players.find(scores.player(i)); player != players.end())
      player->second.set_score(scores.score(i));
  }
  if (const auto& all = update.rights(); !all.empty())
    rights_by_role.assign(all.begin(), all.end());
  if (const auto& all = update.thing_kinds(); !all.empty())
    thing_kinds.assign(all.begin(), all.end());
  if (const auto own = members.find(you.id()); own != members.end()) you = own->second;
  for (const v1::Setting& setting : update.settings()) settings[setting.key()] = setting.value();
  for (const std::string& key : update.dropped_keys()) settings.erase(key);
}

v1::Update Replica::state() const {
  v1::Update all;
  *all.mutable_layout() = layout;
  *all.mutable_policy() = policy;
  *all.mutable_pace() = pace;
  all.mutable_thing_kinds()->Add(thing_kinds.begin(), thing_kinds.end());
  for (const auto& [id, thing] : things) *all.add_things() = thing;
  for (const auto& [id, member] : members) *all.add_members() = member;
  if (has_game()) *all.mutable_game() = game;
  for (const auto& [id, player] : players) *all.add_players() = player;
  for (const auto& [key, value] : settings) {
    v1::Setting& setting = *all.add_settings();
    setting.set_key(key);
    *setting.mutable_value() = value;
  }
  return all;
}

Space Replica::space() const {
  const v1::Axes& some = layout.wrapped_axes();
  return {layout.width(), layout.height(),
          layout.wraps() ? AxisSet(true) : AxisSet(some.x(), some.y(), some.z()), layout.depth()};
}

const v1::Parameter* Replica::parameter_of(std::string_view key) const {
  const std::string of_any_zone = "zone." + std::string(key.substr(key.rfind('.') + 1));
  if (key.starts_with("zone.")) key = of_any_zone;
  if (key.starts_with("species."))
    key.remove_prefix(key.find('.', std::string_view("species.").size()) + 1);
  const auto found = std::ranges::find(parameters, key, &v1::Parameter::key);
  return found != parameters.end() ? &*found : nullptr;
}

const v1::Slider& Replica::slider_of(const v1::Parameter& parameter) const {
  const auto own = std::ranges::find(scenario_values.sliders(), parameter.key(), &v1::Slider::key);
  return own != scenario_values.sliders().end() ? *own : parameter.slider();
}

const v1::ThingTraits& Replica::traits_of(v1::Thing::Kind kind) const {
  const auto found = std::ranges::find(thing_kinds, kind, &v1::ThingTraits::kind);
  return found != thing_kinds.end() ? *found : v1::ThingTraits::default_instance();
}

const v1::Rights& Replica::rights() const {
  for (const v1::Rights& row : rights_by_role) {
    if (row.role() == you.role() && row.demoted() == you.demoted()) return row;
  }
  return v1::Rights::default_instance();
}

const v1::Player* Replica::own_player() const {
  for (const auto& [id, player] : players) {
    if (player.member() == you.id() && you.id() != 0 && !player.away()) return &player;
  }
  return nullptr;
}

bool Replica::can_single_out(const std::string& species) const {
  const auto& all = layout.species();
  return all.size() > 1 && std::ranges::find(all, species, &v1::Species::name) != all.end();
}

}  // namespace boids::sdk
