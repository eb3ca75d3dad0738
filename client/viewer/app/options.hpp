#pragma once

#include <optional>
#include <string>

#include "client/sdk/credentials.hpp"
#include "common/core/rect.hpp"

namespace boids::viewer {

struct Placement {
  unsigned width = 0;
  unsigned height = 0;
  struct Corner {
    int x = 0;
    int y = 0;
  };
  /// A window that is given a place has no frame, so that it meets its neighbours.
  std::optional<Corner> corner{};
};

/// What the command line says.
struct Options {
  std::optional<net::Url> url;  ///< None: ask in the window.
  std::string recording;        ///< To play instead.
  sdk::Credentials credentials;
  std::string screenshot;
  std::optional<double> after_seconds;
  std::optional<Placement> window;
  std::optional<Rect> view;
  /// With it, the world is shown this long after the server had it.
  std::optional<Duration> delay;
  bool hide_ui = false;
  /// No input but Ctrl+Q, and nothing but the world on the screen.
  bool kiosk = false;

  /// With an empty name, the user's login name.
  Result<sdk::Client::Options> client_for(const net::Url& session, const std::string& name) const {
    sdk::Client::Options client{.url = session,
                                .name = name.empty() ? login_name() : name,
                                .join = true,
                                .encoding = v1::ENCODING_COMPACT,
                                .retry = true,
                                .plays = !hide_ui && !view && screenshot.empty(),
                                .oldest_server = "0.3.0"};
    TRY(credentials.apply(client));
    return client;
  }
};

}  // namespace boids::viewer
