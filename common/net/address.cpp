#include "common/net/address.hpp"

#include <algorithm>
#include <limits>

#include "common/core/text.hpp"

namespace boids::net {
namespace {

bool is_word(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(lower_case(text), [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

}  // namespace

std::string Address::text() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

std::string Url::server_text() const { return (secure ? "wss://" : "ws://") + address.text(); }

std::string Url::origin() const {
  const std::string both = lower_case(address.text());
  return (secure ? "https://" : "http://") +
         (address.port == (secure ? 443 : 80) ? both.substr(0, both.rfind(':')) : both);
}

std::string Url::web_text() const {
  return origin() + "/" + (session == Url().session ? "" : session);
}

Result<> check_session_name(std::string_view name) {
  if (name == "healthz" || name == "metrics")
    return Error{
        in_quotes(name) + " is one of the server's own pages, so no session may have that name",
        "name"};
  if (!name.empty() && name.size() <= max_session_name_bytes && is_word(name, "-_") &&
      name == lower_case(name) && name[0] != '-') {
    return Done{};
  }
  return Error{in_quotes(name) + " cannot name a session; use up to " +
                   std::to_string(max_session_name_bytes) +
                   " of a-z, 0-9, _ and -, not starting with -",
               "name"};
}

Result<Address> parse_address(std::string_view text, std::uint16_t usual_port) {
  const bool bracketed = text.starts_with('[');
  const std::size_t host_end = std::min(text.find(bracketed ? ']' : ':'), text.size());
  const std::string_view host = bracketed ? text.substr(1, host_end - 1) : text.substr(0, host_end);
  if (host.empty() || !is_word(host, ".-_:%") || (bracketed && host_end == text.size())) {
    return Error{in_quotes(text) + " is not an address; write HOST:PORT, such as 127.0.0.1:7986"};
  }
  Address address{std::string(host), usual_port};
  const std::string_view rest = text.substr(bracketed ? host_end + 1 : host_end);
  if (rest.empty()) return address;
  const auto port = rest.starts_with(':') ? parse_unsigned(rest.substr(1)) : std::nullopt;
  if (!port || *port > std::numeric_limits<std::uint16_t>::max()) {
    return Error{"the port in " + in_quotes(text) + " must be a number from 0 to 65535"};
  }
  address.port = static_cast<std::uint16_t>(*port);
  return address;
}

Result<Url> parse_url(std::string_view text, const std::string& default_session) {
  const std::size_t hash = std::min(text.find('#'), text.size());
  const std::string_view token = trimmed(text.substr(std::min(hash + 1, text.size())));
  std::string_view rest = trimmed(text.substr(0, hash));
  bool secure = false;
  bool for_browser = false;
  if (const std::size_t end = rest.find("://"); end != std::string_view::npos) {
    const std::string scheme = lower_case(rest.substr(0, end));
    for_browser = !token.empty() && (scheme == "http" || scheme == "https");
    if (scheme != "ws" && scheme != "wss" && !for_browser) {
      return Error{"the scheme of " + in_quotes(rest) + " is not supported; use ws:// or wss://"};
    }
    secure = scheme == "wss" || scheme == "https";
    rest.remove_prefix(end + 3);
  }
  if (rest.ends_with('/')) rest.remove_suffix(1);
  const std::size_t slash = rest.find('/');
  const std::uint16_t plain_port = for_browser ? 80 : default_port;
  auto address = parse_address(rest.substr(0, slash), secure ? 443 : plain_port);
  if (!address) return address.error();
  Url url{*address, default_session, secure, std::string(token)};
  if (slash != std::string_view::npos) url.session = lower_case(rest.substr(slash + 1));
  if (for_browser && slash == std::string_view::npos) url.session = Url().session;
  if (!is_word(url.session, "-_")) {
    return Error{in_quotes(url.session) + " is not a session name; use letters, digits, - and _"};
  }
  return url;
}

}  // namespace boids::net
