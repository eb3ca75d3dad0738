#include "server/directory/cluster_state.hpp"

#include <algorithm>

namespace boids::directory {
namespace {

/// What fills a slow core. docs/performance.md has the figures of a fast one.
constexpr double boids_to_a_core = 125'000;
constexpr double members_to_a_core = 500;
/// Only a guess, which spreads small sessions evenly.
constexpr double sessions_to_a_core = 100;

void charge(v1::ServerInfo& server, const v1::SessionInfo& session) {
  const double cores = 1 / sessions_to_a_core + session.boids() / boids_to_a_core +
                       session.members_size() / members_to_a_core;
  server.set_load(server.load() + cores / std::max(server.cores(), 1U));
  *server.add_sessions() = session;
}

}  // namespace

ClusterState ClusterState::of(std::vector<v1::ServerInfo> reports,
                              std::vector<v1::SessionInfo> stored,
                              const std::map<std::string, std::string>& owners) {
  ClusterState state{std::move(reports), std::move(stored)};
  std::ranges::sort(state.servers, {}, [](const v1::ServerInfo& each) { return each.url(); });
  std::map<std::string, v1::ServerInfo*> by_id;
  std::map<std::pair<std::string, std::string>, v1::SessionInfo> reported;
  for (v1::ServerInfo& server : state.servers) {
    by_id[server.id()] = &server;
    for (v1::SessionInfo& session : *server.mutable_sessions())
      reported[{server.id(), session.name()}].Swap(&session);
    server.clear_sessions();
  }
  for (v1::SessionInfo& session : state.sessions) {
    const auto owner = owners.find(session.name());
    const auto server = owner == owners.end() ? by_id.end() : by_id.find(owner->second);
    session.set_asleep(server == by_id.end());
    if (session.asleep()) continue;
    // A report may be half a second old, but what is stored has every acknowledged edit.
    if (const auto live = reported.find({server->first, session.name()}); live != reported.end()) {
      *session.mutable_members() = live->second.members();
      if (!session.paused() && !live->second.paused()) session.set_tick(live->second.tick());
    }
    session.set_server(server->second->url());
    charge(*server->second, session);
  }
  return state;
}

const v1::SessionInfo* ClusterState::find(const std::string& name) const {
  const auto found =
      std::ranges::find_if(sessions, [&](const auto& each) { return each.name() == name; });
  return found == sessions.end() ? nullptr : &*found;
}

std::string ClusterState::place(const v1::SessionInfo& session) {
  const auto least =
      std::ranges::min_element(servers, {}, [](const auto& each) { return each.load(); });
  if (least == servers.end()) return "";
  charge(*least, session);
  return least->id();
}

}  // namespace boids::directory
