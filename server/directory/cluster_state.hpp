#pragma once

#include <map>
#include <string>
#include <vector>

#include "boids/v1/hosting.pb.h"

namespace boids::directory {

/// Every server and every session, at one moment. A server that runs alone is a cluster of one.
struct ClusterState {
  /// Each with its sessions and its load, by URL.
  std::vector<v1::ServerInfo> servers;
  /// By name, and without their own URLs.
  std::vector<v1::SessionInfo> sessions;

  /// `reports` are what the live servers say of themselves, and `owners` the server's id for each
  /// session that has one. A session whose owner is not among those is asleep.
  static ClusterState of(std::vector<v1::ServerInfo> reports, std::vector<v1::SessionInfo> stored,
                         const std::map<std::string, std::string>& owners);

  /// Null if there is none.
  const v1::SessionInfo* find(const std::string& name) const;
  /// The id of the least loaded server, which is charged with the session from now on. Empty if
  /// there is none.
  std::string place(const v1::SessionInfo& session);
};

}  // namespace boids::directory
