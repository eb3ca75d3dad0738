#include "common/net/address.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <boost/url.hpp>

#include "common/core/text.hpp"

namespace boids::net {
namespace {

namespace urls = boost::urls;

bool is_alphanumeric_or(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(lower_case(text), [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

Error not_an_address(std::string_view text) {
  return {in_quotes(text) + " is not an address; write HOST:PORT, such as 127.0.0.1:7986"};
}

/// A URL as people type it, spelt so that Boost.URL accepts it. Boost 1.81 refuses the host
/// [fe80::1%eth0], and cuts 10.0.0.1.example.org short, unless they are percent-encoded.
std::string strictly_spelt(std::string_view text) {
  const std::size_t scheme_end = text.find("://");
  const std::string start(scheme_end == text.npos ? "//" : text.substr(0, scheme_end + 3));
  if (scheme_end != text.npos) text.remove_prefix(start.size());
  std::string host;
  if (const std::size_t end = text.find(']');
      text.starts_with('[') && end != text.npos &&
      end + 1 == std::min(text.find_first_of(":/", end), text.size())) {
    host = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
  } else if (!text.empty() && urls::grammar::digit_chars(text[0])) {
    host = text.substr(0, 1);
    text.remove_prefix(1);
  }
  // A port, like any other number, may have a plus sign.
  return start + urls::encode(host, urls::grammar::alpha_chars) +
         boost::replace_first_copy(std::string(text), ":+", ":");
}

std::string without_last_slash(const std::string& path) {
  return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
}

/// Allows only what browsers and proxies pass on as it is.
Result<Url> with_checked_path(Url url) {
  const std::string closed = url.path + "/";
  const auto has = [&](const char* part) { return closed.find(part) != std::string::npos; };
  if (is_alphanumeric_or(url.path, "/-_.~") && !has("//") && !has("/./") && !has("/../"))
    return url;
  return Error{in_quotes(url.path) +
               " cannot be a server's path; use names of letters, digits, -, _, . and ~, with one "
               "slash before each"};
}

/// Leaves the whole path in `written_path`, unchecked.
Result<Url> read_link(std::string_view text, const std::string& default_session) {
  const std::size_t hash = std::min(text.find('#'), text.size());
  const std::string_view token = trimmed(text.substr(std::min(hash + 1, text.size())));
  const std::string_view link = trimmed(text.substr(0, hash));
  const auto parts = TRY(split_url(link));

  const std::string& scheme = parts.scheme;
  const bool for_browser = !token.empty() && (scheme == "http" || scheme == "https");
  if (!scheme.empty() && scheme != "ws" && scheme != "wss" && !for_browser)
    return Error{"the scheme of " + in_quotes(link) + " is not supported; use ws:// or wss://"};
  const bool secure = scheme == "wss" || scheme == "https";
  const std::uint16_t plain_port = for_browser ? 80 : default_port;
  const std::string session = for_browser ? Url().session : default_session;
  return Url{.address = {parts.host, parts.port.value_or(secure ? 443 : plain_port)},
             .session = session,
             .secure = secure,
             .token = std::string(token),
             .written_path = parts.path == "/" || parts.path == "//" ? "" : parts.path,
             .default_session = session};
}

}  // namespace

std::string Address::text() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

Url Url::as_server() const {
  if (written_path.empty()) return *this;
  return {address, default_session, secure, token, without_last_slash(written_path)};
}

Url Url::settled_by(std::string_view server_urls) const {
  std::istringstream list{std::string(server_urls)};
  for (std::string text; list >> text;) {
    const auto server = parse_server_url(text);
    // At the server's own port, past the proxy, /flock can still be a session of that name.
    if (server && server->path == without_last_slash(written_path) &&
        (written_path.ends_with('/') || server->origin() == origin()))
      return as_server();
  }
  return {address, session, secure, token, path};
}

std::string Url::server_text() const {
  return (secure ? "wss://" : "ws://") + address.text() + path;
}

std::string Url::origin() const {
  const std::string both = lower_case(address.text());
  return (secure ? "https://" : "http://") +
         (address.port == (secure ? 443 : 80) ? both.substr(0, both.rfind(':')) : both);
}

std::string Url::web_text() const {
  return origin() + path + "/" + (path.empty() && session == Url().session ? "" : session);
}

Result<> check_session_name(std::string_view name) {
  if (name == "healthz" || name == "metrics")
    return Error{
        in_quotes(name) + " is one of the server's own pages, so no session may have that name",
        "name"};
  if (!name.empty() && name.size() <= max_session_name_bytes && is_alphanumeric_or(name, "-_") &&
      name == lower_case(name) && name[0] != '-') {
    return Done{};
  }
  return Error{in_quotes(name) + " cannot name a session; use up to " +
                   std::to_string(max_session_name_bytes) +
                   " of a-z, 0-9, _ and -, not starting with -",
               "name"};
}

Result<UrlParts> split_url(std::string_view text) {
  // This parses as far as it can, so that an error can say which part is wrong.
  const std::string strict = strictly_spelt(text);
  const char* stop = strict.data();
  const auto url =
      urls::grammar::parse(stop, strict.data() + strict.size(), urls::uri_reference_rule);
  if (!url || url->has_userinfo() || url->host().empty() ||
      !is_alphanumeric_or(url->host(), ".-_:%"))
    return not_an_address(text);

  const auto path_start = static_cast<std::size_t>(url->encoded_path().data() - url->data());
  UrlParts parts{
      lower_case(std::string(url->scheme())), url->host(), {}, strict.substr(path_start)};
  const bool has_stray_text = !parts.path.empty() && !parts.path.starts_with('/');
  if (!url->has_port()) return has_stray_text ? Result<UrlParts>(not_an_address(text)) : parts;
  const auto port = parse_unsigned(std::string(url->port()));
  if (has_stray_text || !port || *port > std::numeric_limits<std::uint16_t>::max())
    return Error{"the port in " + in_quotes(text) + " must be a number from 0 to 65535"};
  parts.port = static_cast<std::uint16_t>(*port);
  return parts;
}

Result<Address> parse_address(std::string_view text, std::uint16_t usual_port) {
  const auto parts = TRY(split_url(text));
  if (!parts.scheme.empty() || !parts.path.empty()) return not_an_address(text);
  return Address{parts.host, parts.port.value_or(usual_port)};
}

Result<Url> parse_url(std::string_view text, const std::string& default_session) {
  auto url = read_link(text, default_session);
  if (!url) return url;
  const std::string whole = without_last_slash(url->written_path);
  if (!whole.empty()) {
    url->path = whole.substr(0, whole.rfind('/'));
    url->session = lower_case(whole.substr(url->path.size() + 1));
    // No session has a name such as ~ada, so /~ada/ can only be a server's path.
    if (url->written_path.ends_with('/') &&
        (url->session.empty() || !check_session_spelling(url->session)))
      url = url->as_server();
  }
  TRY(check_session_spelling(url->session));
  return with_checked_path(*url);
}

Result<Url> parse_server_url(std::string_view text) {
  const auto url = read_link(text, "");
  return url ? with_checked_path(url->as_server()) : url;
}

Result<> check_session_spelling(std::string_view text) {
  if (is_alphanumeric_or(text, "-_")) return Done{};
  return Error{in_quotes(text) + " is not a session name; use letters, digits, - and _"};
}

}  // namespace boids::net
