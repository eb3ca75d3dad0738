#pragma once

#include <variant>

#include "boids/v1/protocol.pb.h"
#include "boids/v1/requests.pb.h"
#include "common/core/result.hpp"
#include "server/session/commands/requests.hpp"
#include "server/stream/view.hpp"

namespace boids::gateway {

/// A chunk of an import or an edit that was kept. It is acknowledged, but the session has nothing
/// to do yet.
struct Incomplete {};

struct CreateSession {
  std::string name;
  session::Reset start;
};

/// A request that concerns the server. The code that carries it out checks its values.
using HostingRequest =
    std::variant<v1::ListSessions, v1::GetCluster, CreateSession, v1::CopySession,
                 v1::DeleteSession, v1::Kick, v1::CreateToken, v1::ListTokens, v1::RevokeToken>;
using Decoded = std::variant<session::Command, session::Read, Incomplete, HostingRequest,
                             v1::ListScenarios, v1::GetTime>;

Result<sim::Cursor> decode_cursor(const v1::Cursor& given);
/// `field` names them in an error.
Result<sim::VectorsById> decode_vectors(const v1::Vectors& given, const std::string& field);

/// The parts of an input that act on the world.
struct PointingInput {
  std::optional<sim::Cursor> cursor{};
  std::optional<Point> steering{};
  std::shared_ptr<const sim::VectorsById> pushes{};

  friend bool operator==(const PointingInput&, const PointingInput&) = default;
};
Result<PointingInput> decode_input(const v1::Input& input);

/// `view` may be null.
Result<std::optional<stream::View>> decode_view(const v1::View* view);

/// Turns one connection's requests into checked values, and collects those that come in chunks.
class Decoder {
 public:
  static constexpr int max_settings = 1000;

  Result<Decoded> decode(const v1::Request& request, std::uint64_t boid_limit);

 private:
  Result<Decoded> add_chunk(const v1::ImportBoids& chunk, std::uint64_t boid_limit);
  Result<Decoded> add_chunk(const v1::EditBoids& chunk, std::uint64_t boid_limit);

  BoidTable import_;
  sim::BoidEdit edit_;
  std::uint32_t edit_chunks_ = 0;
};

inline constexpr int max_step_cursors = 1000;
inline constexpr int max_steered = 2000;

/// Checks a step and its actions, as far as that can be done without the world.
Result<session::Step> decode_step(const v1::Step& step);

/// Whether a token's role and scope allow a request. A session's lock is for the session to check.
Result<> check_permission(const v1::Token& token, const v1::Request& request);

}  // namespace boids::gateway
