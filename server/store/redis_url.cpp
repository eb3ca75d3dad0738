#include "server/store/redis_url.hpp"

#include <regex>

#include <boost/url/pct_string_view.hpp>

#include "common/core/text.hpp"

namespace boids::store {
namespace {

/// A % that no two hexadecimal digits follow stands for itself.
std::string percent_decoded(std::string_view text) {
  const std::string strict =
      std::regex_replace(std::string(text), std::regex("%(?![[:xdigit:]]{2})"), "%25");
  return boost::urls::pct_string_view(strict).decode();
}

}  // namespace

Result<RedisUrl> parse_redis_url(std::string_view text) {
  constexpr std::uint16_t redis_port = 6379;
  const Error malformed{"must be such as redis://HOST:6379/0, or redis://:PASSWORD@HOST"};
  // The login is cut out first, since people paste passwords with a raw @, / or # in them.
  std::string rest(trimmed(text));
  const std::size_t scheme_end = rest.find("://");
  const std::size_t start = scheme_end == std::string::npos ? 0 : scheme_end + 3;
  RedisUrl url;
  if (const std::size_t at = rest.rfind('@'); at != std::string::npos && at >= start) {
    const std::string login = rest.substr(start, at - start);
    const std::size_t colon = login.find(':');
    if (colon != std::string::npos) url.user = percent_decoded(login.substr(0, colon));
    url.password = percent_decoded(login.substr(colon + 1));
    rest.erase(start, login.size() + 1);
  }

  const auto parts = net::split_url(rest);
  if (!parts) return malformed;
  if (parts->scheme == "rediss") {
    url.tls.emplace();
  } else if (!parts->scheme.empty() && parts->scheme != "redis") {
    return malformed;
  }
  url.address = {parts->host, parts->port.value_or(redis_port)};
  if (parts->path.size() <= 1) return url;
  url.database = parse_unsigned(parts->path.substr(1));
  return url.database ? Result<RedisUrl>(url) : malformed;
}

}  // namespace boids::store
