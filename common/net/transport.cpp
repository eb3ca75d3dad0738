#include "common/net/transport.hpp"

#include <boost/asio/ssl/stream.hpp>

namespace boids::net {

namespace asio = boost::asio;

struct Transport::Secured {
  Secured(Tcp& tcp, Tls settings) : tls(std::move(settings)), stream(tcp, *tls) {}

  Tls tls;
  asio::ssl::stream<Tcp&> stream;
};

Transport::Transport(Tcp socket) : tcp_(std::move(socket)) {}
Transport::~Transport() = default;

void Transport::secure(const Tls& tls, const std::string& host, Completion done) {
  secured_ = std::make_unique<Secured>(tcp_, tls);
  SSL* const ssl = secured_->stream.native_handle();
  if (!host.empty() && X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1) {
    std::string name = host;
    SSL_set1_host(ssl, name.c_str());
    SSL_ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
  }
  secured_->stream.async_handshake(
      host.empty() ? asio::ssl::stream_base::server : asio::ssl::stream_base::client,
      [done = std::move(done)](Failure failure) { done(failure, 0); });
}

std::string Transport::certificate_fault() const {
  const long verdict =
      secured_ ? SSL_get_verify_result(secured_->stream.native_handle()) : X509_V_OK;
  return verdict == X509_V_OK ? "" : X509_verify_cert_error_string(verdict);
}

void Transport::read(asio::mutable_buffer buffer, Completion done) {
  auto counting = [this, done = std::move(done)](Failure failure, std::size_t bytes) {
    bytes_read_ += bytes;
    // WebSocket has its own closing handshake, so a missing one of TLS's hides nothing.
    done(failure == asio::ssl::error::stream_truncated ? asio::error::eof : failure, bytes);
  };
  if (secured_) {
    secured_->stream.async_read_some(buffer, std::move(counting));
  } else {
    tcp_.async_read_some(buffer, std::move(counting));
  }
}

void Transport::write(const Parts<asio::const_buffer>& parts, Completion done) {
  if (secured_) {
    secured_->stream.async_write_some(parts, std::move(done));
  } else {
    tcp_.async_write_some(parts, std::move(done));
  }
}

void Transport::finish(Completion done) {
  if (secured_) {
    secured_->stream.async_shutdown([this, done = std::move(done)](Failure) { drain(done); });
  } else {
    drain(std::move(done));
  }
}

void Transport::drain(Completion done) {
  static thread_local std::array<char, 16384> ignored;
  Failure already;
  already = tcp_.shutdown(Tcp::shutdown_send, already);
  tcp_.async_read_some(asio::buffer(ignored),
                       [this, done = std::move(done)](Failure failure, std::size_t) {
                         if (failure) {
                           done({}, 0);
                         } else {
                           drain(done);
                         }
                       });
}

}  // namespace boids::net
