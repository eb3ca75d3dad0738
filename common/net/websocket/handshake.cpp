#include "common/net/websocket/handshake.hpp"

#include <sstream>
#include <stdexcept>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http.hpp>

#include "common/core/text.hpp"

namespace boids::net {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using asio::use_awaitable;

namespace {

constexpr char tls_handshake_byte = 0x16;
constexpr const char* server_urls_header = "Boids-Server-Urls";

HttpRequest plain(const http::request<http::empty_body>& request) {
  const std::string target(request.target());
  HttpRequest result{std::string(request.method_string()), target.substr(0, target.find('?')),
                     websocket::is_upgrade(request)};
  result.query = target.substr(result.path.size());
  for (const auto& field : request) {
    std::string& value = result.headers[lower_case(std::string(field.name_string()))];
    value += (value.empty() ? "" : ",") + std::string(field.value());
  }
  std::istringstream offered(result.header("sec-websocket-protocol"));
  for (std::string name; std::getline(offered, name, ',');)
    result.subprotocols.emplace_back(trimmed(name));
  return result;
}

/// The connection closes after the response.
std::string head_of(const HttpResponse& given) {
  http::response<http::empty_body> response(http::int_to_status(given.status), 11);
  response.set(http::field::content_type, given.content_type);
  response.content_length(given.body.size());
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  for (const auto& [name, value] : given.headers) response.set(name, value);
  std::ostringstream out;
  out << response.base();
  return out.str();
}

void agree_on(Stream& stream, const Subprotocol& chosen, const std::string& urls) {
  stream.text(chosen.is_text);
  stream.set_option(websocket::stream_base::decorator(
      [name = chosen.name, urls](websocket::response_type& response) {
        if (!name.empty()) response.set(http::field::sec_websocket_protocol, name);
        if (!urls.empty()) response.set(server_urls_header, urls);
      }));
}

}  // namespace

asio::awaitable<bool> accept_upgrade(Stream& stream, Tls tls,
                                     const std::shared_ptr<Receiver>& receiver) {
  Transport& transport = stream.next_layer();
  char first = 0;
  co_await transport.tcp().async_receive(asio::buffer(&first, 1), Transport::Tcp::message_peek,
                                         use_awaitable);
  const bool secure = first == tls_handshake_byte;
  if (secure && !tls) throw std::runtime_error("it tried TLS, but this port has none");
  if (secure) co_await transport.async_secure(tls, "", use_awaitable);

  boost::beast::flat_buffer buffer;
  http::request<http::empty_body> request;
  Transport::Failure error;
  co_await http::async_read(transport, buffer, request, asio::redirect_error(use_awaitable, error));
  if (!receiver) co_return false;
  std::optional<HttpResponse> response;
  if (error) {
    response = {400,
                "this is not an HTTP request that the server takes: " + error.message() + "\n"};
  } else if (tls && !secure) {
    response = {400, "this port speaks TLS; use wss:// or https://\n"};
  } else {
    response = receiver->on_request(plain(request));
  }
  if (response) {
    const std::string text =
        head_of(*response) + (request.method() == http::verb::head ? "" : response->body);
    co_await asio::async_write(transport, asio::buffer(text), use_awaitable);
    co_await transport.async_finish(use_awaitable);
    co_return false;
  }
  agree_on(stream, receiver->subprotocol(), receiver->server_urls());
  co_await stream.async_accept(request, use_awaitable);
  if (receiver && !secure) transport.direct()->open(transport.tcp().native_handle(), stream.text());
  co_return receiver != nullptr;
}

asio::awaitable<UpgradeAnswer> request_upgrade(Stream& stream, Url url, Tls tls) {
  Transport::Failure error;
  if (url.secure) {
    co_await stream.next_layer().async_secure(tls, url.address.host,
                                              asio::redirect_error(use_awaitable, error));
    if (error) throw std::runtime_error(stream.next_layer().handshake_fault(error));
  }
  const std::string host = url.address.text();
  const std::string path = url.request_path();
  websocket::response_type response;
  co_await stream.async_handshake(response, host, path, asio::redirect_error(use_awaitable, error));
  UpgradeAnswer answer{.server_urls = std::string(response[server_urls_header])};
  if (error == websocket::error::upgrade_declined) {
    const bool readable = response[http::field::content_type].starts_with("text/plain");
    const std::string why = readable ? response.body() : std::string(response.reason());
    const bool moved = response.result_int() / 100 == 3;
    answer.refusal = {
        "HTTP " + std::to_string(response.result_int()) + ": " + printable(trimmed(why), 300),
        moved ? CloseReason::Cause::http_redirect : CloseReason::Cause::other};
  } else if (error) {
    throw boost::system::system_error(error);
  }
  co_return answer;
}

}  // namespace boids::net
