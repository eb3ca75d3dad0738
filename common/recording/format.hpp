#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The bytes of a recording, which docs/recordings.md specifies:
//
//   file     magic, format, mark, record, section...
//   section  four zero bytes, mark, record...
//   record   size, one Zstandard frame that holds a RecordingEntry
//
// The mark is random, so a reader finds a section from anywhere, with no index that a crash could
// leave unwritten.

namespace boids::recording {

inline constexpr std::string_view magic = "\x89\x42oids\r\n";
inline constexpr std::uint32_t format = 1;
inline constexpr std::size_t number_bytes = 4;
inline constexpr std::size_t mark_bytes = 16;
inline constexpr std::size_t preamble_bytes = magic.size() + number_bytes + mark_bytes;
/// The limit holds both before and after compression.
inline constexpr std::size_t max_entry_bytes = std::size_t{32} << 20U;
/// In one snapshot. So many fit an entry at any precision.
inline constexpr std::uint32_t max_boids = 1'048'576;
/// A seek decodes at most this much, and one damaged record loses at most this much.
inline constexpr std::chrono::seconds section_length{5};

std::string preamble(const std::string& mark);
std::string section_start(const std::string& mark);
std::string record_of(std::string_view entry);

/// The number that the first four bytes hold.
std::uint32_t number_in(std::string_view bytes);
/// None if the frame is damaged.
std::optional<std::string> entry_in(std::string_view frame);

}  // namespace boids::recording
