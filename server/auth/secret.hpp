#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace boids::auth {

/// From the system's secure generator, in 30 lower-case letters and digits that nobody confuses.
std::string random_text(std::size_t characters);

/// 137 bits.
std::string new_secret();
/// 39 bits, such as K7QM-X2PD: safe only because it expires and guesses are slowed. Its first half
/// has a digit, so that it cannot be taken for words.
std::string new_short_code();
/// Whether text is too short to be anything but a short code.
bool is_guessable(std::string_view secret);

/// SHA-256.
std::string digest(std::string_view bytes);
/// The SHA-256 of a secret, ignoring case, dashes, spaces and the end of a sentence after it.
std::string digest_of_secret(std::string_view secret);
/// A digest's first eight bytes.
std::uint64_t head_of(const std::string& whole_digest);

/// In a time that does not depend on where they differ.
bool same_digest(const std::string& a, const std::string& b);

}  // namespace boids::auth
