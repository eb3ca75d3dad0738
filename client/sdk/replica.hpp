#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/wire/messages.hpp"

namespace boids::sdk {

/// What a client knows of its session, apart from what moves. Events keep it current.
struct Replica {
  std::string session;
  v1::Member you;
  std::vector<v1::Parameter> parameters;
  std::map<std::string, v1::Value> settings;
  v1::Layout layout;
  std::map<std::uint32_t, v1::Thing> things;
  std::map<std::uint32_t, v1::Member> members;
  v1::Pace pace;
  v1::Policy policy;
  std::size_t max_message_bytes = 0;
  v1::Bookmarks bookmarks{};
  v1::ScenarioValues scenario_values{};
  v1::Presentation presentation{};
  v1::Game game{};
  std::map<std::uint32_t, v1::Player> players{};
  std::vector<v1::Rights> rights_by_role{};
  /// This release's own until a state brings the table. Recordings of older releases have none.
  std::vector<v1::ThingTraits> thing_kinds = wire::thing_traits();

  static Replica from(const v1::Welcome& welcome);
  void apply(const v1::Update& update);
  /// As a change from nothing.
  v1::Update state() const;

  Space space() const;
  /// The parameter behind a bare key, a species.NAME.KEY or a zone.NAME.KEY. Null if the server did
  /// not describe it.
  const v1::Parameter* parameter_of(std::string_view key) const;
  const v1::Slider& slider_of(const v1::Parameter& parameter) const;
  const v1::ThingTraits& traits_of(v1::Thing::Kind kind) const;
  /// This member's own. Outside a session they bar nothing.
  const v1::Rights& rights() const;
  /// Whether it is one of several species.
  bool can_single_out(const std::string& species) const;
  bool has_game() const { return game.phase() != v1::Game::PHASE_UNSPECIFIED; }
  /// This member's, or null if it takes no part.
  const v1::Player* own_player() const;
  bool is_admin() const { return you.role() == v1::ROLE_ADMIN; }
  bool may_play() const { return rights().why_not_play().empty(); }
  bool may_edit() const { return rights().why_not_edit().empty(); }
  bool may_change_rules() const { return rights().why_not_rules().empty(); }
};

}  // namespace boids::sdk
