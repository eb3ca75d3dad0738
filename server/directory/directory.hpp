#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/net/address.hpp"
#include "server/directory/cluster_state.hpp"
#include "server/directory/launch.hpp"
#include "server/directory/loaded_sessions.hpp"
#include "server/store/interfaces/registry.hpp"

namespace boids::directory {

/// Creates, finds and deletes sessions: those of one server, or of a cluster. Belongs to the
/// network thread, and never waits for a store once it has started. Every callback comes on that
/// thread.
class Directory {
 public:
  struct Settings {
    LoadedSessions::Settings sessions{};
    std::uint64_t max_sessions = 100;
    net::Url advertised{};
    Duration lease_length = std::chrono::seconds(4);  ///< In a cluster.
  };

  /// What it needs of whoever has the connections.
  struct Hooks {
    std::function<std::size_t()> connections = [] { return 0; };
    /// The session is no longer this server's, and its handles must be given up now.
    std::function<void(const std::string& name)> lost = [](const std::string&) {};
    /// Called for a server that is or was in the cluster, at least once.
    std::function<void(const std::string& url)> met = [](const std::string&) {};
  };

  /// Exactly one of the two is set.
  struct Found {
    Handle session{};
    std::string server{};  ///< The URL of the one that has it.
  };
  using Opened = std::function<void(const Result<Found>&)>;
  using Added = std::function<void(const Result<v1::SessionInfo>&)>;
  /// One state may answer many who asked.
  using SharedState = std::shared_ptr<const Result<ClusterState>>;
  using OnClusterState = std::function<void(const SharedState&)>;

  virtual ~Directory() = default;

  Hooks hooks;

  /// Creates the main session if there is none, and wakes those that run on.
  virtual Result<> start(const Launch& launch) = 0;

  virtual void open(const std::string& name, Opened opened) = 0;
  void create(const std::string& name, sim::Scenario scenario, bool paused, Added added);
  void copy(const std::string& from, const std::string& name, Added added);
  virtual Result<> check_erasable(const std::string& name) const;
  /// Deletes a session. Nobody may use a handle to it from now on.
  virtual void erase(const std::string& name, Finished finished) = 0;

  virtual void read_state(OnClusterState then) = 0;
  virtual std::size_t session_count() const = 0;
  /// The URLs of a cluster's live servers, this one's too. Empty outside a cluster.
  virtual std::vector<std::string> servers() const { return {}; }
  std::vector<Handle> awake() const { return sessions_.awake(); }
  /// Empty if all is well.
  virtual std::vector<std::string> troubles() const { return sessions_.troubles(); }

  /// Stops every clock for good, and stores every session exactly.
  virtual void close(Finished finished) { sessions_.close(std::move(finished)); }

 protected:
  /// Called on another thread.
  using Maker = std::function<Result<session::State>()>;

  Directory(net::Loop& loop, store::Archive& archive, Settings settings);

  static Error not_found(const std::string& name);
  Result<> check_room(std::size_t sessions) const;
  /// What this server says of itself, without its id.
  v1::ServerInfo report() const;
  LoadedSessions& sessions() { return sessions_; }
  store::Archive& archive() const { return archive_; }
  const Settings& settings() const { return settings_; }

  /// The caller has checked the form of the name.
  virtual void add(const std::string& name, Maker make, Added added) = 0;
  virtual void on_slept(const v1::SessionInfo& summary, const session::Lease& lease) = 0;

 private:
  store::Archive& archive_;
  Settings settings_;
  LoadedSessions sessions_;
};

std::unique_ptr<Directory> local_directory(net::Loop& loop, store::Archive& archive,
                                           Directory::Settings settings);
std::unique_ptr<Directory> cluster_directory(net::Loop& loop, store::Archive& archive,
                                             store::Registry& registry,
                                             Directory::Settings settings);

}  // namespace boids::directory
