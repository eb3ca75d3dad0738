#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::store {

/// The format in which sessions are written. Every earlier one is read; stored.proto says what each
/// adds. Raising it raises the data directory's version, and Redis's layout must be raised with it.
inline constexpr std::uint32_t newest_format = 3;

/// Where sessions are kept, as the serialised messages of stored.proto. Any thread may call it, and
/// a call may wait for a disk. Calls for one session come one at a time.
class Archive {
 public:
  struct Content {
    /// Saving one discards the entries before it.
    std::optional<std::string> checkpoint{};
    /// Saving an empty one removes it. One that is damaged loads as empty.
    std::optional<std::string> replaced{};
    std::vector<std::string> entries{};
    /// By name. Saving one replaces that one alone, or if it is empty removes it. One that is
    /// damaged loads as empty.
    std::map<std::string, std::string> bookmarks{};
  };
  /// By the session's name. One that is damaged is empty.
  using Summaries = std::map<std::string, std::string>;
  /// `worlds` are the checkpoint, the entries and the replaced world.
  enum class Part : std::uint8_t { summary, replaced, worlds };

  virtual ~Archive() = default;

  virtual Result<Summaries> summaries() = 0;
  virtual Result<Content> load(const std::string& name) = 0;
  /// An error if the name is taken.
  virtual Result<> create(const std::string& name, const std::string& summary,
                          const Content& content) = 0;
  /// Adds to what is kept, whole or not at all, and returns once that would survive a power cut.
  /// An archive that servers share takes it only with the fence of a lease that still holds.
  virtual Result<> save(const std::string& name, const std::string& summary, const Content& added,
                        std::uint64_t fence) = 0;
  virtual Result<> erase(const std::string& name) = 0;
  /// Moves a damaged part to where nothing overwrites it. A summary is copied instead.
  virtual Result<> set_aside(const std::string& name, Part part) = 0;

  /// An error if what is kept would not be found after a restart. Call it regularly.
  virtual Result<> check() { return Done{}; }
  /// The same before the server stops, when it does all that it can to put that right.
  virtual Result<> check_for_exit() { return Done{}; }
};

inline Error name_is_taken(const std::string& name) {
  return {"there is already a session " + name, "name", Error::Code::name_taken};
}

}  // namespace boids::store
