#pragma once

#include <memory>
#include <string>

#include "server/store/redis_url.hpp"

struct redisContext;  // NOLINT(readability-identifier-naming)
struct ssl_ctx_st;    // NOLINT(readability-identifier-naming)

namespace boids::store {

/// The TLS of rediss://. hiredis's own set-up accepts a certificate for any host, so it is not
/// used.
class RedisTls {
 public:
  /// Reads the files. An error if this program's hiredis has no TLS.
  static Result<RedisTls> load(const RedisTlsFiles& files);

  /// Shakes hands on a new connection, and checks that the certificate is for `host`.
  Result<> secure(redisContext& connection, const std::string& host) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace boids::store
