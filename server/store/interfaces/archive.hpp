#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::store {

/// Where sessions are kept, as the serialised messages of stored.proto. Any thread may call it, and
/// a call may wait for a disk.
class Archive {
 public:
  struct Content {
    /// Saving one discards the entries before it.
    std::optional<std::string> checkpoint{};
    std::optional<std::string> replaced{};
    std::vector<std::string> entries{};
  };

  virtual ~Archive() = default;

  /// Of every session.
  virtual Result<std::vector<std::string>> summaries() = 0;
  virtual Result<Content> load(const std::string& name) = 0;
  /// An error if the name is taken.
  virtual Result<> create(const std::string& name, const std::string& summary,
                          const Content& content) = 0;
  /// Adds to what is kept, whole or not at all, and returns once that would survive a power cut.
  /// An archive that servers share takes it only with the fence of a lease that still holds.
  virtual Result<> save(const std::string& name, const std::string& summary, const Content& added,
                        std::uint64_t fence) = 0;
  virtual Result<> erase(const std::string& name) = 0;
};

inline Error name_is_taken(const std::string& name) {
  return {"there is already a session " + name, "name"};
}

}  // namespace boids::store
