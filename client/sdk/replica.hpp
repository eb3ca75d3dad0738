#pragma once

#include <map>
#include <string>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/core/space.hpp"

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

  static Replica from(const v1::Welcome& welcome);
  void apply(const v1::Update& update);
  /// As a change from nothing.
  v1::Update state() const;

  Space space() const { return {layout.width(), layout.height(), layout.wraps(), layout.depth()}; }
  /// The parameter behind a bare key or a species.NAME.KEY. Null if the server did not describe it.
  const v1::Parameter* parameter_of(std::string_view key) const;
  /// Whether it is one of several species.
  bool can_single_out(const std::string& species) const;
  bool is_admin() const { return you.role() == v1::ROLE_ADMIN; }
  /// To scare, lure and pilot.
  bool may_play() const {
    return is_admin() || (you.role() == v1::ROLE_PLAY && policy.lock() != v1::Policy::LOCK_ALL);
  }
  bool may_edit() const {
    return is_admin() || (may_play() && policy.lock() != v1::Policy::LOCK_EDITS);
  }
  bool may_change_rules() const {
    return is_admin() || (may_play() && policy.lock() == v1::Policy::LOCK_UNSPECIFIED);
  }
};

}  // namespace boids::sdk
