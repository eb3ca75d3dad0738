#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "boids/v1/world.pb.h"
#include "common/core/result.hpp"

namespace boids::osc {

struct Message {
  std::string address;
  /// An argument that is not a number, a text or a flag becomes an empty value.
  std::vector<v1::Value> arguments{};
};

inline constexpr int max_bundle_depth = 8;

/// An error if this program was built without liblo.
Result<> check_support();

/// One message, or all those of a bundle, whose time is ignored. An error if any is malformed.
Result<std::vector<Message>> read_packet(std::string_view packet);

}  // namespace boids::osc
