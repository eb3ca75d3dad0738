#pragma once

#include <cstdint>
#include <string>

#include "server/session/commands/limits.hpp"
#include "server/session/state.hpp"
#include "server/store/interfaces/archive.hpp"

namespace boids::directory {

/// The session that a server's flags describe, and that clients enter unless they name another.
inline const std::string main_session = "main";

struct Launch {
  sim::Scenario scenario;
  /// Tells these scenario flags from any others. Empty if there were none.
  std::string flags;
  /// Start the scenario even where the stored world would be resumed.
  bool fresh = false;
  /// The limit on the boids of all sessions, which the scenario must fit.
  std::uint64_t total_boids = UINT64_MAX;
};

v1::SessionInfo summary_of(const std::string& name, const session::State& state);
/// Of every session, by name and without members. One that is damaged has nothing but its name.
std::vector<v1::SessionInfo> parse_summaries(const store::Archive::Summaries& stored);
inline bool is_damaged(const v1::SessionInfo& summary) { return !summary.has_policy(); }
/// Logs that a summary or a replaced world is damaged, and has the archive keep its bytes.
void report_damage(store::Archive& archive, const std::string& name, store::Archive::Part part);

Result<> create_state(store::Archive& archive, const std::string& name,
                      const session::State& state);
Result<session::State> load_state(store::Archive& archive, const std::string& name);
/// Loads it for the server that is going to run it, and reports a damaged replaced world.
Result<session::State> wake_state(store::Archive& archive, const std::string& name);

/// Creates the main session.
Result<session::State> start_main(store::Archive& archive, const Launch& launch,
                                  const session::WorldLimits& limits);
/// Resumes the stored main session, or starts it anew if the launch asks for that, and logs which.
Result<session::State> resume_main(store::Archive& archive, const Launch& launch,
                                   const session::WorldLimits& limits);

}  // namespace boids::directory
