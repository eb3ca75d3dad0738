#include "client/sdk/route.hpp"

#include <random>
#include <utility>

#include "common/core/text.hpp"

namespace boids::sdk {

/// Each client starts elsewhere in the list, so that a dead server's viewers spread out.
Route::Route(net::Url given) : target_(std::move(given)), turn_(std::random_device()()) {
  target_.token.clear();
  servers_ = {target_};
}

net::Url Route::session_at(const net::Url& server) const {
  return {.address = server.address,
          .session = target_.session,
          .secure = server.secure,
          .path = server.path};
}

void Route::learn(const Servers& servers) {
  is_in_cluster_ = !servers.empty();
  servers_.resize(1);
  for (const std::string& text : servers) {
    const auto url = net::parse_server_url(text);
    if (url && servers_.size() < max_servers &&
        url->server_text() != servers_.front().server_text())
      servers_.push_back(session_at(*url));
  }
}

void Route::arrive(const Servers& servers) {
  learn(servers);
  redirects_ = 0;
}

Result<bool> Route::follow(const v1::Redirect& redirect) {
  constexpr int max_redirects_in_a_row = 4;
  const auto url = net::parse_url(redirect.url());
  if (!url)
    return Error{"the server redirects to " + in_quotes(redirect.url()) + ", which is no URL"};
  if (target_.secure && !url->secure) {
    return Error::forbidden(
        "the server redirects to " + url->server_text() +
        ", where the token would travel unencrypted; that server must advertise a wss:// URL");
  }
  learn(redirect.servers());
  is_in_cluster_ = true;
  // A client in the lobby has no session, so its redirect ends with a slash.
  target_ = session_at(redirect.url().ends_with('/') ? url->as_server() : *url);
  return ++redirects_ <= max_redirects_in_a_row;
}

void Route::try_another() {
  redirects_ = 0;
  for (std::size_t tried = 0; tried < servers_.size(); ++tried) {
    const net::Url& next = servers_[++turn_ % servers_.size()];
    if (next.server_text() == target_.server_text() || (target_.secure && !next.secure)) continue;
    target_ = next;
    return;
  }
}

}  // namespace boids::sdk
