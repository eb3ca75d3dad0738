#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/clock.hpp"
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

/// Runs commands for any thread, each on a connection that nobody else is using. It connects as it
/// needs to. With RedisTls, the only code that includes hiredis.
class Redis {
 public:
  using Words = std::vector<std::string_view>;

  /// A number is text here too. A part that is not there reads as nil.
  struct Reply {
    bool is_nil = true;
    std::string text{};
    std::vector<Reply> items{};

    const Reply& operator[](std::size_t index) const;
    std::uint64_t number() const;
    std::vector<std::string> texts() const;
  };

  Redis(RedisUrl url, std::optional<RedisTls> tls) : url_(std::move(url)), tls_(std::move(tls)) {}

  /// `patience` is for each wait on the network. After an error it may have run or not.
  Result<Reply> run(const Words& command, Duration patience);

 private:
  struct Closer {
    void operator()(redisContext* context) const;
  };
  using Connection = std::unique_ptr<redisContext, Closer>;
  struct Idle {
    Connection connection;
    Time since;
  };

  Result<Connection> take(Duration patience);
  Result<Connection> connect(Duration patience) const;
  Result<Reply> exchange(redisContext& context, const Words& command, Duration patience) const;
  Error unreachable(const std::string& cause) const;
  Error not_let_in(const std::string& cause) const;

  const RedisUrl url_;
  const std::optional<RedisTls> tls_;
  std::mutex mutex_;
  std::vector<Idle> idle_;  ///< The oldest first. No more than there are threads.
};

}  // namespace boids::store
