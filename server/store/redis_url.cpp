#include "server/store/redis_url.hpp"

#include <charconv>

#include "common/core/text.hpp"

namespace boids::store {
namespace {

/// A % that no two hexadecimal digits follow stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string digits(text.substr(i + 1, 2));
    std::uint8_t byte = 0;
    const bool is_escape =
        text[i] == '%' &&
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr -
                digits.data() ==
            2;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace

Result<RedisUrl> parse_redis_url(std::string_view text) {
  constexpr std::uint16_t redis_port = 6379;
  const Error malformed{"must be such as redis://HOST:6379/0, or redis://:PASSWORD@HOST"};
  text = trimmed(text);
  if (const std::size_t end = text.find("://"); end != std::string_view::npos) {
    const std::string scheme = lower_case(text.substr(0, end));
    if (scheme == "rediss")
      return Error{
          "cannot be rediss://, since the server has no TLS to Redis; use a private network or a "
          "tunnel"};
    if (scheme != "redis") return malformed;
    text.remove_prefix(end + 3);
  }
  RedisUrl url;
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    const std::string_view login = text.substr(0, at);
    const std::size_t colon = login.find(':');
    if (colon != std::string_view::npos) url.user = percent_decoded(login.substr(0, colon));
    url.password = percent_decoded(login.substr(colon + 1));
    text.remove_prefix(at + 1);
  }
  const std::size_t slash = std::min(text.find('/'), text.size());
  const auto address = net::parse_address(text.substr(0, slash), redis_port);
  if (slash + 1 < text.size()) url.database = parse_unsigned(text.substr(slash + 1));
  if (!address || (slash + 1 < text.size() && !url.database)) return malformed;
  url.address = *address;
  return url;
}

}  // namespace boids::store
