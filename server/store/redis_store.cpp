#include <algorithm>
#include <atomic>
#include <utility>

#include "common/core/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"
#include "server/store/redis.hpp"
#include "server/store/redis_scripts.hpp"
#include "server/store/store.hpp"

namespace boids::store {
namespace {

using Reply = Redis::Reply;
using Words = Redis::Words;

constexpr std::uint64_t redis_format = 1;
/// For small calls, of which a renewal may have to wait for one.
constexpr Duration short_patience = std::chrono::seconds(2);
/// For those that move a world.
constexpr Duration long_patience = std::chrono::seconds(5);

Result<> outcome_of(const Result<Reply>& reply) { return reply ? Result<>(Done{}) : reply.error(); }

Result<std::vector<std::string>> texts_of(const Result<Reply>& reply) {
  if (!reply) return reply.error();
  return reply->texts();
}

Result<Registry::Owner> owner_in(const Result<Reply>& reply) {
  using Owner = Registry::Owner;
  static const std::map<std::string, Owner::Kind> kinds{{"nobody", Owner::Kind::nobody},
                                                        {"lapsed", Owner::Kind::lapsed},
                                                        {"us", Owner::Kind::us},
                                                        {"other", Owner::Kind::other}};
  if (!reply) return reply.error();
  const auto kind = kinds.find((*reply)[0].text);
  if (kind == kinds.end()) return Error{"there is no such session", "", Error::Code::not_found};
  return Owner{kind->second, printable((*reply)[1].text), (*reply)[2].number()};
}

class RedisStore final : public SharedStore {
 public:
  explicit RedisStore(const RedisUrl& url) : redis_(url) {}

  Result<> check_format() {
    const auto format = run(scripts::greet, {std::to_string(redis_format)});
    if (!format) return format.error();
    if (format->number() == redis_format) return Done{};
    return Error{"the cluster's data in Redis is in format " + in_quotes(format->text) +
                 ", but this release reads " + std::to_string(redis_format) +
                 "; use a newer release"};
  }

  std::vector<std::string> risks() override {
    std::vector<std::string> found;
    const auto check = [&](const std::string& key, const std::string& safe,
                           const std::string& risk) {
      const auto reply = redis_.run({"CONFIG", "GET", key}, short_patience);
      if (reply && (*reply)[1].text == safe) return;
      found.push_back((reply && !(*reply)[1].is_nil
                           ? "Redis has " + key + " " + printable((*reply)[1].text) + ", so "
                           : "Redis does not show its " + key + "; if that is wrong, ") +
                      risk + "; set it to " + safe);
    };
    check("appendonly", "yes", "a restart of Redis loses sessions or edits");
    check("appendfsync", "always", "a power cut loses acknowledged edits");
    check("no-appendfsync-on-rewrite", "no",
          "a power cut during a rewrite loses acknowledged edits");
    check("maxmemory-policy", "noeviction", "it drops leases or sessions when it is full");
    return found;
  }

  Result<std::vector<std::string>> summaries() override {
    return texts_of(redis_.run({"HVALS", "boids:sessions"}, short_patience));
  }

  Result<Content> load(const std::string& name) override {
    auto reply = run(scripts::load, {name}, long_patience);
    if (!reply) return reply.error();
    Content content{.entries = (*reply)[2].texts()};
    if (!(*reply)[0].is_nil) content.checkpoint = std::move(reply->items[0].text);
    if (!(*reply)[1].is_nil) content.replaced = std::move(reply->items[1].text);
    return content;
  }

  Result<> create(const std::string& name, const std::string& summary,
                  const Content& content) override {
    const auto reply = write(scripts::create, {name, ""}, summary, content);
    return reply && reply->text == "taken" ? name_is_taken(name) : outcome_of(reply);
  }

  Result<> replace(const std::string& name, const std::string& summary,
                   const Content& content) override {
    return outcome_of(write(scripts::create, {name, "replace"}, summary, content));
  }

  Result<> save(const std::string& name, const std::string& summary, const Content& added,
                std::uint64_t fence) override {
    const auto reply = write(scripts::save, {name, std::to_string(fence), std::to_string(++turns_)},
                             summary, added);
    if (!reply || reply->text == "done") return outcome_of(reply);
    return Error::unavailable(reply->text == "lapsed" ? "the server's lease has expired"
                                                      : "the session is no longer this server's");
  }

