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
  v1::Things things;
  v1::Members members;
  v1::Pace pace;

  static Replica from(const v1::Welcome& welcome);
  void apply(const v1::Update& update);

  Space space() const { return {layout.width(), layout.height(), layout.wraps()}; }
};

}  // namespace boids::sdk
