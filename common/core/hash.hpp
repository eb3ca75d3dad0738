#pragma once

#include <cstdint>

namespace boids {

/// Scrambles a number so that each input bit moves about half the output bits (SplitMix64).
constexpr std::uint64_t mix64(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15U;
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
  return value ^ (value >> 31U);
}

/// The same for 32 bits (MurmurHash3's finaliser), which compilers can vectorise.
constexpr std::uint32_t mix32(std::uint32_t value) {
  value = (value ^ (value >> 16U)) * 0x85ebca6bU;
  value = (value ^ (value >> 13U)) * 0xc2b2ae35U;
  return value ^ (value >> 16U);
}

}  // namespace boids
