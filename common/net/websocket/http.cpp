#include "common/net/websocket/http.hpp"

#include <sstream>

#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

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
  http::response<http::string_body> response(http::int_to_status(status), 11, body);
  response.set(http::field::content_type, content_type);
  response.prepare_payload();
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  for (const auto& [name, value] : headers) response.set(name, value);
  std::ostringstream out;
  if (with_body) {
    out << response;
  } else {
    out << response.base();
  }
  return out.str();
}

}  // namespace boids::net
