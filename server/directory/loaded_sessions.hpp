#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/net/background_queue.hpp"
#include "server/session/threads/runner.hpp"

namespace boids::directory {

/// A session stays awake while anyone holds a handle to it.
using Handle = std::shared_ptr<session::Runner>;
using Finished = std::function<void(const Result<>&)>;

/// The summary includes the members.
v1::SessionInfo summary_of(const session::Runner& runner);

/// The sessions that are in this server's memory: wakes them, and puts idle ones to sleep. Belongs
/// to the network thread, as do its callbacks.
class LoadedSessions {
 public:
  struct Settings {
    session::Runner::Settings runner{};
    Duration sleep_after = std::chrono::minutes(1);
  };
  using OnLoaded = std::function<void(const Result<Handle>&)>;
  using Slept = std::function<void(const v1::SessionInfo&, const session::Lease&)>;

  LoadedSessions(net::Loop& loop, store::Archive& archive, Settings settings, Slept slept);
  ~LoadedSessions();

  /// True also while the session is being loaded.
  bool has(const std::string& name) const { return entries_.contains(name); }
  std::map<std::string, std::shared_ptr<session::Lease>> leases() const;
  /// The session must be one that it has().
  std::uint64_t fence_of(const std::string& name) const { return entries_.at(name).lease->fence; }

  /// Loads the session, unless it is in memory or loading already. The lease is used only for a new
  /// load.
  void open(const std::string& name, std::shared_ptr<session::Lease> lease, OnLoaded then);
  /// Starts a session from a state that the archive already holds.
  void add(const std::string& name, session::State state);
  /// Stops it without storing anything. Nobody may use a handle to it from now on.
  void evict(const std::string& name);

  std::vector<Handle> awake() const;
  /// Empty if all is well.
  std::vector<std::string> troubles() const;

  /// For calls to the archive. Each job runs after the sessions evicted before it have stopped.
  net::BackgroundQueue& background() { return background_; }

  /// Stops every clock for good, and stores every session exactly.
  void close(Finished finished);
  bool is_closed() const { return closed_; }

 private:
  struct Entry {
    std::shared_ptr<session::Lease> lease;
    Handle runner{};  ///< Null while it is waking.
    std::vector<OnLoaded> waiting{};
    Time last_used{};
    Duration silence{};
    /// Not 0 while it is being stored in order to sleep. The number tells this attempt from earlier
    /// ones.
    std::uint64_t sleep_attempt = 0;
  };

  void on_loaded(const std::string& name, const session::Lease* lease,
                 const Result<Handle>& runner);
  void discard(Handle runner);
  void poll();
  void put_to_sleep(const std::string& name, Entry& entry);

  net::Loop& loop_;
  store::Archive& archive_;
  Settings settings_;
  Slept slept_;
  std::map<std::string, Entry> entries_;
  std::uint64_t sleep_attempts_ = 0;
  bool closed_ = false;
  net::Timer timer_;
  net::BackgroundQueue background_;
};

}  // namespace boids::directory
