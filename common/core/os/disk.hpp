#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "common/core/result.hpp"

// What the standard library cannot ask of a file system.

namespace boids {

/// Tells a file from any other that has had, or gets, its name.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  friend bool operator==(FileIdentity, FileIdentity) = default;
};

/// None if there is no such file or directory.
std::optional<FileIdentity> identity_of(const std::string& path);

/// Whether a file is there, but this user may not read it.
bool is_unreadable(const std::string& path);

/// Returns once a file's content, or the names in a directory, would survive a power cut.
Result<> sync_to_disk(const std::string& path);

/// Makes a file that takes up this many bytes, or as many of them as are free.
void reserve_disk_space(const std::string& path, std::size_t bytes);

}  // namespace boids
