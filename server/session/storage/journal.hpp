#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/session/state.hpp"
#include "server/store/interfaces/archive.hpp"

namespace boids::session {

struct Stored {
  /// False if there was no room for the world that `restore` brings back.
  bool has_replaced_world = true;
  /// False if there was no room for the new bookmarks.
  bool has_bookmarks = true;
};

/// What a session wants stored. An empty one stores nothing, but its callbacks still wait for the
/// writes before it.
struct Write {
  std::optional<State> checkpoint{};
  bool with_replaced = false;
  std::vector<std::string> entries{};
  std::string summary{};
  /// By name. None removes it.
  std::map<std::string, std::optional<Bookmark>> bookmarks{};
  /// Each is called once, on the journal's thread.
  std::vector<std::function<void(const Result<Stored>&)>> callbacks{};
  /// The journal turns the checkpoint into this, so as not to hold its world while the disk works.
  store::Archive::Content serialised{};

  /// Adds a later write to this one. If that has a checkpoint, it replaces the earlier checkpoint
  /// and entries.
  void absorb(Write later);
};

/// Stores one session's writes in order, on a thread of its own. Those that come while the disk is
/// busy go together in the next commit. One that fails is tried again until it succeeds.
class Journal {
 public:
  static constexpr std::size_t max_waiting_edits = 4096;
  static constexpr std::size_t max_waiting_bytes = std::size_t{32} << 20U;

  Journal(store::Archive& archive, std::string session, std::uint64_t fence);

  /// Never waits.
  void submit(Write write);
  /// An error while writes fail, or too many wait.
  Result<> takes_edits() const;
  bool failing() const;

 private:
  void run(const std::stop_token& stop);
  Result<Stored> save(Write& write);

  store::Archive& archive_;
  const std::string session_;
  const std::uint64_t fence_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<Write> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::optional<Error> failure_;
  std::jthread thread_;
};

}  // namespace boids::session
