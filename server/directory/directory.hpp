#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/directory/errands.hpp"
#include "server/directory/launch.hpp"
#include "server/session/runner.hpp"

namespace boids::directory {

/// Creates, wakes and finds a server's sessions, and puts idle ones to sleep. Belongs to the
/// network thread, and never waits for a disk once it has started. Every callback comes on that
/// thread.
class Directory {
 public:
  struct Settings {
    session::Runner::Settings runner{};
    std::uint64_t max_sessions = 100;
    Duration sleep_after = std::chrono::minutes(1);
  };

  /// A session stays awake while anyone holds one.
  using Handle = std::shared_ptr<session::Runner>;
  using Opened = std::function<void(const Result<Handle>&)>;
  using Finished = std::function<void(const Result<>&)>;

  Directory(net::Loop& loop, session::Archive& archive, Settings settings);
  ~Directory();

  /// Reads the list of sessions, and wakes the main one and those that run on.
  Result<> start(const Launch& launch);

  void open(const std::string& name, Opened opened);
  void create(const std::string& name, sim::Scenario scenario, bool paused, Opened opened);
  void copy(const std::string& from, const std::string& name, Opened opened);
  Result<> check_erasable(const std::string& name) const;
  /// Nobody may use a handle to it from now on.
  void erase(const std::string& name, Finished finished);

  /// Without URLs.
  std::vector<v1::SessionInfo> list() const;
  std::vector<Handle> awake() const;
  /// Empty if all is well.
  std::vector<std::string> troubles() const;

  /// Stops every clock for good, and stores every session exactly.
  void close(Finished finished);

 private:
  struct Entry {
    /// `dozing` is awake with its clock stopped, until its last state is stored.
    enum class Phase : std::uint8_t { asleep, waking, awake, dozing, erasing };
    Phase phase = Phase::asleep;
    v1::SessionInfo
        summary{};  ///< As it fell asleep. It has no name while the session is being created.
    Handle runner{};
    std::vector<Opened> waiting{};
    Time last_used{};
    Duration silence{};
    std::uint64_t doze = 0;  ///< Tells the latest attempt to sleep from earlier ones.
  };
  using Phase = Entry::Phase;

  Error not_found(const std::string& name) const;
  Result<> check_new(const std::string& name) const;
  void add(const std::string& name, std::function<session::State()> make, Opened opened);
  void wake(const std::string& name, std::function<Result<session::State>()> get_state);
  void look_round();
  void doze(const std::string& name, Entry& entry);

  net::Loop& loop_;
  session::Archive& archive_;
  Settings settings_;
  std::map<std::string, Entry> entries_;
  std::uint64_t dozes_ = 0;
  bool closed_ = false;
  net::Timer timer_;
  Errands errands_;
};

}  // namespace boids::directory
