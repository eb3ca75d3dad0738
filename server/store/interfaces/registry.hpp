#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "boids/v1/hosting.pb.h"
#include "common/core/clock.hpp"
#include "common/core/result.hpp"
#include "server/store/interfaces/archive.hpp"

namespace boids::store {

/// Where a cluster's servers agree on who owns which session, as one of them sees it. Each call is
/// atomic, and may wait for the network.
///
/// A server holds its sessions under one lease, and each with a fencing number of its own. Only
/// once the lease has expired can a session go to another server, with a higher number.
class Registry {
 public:
  struct Renewal {
    /// Our sessions, with their fences. Other servers may have given us some, or taken some.
    std::map<std::string, std::uint64_t> held;
    /// The URLs of the live servers, sorted.
    std::vector<std::string> servers;
    /// Some of the sessions whose owners' leases have expired.
    std::vector<std::string> orphans;
    std::size_t sessions = 0;
  };

  struct Owner {
    enum class Kind : std::uint8_t { nobody, lapsed, us, other };
    Kind kind = Kind::nobody;
    std::string url{};
    std::uint64_t fence = 0;
  };

  /// All that the cluster has recorded, at one moment.
  struct Records {
    /// What each live server says of itself.
    std::vector<v1::ServerInfo> reports;
    /// A serialised SessionInfo for each session.
    Archive::Summaries summaries;
    /// The id of each session's server, by the session's name.
    std::map<std::string, std::string> owners;
  };

  virtual ~Registry() = default;

  /// Takes or extends our lease. The report lasts as long as the lease does.
  virtual Result<Renewal> renew(v1::ServerInfo report, Duration lease_length) = 0;
  /// Ends our lease now, so that other servers may take our sessions at once.
  virtual Result<> resign() = 0;

  /// `not_found` if there is no such session.
  virtual Result<Owner> owner_of(const std::string& name) = 0;
  /// Gives a session to the server with this id, or with none to nobody, unless it has a live
  /// owner. Returns the owner that it has afterwards.
  virtual Result<Owner> assign(const std::string& name, const std::string& server) = 0;
  /// Gives up a session, if it is still ours under this fence.
  virtual Result<> release(const std::string& name, std::uint64_t fence) = 0;

  virtual Result<Records> records() = 0;
  /// The URLs of the last few hundred servers, alive or not.
  virtual Result<std::vector<std::string>> past_servers() = 0;
};

}  // namespace boids::store
