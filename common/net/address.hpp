#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/core/result.hpp"

namespace boids::net {

inline constexpr std::uint16_t default_port = 7986;

struct Address {
  std::string host = "127.0.0.1";  ///< An IPv6 address has no brackets here.
  std::uint16_t port = default_port;

  /// HOST:PORT, as it stands in a URL.
  std::string text() const;
};

struct Url {
  Address address;
  std::string session = "main";
  bool secure = false;
  std::string token{};  ///< From a link's fragment. It is never part of text().
  std::string path{};   ///< The server's, such as /flock. Empty for a server at the root.

  // The last name in ws://HOST/flock/ is read as a session, but only the server knows whether it is
  // its path instead. These two keep what is needed for that other reading.

  std::string written_path{};  ///< With the session and any last slash. Empty if there is no doubt.
  std::string default_session = "main";

  /// With all of `written_path` as the server's, and the default session.
  Url as_server() const;
  /// The reading that is right for a server with these URLs, which have spaces between them.
  Url settled_by(std::string_view server_urls) const;

  /// What a client asks for in HTTP.
  std::string request_path() const {
    return written_path.empty() ? path + "/" + session : written_path;
  }
  /// ws://HOST:PORT/PATH.
  std::string server_text() const;
  std::string text() const { return server_text() + "/" + session; }
  /// http://HOST:PORT, without a port that a browser would leave out.
  std::string origin() const;
  /// The session's page.
  std::string web_text() const;
};

inline constexpr std::size_t max_session_name_bytes = 32;

/// Whether a new session may have this name.
Result<> check_session_name(std::string_view name);
/// Whether a URL may hold this as its session.
Result<> check_session_spelling(std::string_view text);

struct UrlParts {
  std::string scheme;  ///< In lower case. Empty if there is none.
  std::string host;
  std::optional<std::uint16_t> port;
  std::string path;  ///< From its first slash on, as it was written.
};

/// Reads SCHEME://HOST:PORT/PATH, of which only the host is needed. An error quotes the text.
Result<UrlParts> split_url(std::string_view text);

/// Reads HOST:PORT, HOST or [IPV6]:PORT.
Result<Address> parse_address(std::string_view text, std::uint16_t usual_port = default_port);

/// Reads ws://HOST:PORT/PATH/SESSION#TOKEN, of which only the host is needed. With wss:// the usual
/// port is 443. An invite's link for a browser does too. No error repeats the token.
Result<Url> parse_url(std::string_view text, const std::string& default_session = "main");

/// The same for a URL that is known to name no session, so that all of its path is the server's.
Result<Url> parse_server_url(std::string_view text);

// What the operating system says about this machine's addresses.

/// For an address in numbers.
bool is_loopback(const std::string& host);
inline bool is_wildcard(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

/// The IPv4 address by which others on the local network most likely reach this machine.
std::optional<std::string> lan_address();

}  // namespace boids::net
