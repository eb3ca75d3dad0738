#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/net/loop/keyed_background_queue.hpp"
#include "common/net/loop/single_flight.hpp"
#include "server/session/threads/runner.hpp"

namespace boids::directory {

/// A session stays awake while anyone holds a handle to it.
using Handle = std::shared_ptr<session::Runner>;
using Finished = std::function<void(const Result<>&)>;

/// For a server that stops before it could store a last checkpoint.
inline Error flight_not_stored(const Error& cause) {
  return cause.at("every acknowledged edit is stored, but the last seconds of flight are not");
}

/// The summary includes the members.
v1::SessionInfo summary_of(const session::Runner& runner);

/// The sessions that are in this server's memory: wakes them, and puts idle ones to sleep. Belongs
/// to the network thread, as do its callbacks.
class LoadedSessions {
 public:
  struct Settings {
    session::Runner::Settings runner{};
    Duration sleep_after = std::chrono::minutes(1);
    std::shared_ptr<session::BoidBudget> budget = std::make_shared<session::BoidBudget>();
  };
  using OnLoaded = std::function<void(const Result<Handle>&)>;
  /// Called on another thread. The archive must hold the state that it returns.
  using Loader = std::function<Result<session::State>()>;
  using Slept = std::function<void(const v1::SessionInfo&, const session::Lease&)>;

  LoadedSessions(net::Loop& loop, store::Archive& archive, Settings settings, Slept slept);
  ~LoadedSessions();

  /// True also while the session is being loaded.
  bool has(const std::string& name) const { return slots_.contains(name); }
  std::map<std::string, std::shared_ptr<session::Lease>> leases() const;
  /// The session must be one that it has().
  std::uint64_t fence_of(const std::string& name) const { return slots_.at(name).lease->fence; }

  /// Loads the session, unless it is in memory or loading already. The lease and the loader are
  /// used only for a new load. With no loader, the session is read from the archive.
  void open(const std::string& name, std::shared_ptr<session::Lease> lease, OnLoaded then,
            Loader loader = nullptr);
  /// Stops it without storing anything. Nobody may use a handle to it from now on.
  void evict(const std::string& name);

  std::vector<Handle> awake() const;
  /// Empty if all is well.
  std::vector<std::string> troubles() const;

  /// For calls to the archive, by the session's name, so that no session waits for another. A job
  /// runs after its session has stopped, if that was evicted before.
  net::KeyedBackgroundQueue& background() { return background_; }

  /// Stops every clock for good, and stores every session exactly.
  void close(Finished finished);
  bool is_closed() const { return closed_; }

 private:
  struct Slot {
    std::shared_ptr<session::Lease> lease;
    Handle runner{};  ///< Null while it is waking.
    /// The runner as background jobs know it, which is before `runner` is set.
    std::shared_ptr<std::weak_ptr<session::Runner>> loaded{};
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
  void check_archive();
  void store_all(const Finished& finished);
  void put_to_sleep(const std::string& name, Slot& slot);

  net::Loop& loop_;
  store::Archive& archive_;
  Settings settings_;
  Slept slept_;
  std::map<std::string, Slot> slots_;
  std::uint64_t sleep_attempts_ = 0;
  bool closed_ = false;
  net::SingleFlight<Result<>> archive_checks_;
  std::optional<Error> archive_trouble_;
  net::Timer timer_;
  net::KeyedBackgroundQueue background_;
};

}  // namespace boids::directory
