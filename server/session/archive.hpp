#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::session {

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
  /// Adds to what is kept, whole or not at all, and returns once that would survive a power cut.
  virtual Result<> save(const std::string& name, const std::string& summary,
                        const Content& added) = 0;
  virtual Result<> erase(const std::string& name) = 0;
};

}  // namespace boids::session
