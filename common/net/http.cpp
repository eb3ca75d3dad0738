#include "common/net/http.hpp"

#include <sstream>

#include <boost/beast/http/status.hpp>

#include "common/core/text.hpp"

namespace boids::net {

std::vector<std::string> HttpRequest::subprotocols() const {
  std::vector<std::string> names;
  std::istringstream list(header("sec-websocket-protocol"));
  for (std::string name; std::getline(list, name, ',');) names.emplace_back(trimmed(name));
  return names;
}

std::string HttpResponse::text(bool with_body) const {
  namespace http = boost::beast::http;
  const std::string reason(http::obsolete_reason(http::int_to_status(status)));
  std::vector<std::string> lines{"HTTP/1.1 " + std::to_string(status) + " " + reason,
                                 "Content-Type: " + content_type,
                                 "Content-Length: " + std::to_string(body.size()),
                                 "Cache-Control: no-store",
                                 "X-Content-Type-Options: nosniff",
                                 "Connection: close"};
  lines.insert(lines.end(), headers.begin(), headers.end());
  return joined(lines, "\r\n") + "\r\n\r\n" + (with_body ? body : "");
}

}  // namespace boids::net
