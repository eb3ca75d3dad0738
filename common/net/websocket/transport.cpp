#include "common/net/websocket/transport.hpp"

#include <algorithm>

#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

namespace boids::net {

namespace asio = boost::asio;

namespace {

constexpr std::size_t max_kept_back_bytes = 8192;

/// Unlike Asio's usual condition, it does not cut a write into pieces of 64 KiB.
std::size_t whole(const Transport::Failure& failure, std::size_t /*written*/) {
  return failure ? 0 : SIZE_MAX / 2;
}

}  // namespace

struct Transport::Secured {
  Secured(Tcp& tcp, Tls settings) : tls(std::move(settings)), stream(tcp, *tls) {}

  Tls tls;
  asio::ssl::stream<Tcp&> stream;
};

Transport::Transport(Tcp socket) : tcp_(std::move(socket)) {}
Transport::~Transport() { direct_->close(); }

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

std::string Transport::handshake_fault(const Failure& failure) const {
  const long verdict = SSL_get_verify_result(secured_->stream.native_handle());
  if (verdict == X509_V_OK)
    return "TLS failed (" + failure.message() + "); if the server has no certificate, use ws://";
  const bool is_for_another_name =
      verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
  return std::string("its certificate is not trusted: ") + X509_verify_cert_error_string(verdict) +
         (is_for_another_name ? "; use the name that is in the certificate"
                              : "; --ca FILE names an authority to trust");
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
  const std::size_t size = asio::buffer_size(parts);
  direct_->hold();
  kept_back_ += direct_->take_rest();
  if (more_ && kept_back_.size() + size <= max_kept_back_bytes) {
    for (const asio::const_buffer part : parts)
      kept_back_.append(static_cast<const char*>(part.data()), part.size());
    direct_->release();  // Whoever expects more holds it too.
    asio::post(tcp_.get_executor(), [done = std::move(done), size] { done({}, size); });
    return;
  }
  std::array<asio::const_buffer, std::tuple_size_v<Parts<asio::const_buffer>> + 1> all{
      asio::buffer(kept_back_)};
  std::ranges::copy(parts, all.begin() + 1);
  auto written = [this, size, done = std::move(done)](Failure failure, std::size_t) {
    kept_back_.clear();
    direct_->release();
    done(failure, failure ? 0 : size);
  };
  if (secured_) {
    asio::async_write(secured_->stream, all, whole, std::move(written));
  } else {
    asio::async_write(tcp_, all, whole, std::move(written));
  }
}

void Transport::finish(Completion done) {
  direct_->close();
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
