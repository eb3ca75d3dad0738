#pragma once

#include <map>
#include <string>
#include <vector>

namespace boids::net {

struct HttpRequest {
  std::string method;
  std::string path;      ///< Without the query.
  bool upgrade = false;  ///< Whether it asks for a WebSocket.
  /// By lower-case name. The values of a repeated header are joined by commas.
  std::map<std::string, std::string> headers{};
  std::string query{};  ///< With its question mark, or empty.
  /// Those that a WebSocket client offers, the one that it prefers first.
  std::vector<std::string> subprotocols{};

  /// Empty if there is none.
  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct HttpResponse {
  unsigned status = 200;
  std::string body{};
  std::string content_type = "text/plain; charset=utf-8";
  /// Further ones, by name.
  std::map<std::string, std::string> headers{};
};

struct Subprotocol {
  std::string name;  ///< Empty if the client asked for none.
  bool is_text = false;
};

}  // namespace boids::net
