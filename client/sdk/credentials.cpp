#include "client/sdk/credentials.hpp"

namespace boids::sdk {

Result<net::Url> chosen_url(const std::string& url_flag, const std::string& session_flag) {
  const std::string text = url_flag.empty() ? environment("BOIDS_URL") : url_flag;
  const std::string variable = environment("BOIDS_SESSION");
  auto url = text.empty() ? net::Url{} : net::parse_url(text, variable.empty() ? "main" : variable);
  const std::string session = session_flag.empty() && url_flag.empty() ? variable : session_flag;
  if (!url || session.empty()) return url;
  TRY(net::check_session_spelling(session));
  url->session = url->default_session = session;
  return url;
}

Result<> Credentials::apply(Client::Options& options) const {
  if (!token.empty()) options.url.token = token;
  if (options.url.token.empty()) options.url.token = environment("BOIDS_TOKEN");
  options.ca_file = ca_file.empty() ? environment("BOIDS_CA") : ca_file;
  if (options.url.secure) options.tls = TRY(net::client_tls(options.ca_file));
  return Done{};
}

}  // namespace boids::sdk
