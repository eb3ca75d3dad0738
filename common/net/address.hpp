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

  /// ws://HOST:PORT.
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

/// Reads ws://HOST:PORT/SESSION#TOKEN, of which only the host is needed. With wss:// the usual port
/// is 443. An invite's link for a browser does too. No error repeats the token.
Result<Url> parse_url(std::string_view text, const std::string& default_session = "main");

}  // namespace boids::net
