#include "server/gateway/http/web_page.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <zlib.h>

#include "common/core/require.hpp"
#include "common/core/text.hpp"
#include "common/net/address.hpp"

namespace boids::gateway {
namespace {

/// Where a notebook on the browser's own machine is: in Jupyter, or in Visual Studio Code.
constexpr std::array notebooks{"http://localhost:*", "http://127.0.0.1:*",
                               "vscode-webview:", "vscode-file:"};

/// Whether the page is sure to start as a display, in a browser that calls the server by loopback.
bool is_for_local_display(const net::HttpRequest& request) {
  const auto named = net::parse_address(lower_case(request.header("host")));
  return (request.query + "&").starts_with("?embed&") && named &&
         (named->host == "localhost" || net::is_loopback(named->host));
}

/// The page may be an admin's, so only the given sites may frame it. It loads nothing from
/// elsewhere, and text cannot become HTML.
std::string content_security_policy(std::vector<std::string> framers) {
  std::erase(framers, "null");  // A policy has no word for pages that have no origin.
  return "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
         "img-src 'self' data:; connect-src ws: wss: http: https:; "
         "require-trusted-types-for 'script'; frame-ancestors " +
         (framers.empty() ? "'none'" : joined(framers, " "));
}

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string result(size, '\0');
  require(compress(reinterpret_cast<Bytef*>(result.data()), &size,
                   reinterpret_cast<const Bytef*>(text.data()), text.size()) == Z_OK,
          "zlib has the room that it asked for");
  result.resize(size);
  return result;
}

/// The session that someone means by /Class, /class/ or /class/index.html. `path` starts with /.
std::string session_meant_by(const std::string& path) {
  const std::size_t start = std::min(path.find_first_not_of('/'), path.size());
  const std::string typed = path.substr(start, path.find('/', start) - start);
  const std::string name = lower_case(typed);
  if (name == "index.html" || name == "index.htm") return "";
  return net::check_session_name(name) ? name : typed;
}

/// The address is relative, since a proxy may have taken a path off the front.
net::HttpResponse redirect(const std::string& path, const std::string& session,
                           const std::string& query) {
  std::string location = "./";
  for (auto folders = std::ranges::count(path, '/'); folders > 1; --folders) location += "../";
  return {.status = 302, .headers = {{"Location", location + session + query}}};
}

}  // namespace

WebPage::WebPage(Files web, Files gallery, ServerPaths paths, std::vector<std::string> framers,
                 bool is_private)
    : gallery_(gallery),
      paths_(std::move(paths)),
      policy_(content_security_policy(framers)),
      html_(web("index.html")) {
  if (is_private) framers.insert(framers.end(), notebooks.begin(), notebooks.end());
  local_display_policy_ = content_security_policy(framers);
  const auto insert_after = [this](std::string_view slot, std::string_view content) {
    html_.insert(html_.find(slot) + slot.size(), content);
  };
  // From the last to the first, so that no slot is looked for in what has been inserted.
  insert_after("<script type=\"module\">", web("page.js"));
  insert_after("data-server-urls=\"", paths_.urls());
  insert_after("<style>", web("page.css"));
}

std::optional<net::HttpResponse> WebPage::answer(const net::HttpRequest& request) {
  const std::string path = paths_.stripped(request.path);
  constexpr std::string_view folder = "/gallery/";
  if (gallery_ != nullptr && path.starts_with(folder)) {
    if (const std::string_view picture = gallery_(path.substr(folder.size())); !picture.empty())
      return {{200, std::string(picture), "image/png", {{"Cache-Control", "max-age=86400"}}}};
  }
  if (path == "/") return document(request, 200);
  if (!path.starts_with('/') || request.header("accept").find("text/html") == std::string::npos)
    return std::nullopt;
  if (paths_.stripped(request.path + "/") == "/") return document(request, 200);
  const std::string session = session_meant_by(path);
  if (path != "/" + session) return redirect(path, session, request.query);
  // The page itself says that there is no such session, and lists those that there are.
  return document(request, net::check_session_name(session) ? 200 : 404);
}

net::HttpResponse WebPage::document(const net::HttpRequest& request, unsigned status) {
  const bool deflates = request.header("accept-encoding").find("deflate") != std::string::npos;
  if (deflates && deflated_.empty()) deflated_ = deflated(html_);
  const std::string& policy = is_for_local_display(request) ? local_display_policy_ : policy_;
  net::HttpResponse response{status,
                             deflates ? deflated_ : html_,
                             "text/html; charset=utf-8",
                             {{"Content-Security-Policy", policy}, {"Vary", "Accept-Encoding"}}};
  if (deflates) response.headers["Content-Encoding"] = "deflate";
  return response;
}

}  // namespace boids::gateway
