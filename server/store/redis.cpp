#include "server/store/redis.hpp"

#include <cerrno>
#include <tuple>

#include <hiredis/hiredis.h>
#include <sys/time.h>

#include "common/core/text.hpp"

namespace boids::store {
namespace {

constexpr Duration connect_patience = std::chrono::seconds(1);
/// Redis, or a firewall, may have dropped one that has been idle for longer.
constexpr Duration longest_idle = std::chrono::seconds(10);

timeval timeval_of(Duration duration) {
  const auto microseconds = duration / std::chrono::microseconds(1);
  return {microseconds / 1'000'000, microseconds % 1'000'000};
}

Redis::Reply reply_of(const redisReply& raw) {
  Redis::Reply reply{raw.type == REDIS_REPLY_NIL};
  if (raw.type == REDIS_REPLY_INTEGER) reply.text = std::to_string(raw.integer);
  if (raw.str != nullptr) reply.text.assign(raw.str, raw.len);
  for (std::size_t i = 0; i < raw.elements; ++i) reply.items.push_back(reply_of(*raw.element[i]));
  return reply;
}

}  // namespace

const Redis::Reply& Redis::Reply::operator[](std::size_t index) const {
  static const Reply nil;
  return index < items.size() ? items[index] : nil;
}

std::uint64_t Redis::Reply::number() const { return parse_unsigned(text).value_or(0); }

std::vector<std::string> Redis::Reply::texts() const {
  std::vector<std::string> all;
  all.reserve(items.size());
  for (const Reply& item : items) all.push_back(item.text);
  return all;
}

void Redis::Closer::operator()(redisContext* context) const { redisFree(context); }

Error Redis::unreachable(const std::string& cause) const {
  return Error::unavailable("cannot reach Redis at " + url_.address.text() + ": " +
                            printable(cause));
}

Error Redis::not_let_in(const std::string& cause) const {
  return Error::unavailable("cannot log in to Redis at " + url_.address.text() + ": " + cause);
}

Result<Redis::Reply> Redis::run(const Words& command, Duration patience) {
  auto connection = TRY(take(patience));
  auto reply = exchange(*connection, command, patience);
  // Redis 8 counts Lua's garbage as used memory, so a refused world would itself keep Redis full.
  if (reply.failed_with(Error::Code::out_of_room))
    std::ignore = exchange(*connection, {"EVAL", "collectgarbage()", "0"}, patience);
  const std::lock_guard lock(mutex_);
  // An error may mean that the address has passed to another Redis, as READONLY does after a
  // failover. Only a new connection gets there.
  if (reply) {
    idle_.push_back({std::move(connection), Clock::now()});
  } else {
    idle_.clear();  // They are most likely broken too.
  }
  return reply;
}

Result<Redis::Connection> Redis::take(Duration patience) {
  std::unique_lock lock(mutex_);
  std::erase_if(idle_, [](const Idle& each) { return Clock::now() > each.since + longest_idle; });
  if (idle_.empty()) {
    lock.unlock();
    return connect(patience);
  }
  Connection newest = std::move(idle_.back().connection);
  idle_.pop_back();
  return newest;
}

Result<Redis::Connection> Redis::connect(Duration patience) const {
  Connection connection(redisConnectWithTimeout(url_.address.host.c_str(), url_.address.port,
                                                timeval_of(connect_patience)));
  if (!connection || connection->err != 0)
    return unreachable(connection ? connection->errstr : "out of memory");
  if (tls_) {
    redisSetTimeout(connection.get(), timeval_of(connect_patience));
    if (const auto secured = tls_->secure(*connection, url_.address.host); !secured)
      return unreachable(secured.error().message);
    // A Redis that refuses our certificate says so only after the handshake, by closing.
    if (!exchange(*connection, {"PING"}, patience) && connection->err != 0)
      return unreachable(
          "it stopped answering after the TLS handshake; it may want a certificate that it trusts, "
          "from --redis-cert and --redis-key");
  }
  if (!url_.password.empty()) {
    TRY(exchange(
        *connection,
        url_.user.empty() ? Words{"AUTH", url_.password} : Words{"AUTH", url_.user, url_.password},
        patience));
  } else {
    // If Redis wants a password, only a short command such as this gets the code NOAUTH.
    TRY(exchange(*connection, {"EVAL", "return", "0"}, patience));
  }
  if (url_.database.value_or(0) != 0)
    TRY(exchange(*connection, {"SELECT", std::to_string(*url_.database)}, patience));
  return connection;
}

Result<Redis::Reply> Redis::exchange(redisContext& context, const Words& command,
                                     Duration patience) const {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : command) {
    starts.push_back(
        word.empty() ? "" : word.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
    sizes.push_back(word.size());
  }
  redisSetTimeout(&context, timeval_of(patience));
  const std::unique_ptr<redisReply, decltype(&freeReplyObject)> raw(
      static_cast<redisReply*>(redisCommandArgv(&context, static_cast<int>(command.size()),
                                                starts.data(), sizes.data())),
      freeReplyObject);
  if (!raw)
    return unreachable(errno == EAGAIN && context.err == REDIS_ERR_IO ? "no answer in time"
                                                                      : context.errstr);
  Reply reply = reply_of(*raw);
  if (raw->type != REDIS_REPLY_ERROR) return reply;
  if (reply.text.starts_with("NOAUTH"))
    return not_let_in("it needs a password; give it in the URL, or in BOIDS_REDIS_PASSWORD");
  // A Redis that does not know AUTH quotes its arguments.
  if (command[0] == "AUTH" &&
      (reply.text.starts_with("WRONGPASS") || reply.text.starts_with("ERR unknown command")))
    return not_let_in("it does not accept the password");
  const std::string message = "Redis at " + url_.address.text() + " says: " +
                              printable(reply.text.substr(0, reply.text.find(" script: ")), 200);
  // Redis 6 puts "ERR Error running script" in front of the code.
  const bool is_full = reply.text.find("OOM command not allowed") != std::string::npos;
  return is_full ? Error::out_of_room(message) : Error::unavailable(message);
}

}  // namespace boids::store
