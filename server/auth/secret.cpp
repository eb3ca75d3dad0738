#include "server/auth/secret.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "common/core/require.hpp"
#include "common/core/text.hpp"

namespace boids::auth {
namespace {

constexpr std::string_view alphabet = "23456789abcdefghjkmnpqrstvwxyz";
constexpr std::size_t secret_length = 28;

std::string normalised(std::string_view secret) {
  std::string text = lower_case(trimmed(secret));
  std::erase_if(text, [](char letter) { return letter == '-' || letter == ' '; });
  text.erase(text.find_last_not_of(".,;:!?)") + 1);
  return text;
}

}  // namespace

std::string random_text(std::size_t characters) {
  std::string text;
  while (text.size() < characters) {
    unsigned char byte = 0;
    require(RAND_bytes(&byte, 1) == 1, "the system has a source of randomness");
    // Drawing again, rather than taking a remainder, keeps every letter equally likely.
    if (const std::size_t index = byte % 32U; index < alphabet.size()) text += alphabet[index];
  }
  return text;
}

std::string new_secret() { return random_text(secret_length); }

std::string new_short_code() {
  std::string code;
  while (code.find_first_of("23456789") == std::string::npos) code = random_text(4);
  code += "-" + random_text(4);
  for (char& letter : code) {
    if (letter >= 'a') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return code;
}

bool is_guessable(std::string_view secret) { return normalised(secret).size() < secret_length; }

std::string digest(std::string_view bytes) {
  std::string result(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(result.data()));
  return result;
}

std::string digest_of_secret(std::string_view secret) { return digest(normalised(secret)); }

std::uint64_t head_of(const std::string& whole_digest) {
  std::uint64_t head = 0;
  for (const char byte : whole_digest.substr(0, sizeof head))
    head = head << 8U | static_cast<unsigned char>(byte);
  return head;
}

bool same_digest(const std::string& a, const std::string& b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace boids::auth
