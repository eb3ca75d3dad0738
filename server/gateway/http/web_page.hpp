#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/net/websocket/http.hpp"
#include "server/gateway/http/server_paths.hpp"

namespace boids::gateway {

/// Serves the web page, as one document, and the pictures of its gallery.
class WebPage {
 public:
  /// As in common/core/embedded.hpp.
  using Files = std::string_view (*)(std::string_view file);

  WebPage() = default;
  /// Pages from the origins `framers` may show it in a frame. If the server `is_private` to its
  /// machine, that machine's notebooks may also frame the display, which takes no input.
  WebPage(Files web, Files gallery, ServerPaths paths, std::vector<std::string> framers,
          bool is_private);

  /// None if the request is not for it. A browser gets an answer at any address.
  std::optional<net::HttpResponse> answer(const net::HttpRequest& request);

 private:
  net::HttpResponse document(const net::HttpRequest& request, unsigned status);

  Files gallery_ = nullptr;
  ServerPaths paths_;
  std::string policy_;
  std::string local_display_policy_;
  std::string html_;
  std::string deflated_;  ///< Empty until it is first wanted.
};

}  // namespace boids::gateway
