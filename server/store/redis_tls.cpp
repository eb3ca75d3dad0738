#include "server/store/redis.hpp"

#ifdef BOIDS_HAS_HIREDIS_SSL
#include <hiredis/hiredis.h>
#include <hiredis/hiredis_ssl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "common/core/text.hpp"
#endif

namespace boids::store {

#ifdef BOIDS_HAS_HIREDIS_SSL

Result<RedisTls> RedisTls::load(const RedisTlsFiles& files) {
  RedisTls tls;
  tls.context_.reset(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* const context = tls.context_.get();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  // A key with a passphrase is refused. OpenSSL would ask for it on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });

  if (files.ca.empty()) {
    SSL_CTX_set_default_verify_paths(context);
  } else if (SSL_CTX_load_verify_file(context, files.ca.c_str()) != 1) {
    return Error{"cannot read a PEM certificate from --redis-ca " + printable(files.ca)};
  }
  if (files.cert.empty()) return tls;
  if (SSL_CTX_use_certificate_chain_file(context, files.cert.c_str()) != 1)
    return Error{"cannot read a PEM certificate from --redis-cert " + printable(files.cert)};
  if (SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return Error{"--redis-key " + printable(files.key) +
                 " must be the PEM key of --redis-cert, with no passphrase"};
  }
  return tls;
}

Result<> RedisTls::secure(redisContext& connection, const std::string& host) const {
  ERR_clear_error();
  SSL* const session = SSL_new(context_.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
    SSL_set1_host(session, host.c_str());
    std::string name = host;
    SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
  }
  if (redisInitiateSSL(&connection, session) == REDIS_OK)
    return Done{};  // It owns the session now.

  const long verdict = SSL_get_verify_result(session);
  SSL_free(session);
  if (verdict == X509_V_OK)
    return Error{"the TLS handshake failed; if that port has no TLS, use redis://"};
  const bool is_for_another_host =
      verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
  if (is_for_another_host) return Error{"its certificate is not for " + host};
  return Error{std::string("its certificate is not trusted (") +
               X509_verify_cert_error_string(verdict) + "); --redis-ca names a private authority"};
}

#else

Result<RedisTls> RedisTls::load(const RedisTlsFiles& /*files*/) {
  return Error{
      "rediss:// needs a hiredis with TLS, and this server was built with one that has none; use "
      "a private network or a tunnel"};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Result<> RedisTls::secure(redisContext& /*connection*/, const std::string& /*host*/) const {
  return load({}).error();
}

#endif

}  // namespace boids::store