  Result<> erase(const std::string& name) override {
    return outcome_of(run(scripts::erase, {name}, long_patience));
  }

  Result<std::vector<std::string>> tokens() override {
    return texts_of(redis_.run({"HVALS", "boids:tokens"}, short_patience));
  }

  Result<> change_tokens(const Changes& changes) override {
    Words pairs;
    for (const auto& [id, token] : changes) pairs.insert(pairs.end(), {id, view_of(token)});
    return outcome_of(run(scripts::change_tokens, pairs));
  }

  bool is_shared() const override { return true; }

  Result<News> token_news(std::uint64_t since) override {
    const auto reply = run(scripts::token_news, {std::to_string(since)});
    if (!reply) return reply.error();
    News news{(*reply)[0].number(), (*reply)[1].number() == 1};
    const Reply& pairs = (*reply)[2];
    for (std::size_t i = 0; i < pairs.items.size(); i += 2)
      news.changes[pairs[i].text] =
          pairs[i + 1].is_nil ? std::nullopt : std::optional(pairs[i + 1].text);
    return news;
  }

  Result<Renewal> renew(v1::ServerInfo report) override {
    report.set_id(id_);
    const auto reply = run(
        scripts::renew, {report.url(), std::to_string(lease_length / std::chrono::milliseconds(1)),
                         report.SerializeAsString(), std::to_string(seconds_since_1970()),
                         std::to_string(redis_format)});
    if (!reply) return reply.error();
    Renewal renewal{{}, (*reply)[1].texts(), (*reply)[2].texts(), (*reply)[3].number()};
    const Reply& held = (*reply)[0];
    for (std::size_t i = 0; i < held.items.size(); i += 2)
      renewal.held[held[i].text] = held[i + 1].number();
    // Two that started at the same moment may share a URL.
    std::ranges::sort(renewal.servers);
    renewal.servers.erase(std::ranges::unique(renewal.servers).begin(), renewal.servers.end());
    return renewal;
  }

  Result<> resign() override { return outcome_of(run(scripts::resign, {})); }

  Result<Owner> owner_of(const std::string& name) override {
    return owner_in(run(scripts::owner_of, {name}));
  }

  Result<Owner> assign(const std::string& name, const std::string& server) override {
    return owner_in(run(scripts::assign, {name, server}));
  }

  Result<> release(const std::string& name, std::uint64_t fence) override {
    return outcome_of(run(scripts::release, {name, std::to_string(fence)}));
  }

  Result<Records> records() override {
    const auto reply = run(scripts::records, {});
    if (!reply) return reply.error();
    Records all{.summaries = (*reply)[1].texts()};
    for (const Reply& each : (*reply)[0].items) {
      if (!wire::parse(each.text, all.reports.emplace_back())) all.reports.pop_back();
    }
    const Reply& pairs = (*reply)[2];
    for (std::size_t i = 0; i < pairs.items.size(); i += 2)
      all.owners[pairs[i].text] = pairs[i + 1].text;
    return all;
  }

  Result<std::vector<std::string>> past_servers() override {
    return texts_of(redis_.run({"ZRANGE", "boids:past-servers", "0", "-1"}, short_patience));
  }

 private:
  static std::string_view view_of(const std::optional<std::string>& bytes) {
    return bytes ? std::string_view(*bytes) : std::string_view();
  }

  Result<Reply> run(const std::string& script, const Words& arguments,
                    Duration patience = short_patience) {
    Words command{"EVAL", script, "0", id_};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return redis_.run(command, patience);
  }

  Result<Reply> write(const std::string& script, Words arguments, const std::string& summary,
                      const Content& content) {
    arguments.insert(arguments.end(),
                     {summary, view_of(content.checkpoint), view_of(content.replaced)});
    arguments.insert(arguments.end(), content.entries.begin(), content.entries.end());
    return run(script, arguments, long_patience);
  }

  Redis redis_;
  const std::string id_ = auth::random_text(12);
  std::atomic<std::uint64_t> turns_ = 0;
};

}  // namespace

Result<std::unique_ptr<SharedStore>> open_redis(const RedisUrl& url) {
  auto store = std::make_unique<RedisStore>(url);
  if (auto checked = store->check_format(); !checked) return checked.error();
  return {std::move(store)};
}

}  // namespace boids::store
