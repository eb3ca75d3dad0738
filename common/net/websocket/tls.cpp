#include "common/net/websocket/tls.hpp"

#include <boost/asio/ssl/context.hpp>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::net {
namespace {

namespace ssl = boost::asio::ssl;

constexpr std::size_t max_pem_bytes = std::size_t{4} << 20U;

Tls new_context(ssl::context::method method) {
  auto tls = std::make_shared<ssl::context>(method);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(tls->native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Without this, OpenSSL would ask on the terminal for an encrypted key's password.
  tls->set_password_callback([](std::size_t, ssl::context::password_purpose) { return ""; });
  return tls;
}

/// OpenSSL's own file errors do not name their cause, so the file is read here.
template <class Use>
Result<> use_file(const std::string& path, const std::string& expected, Use use) {
  const auto pem = TRY(read_file(path, max_pem_bytes));
  try {
    use(boost::asio::buffer(pem));
  } catch (const boost::system::system_error& failure) {
    return Error{printable(path) + " is not " + expected + ": " + failure.code().message()};
  }
  return Done{};
}

}  // namespace

Result<Tls> server_tls(const std::string& certificate_chain_file, const std::string& key_file) {
  Tls tls = new_context(ssl::context::tls_server);
  SSL_CTX_set_session_cache_mode(tls->native_handle(), SSL_SESS_CACHE_OFF);
  TRY(use_file(certificate_chain_file, "a PEM certificate, which starts with BEGIN CERTIFICATE",
               [&](auto pem) { tls->use_certificate_chain(pem); }));
  TRY(use_file(key_file, "the certificate's unencrypted PEM key",
               [&](auto pem) { tls->use_private_key(pem, ssl::context::pem); }));
  if (SSL_CTX_check_private_key(tls->native_handle()) != 1)
    return Error{printable(key_file) + " is not the key of " + printable(certificate_chain_file)};
  return tls;
}

Result<Tls> client_tls(const std::string& authorities_file) {
  Tls tls = new_context(ssl::context::tls_client);
  tls->set_verify_mode(ssl::verify_peer);
  if (authorities_file.empty()) {
    tls->set_default_verify_paths();
    return tls;
  }
  TRY(use_file(authorities_file, "a PEM certificate",
               [&](auto pem) { tls->add_certificate_authority(pem); }));
  return tls;
}

}  // namespace boids::net
