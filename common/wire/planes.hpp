#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/core/result.hpp"

// The entropy coding of compact snapshots. docs/compact.md specifies it.

namespace boids::wire {

/// Two columns of signed numbers. Arithmetic on them wraps, so they are held as unsigned.
struct Pairs {
  std::vector<std::uint32_t> a;
  std::vector<std::uint32_t> b;

  std::size_t size() const { return a.size(); }
  void resize(std::size_t count) {
    a.resize(count);
    b.resize(count);
  }
  void add(std::uint32_t first, std::uint32_t second) {
    a.push_back(first);
    b.push_back(second);
  }

  friend bool operator==(const Pairs&, const Pairs&) = default;
};

/// Below this, a Zstandard frame's own header outweighs what it could save.
inline constexpr std::size_t least_worth_compressing = 24;
inline constexpr std::size_t never_compress = SIZE_MAX;

void write_plane(std::span<const std::uint8_t> bytes, std::string& out,
                 std::size_t least_to_compress = least_worth_compressing);
Result<> read_plane(const std::string& plane, std::span<std::uint8_t> bytes);

void write_pairs(const Pairs& pairs, v1::Planes& out,
                 std::size_t least_to_compress = least_worth_compressing);
Result<> read_pairs(const v1::Planes& planes, std::size_t count, Pairs& pairs);

}  // namespace boids::wire
