#pragma once

#include <optional>
#include <string>

#include "common/core/result.hpp"

namespace boids {

/// Where the name of an output leads, once its symbolic links have been followed.
struct Destination {
  /// For "-", /dev/stdout, /dev/fd/N and the like: one that the program was started with.
  std::optional<int> descriptor;
  /// Absolute. There may be nothing there yet. It is a link only if that stands for an open file.
  std::string path;

  static Result<Destination> of(const std::string& name);

  /// Also when it is another descriptor for the same file, as after 3>&1.
  bool is_stdout() const;
  /// Whether what is written to one would replace, or get mixed into, what is written to the other.
  bool clashes_with(const Destination& other) const;
};

}  // namespace boids
