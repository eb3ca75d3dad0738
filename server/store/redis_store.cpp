#include <algorithm>
#include <atomic>
#include <iterator>
#include <sstream>
#include <utility>

#include "common/core/os/system.hpp"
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
constexpr std::size_t largest_whole_checkpoint = std::size_t{4} << 20U;
constexpr std::uint32_t format_of_parts = 2;

Result<> outcome_of(const Result<Reply>& reply) { return reply ? Result<>(Done{}) : reply.error(); }

/// Of a write by a session's owner.
Result<> fenced(const Result<Reply>& reply) {
  if (!reply || reply->text == "done") return outcome_of(reply);
  return Error::unavailable(reply->text == "lapsed" ? "the server's lease has expired"
                                                    : "the session is no longer this server's");
}

Result<std::vector<std::string>> texts_of(const Result<Reply>& reply) {
  if (!reply) return reply.error();
  return reply->texts();
}

Archive::Summaries summaries_in(const Reply& pairs) {
  Archive::Summaries all;
  for (std::size_t i = 0; i < pairs.items.size(); i += 2) all[pairs[i].text] = pairs[i + 1].text;
  return all;
}

std::uint32_t format_in(const Reply& reply) { return static_cast<std::uint32_t>(reply.number()); }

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
  RedisStore(const RedisUrl& url, std::optional<RedisTls> tls) : redis_(url, std::move(tls)) {}

  Result<> check_format() {
    const auto format = TRY(run(scripts::greet, {std::to_string(redis_format)}));
    if (format.number() == redis_format) return Done{};
    return Error{"the cluster's data in Redis is in format " + in_quotes(format.text) +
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

  Result<Summaries> summaries() override {
    const auto reply = TRY(redis_.run({"HGETALL", "boids:sessions"}, short_patience));
    return summaries_in(reply);
  }

  Result<Content> load(const std::string& name) override {
    auto reply = TRY(run(scripts::load, {name}, long_patience));
    Content content{.entries = reply[2].texts(), .format = format_in(reply[3])};
    if (!reply[0].items.empty()) content.checkpoint.emplace();
    for (const Reply& piece : reply[0].items) *content.checkpoint += piece.text;
    if (!reply[1].is_nil) content.replaced = std::move(reply.items[1].text);
    for (const Reply& each : reply[4].items) content.bookmarks[each[0].text] = each[1].text;
    return content;
  }

  Result<> create(const std::string& name, const std::string& summary,
                  const Content& content) override {
    const auto reply =
        write(scripts::create, {name, ""}, summary, content, view_of(content.checkpoint));
    return reply && reply->text == "taken" ? name_is_taken(name) : outcome_of(reply);
  }

  Result<> replace(const std::string& name, const std::string& summary,
                   const Content& content) override {
    return outcome_of(
        write(scripts::create, {name, "replace"}, summary, content, view_of(content.checkpoint)));
  }

  Result<> save(const std::string& name, const std::string& summary, const Content& added,
                std::uint64_t fence) override {
    const std::string fence_text = std::to_string(fence);
    const std::string turn = std::to_string(++turns_);
    const std::string_view checkpoint = view_of(added.checkpoint);
    const auto save_with = [&](const char* parts, std::string_view start) {
      return fenced(write(scripts::save, {name, fence_text, turn, parts}, summary, added, start));
    };
    if (checkpoint.size() <= largest_whole_checkpoint || cluster_format_ < format_of_parts)
      return save_with("", checkpoint);
    for (std::size_t i = 1; i * part_bytes < checkpoint.size(); ++i) {
      const auto written = fenced(run(scripts::add_part,
                                      {name, fence_text, turn, std::to_string(i),
                                       checkpoint.substr(i * part_bytes, part_bytes)},
                                      long_patience));
      // Parts need room beside the last checkpoint. A whole one takes its place.
      if (!written)
        return written.failed_with(Error::Code::out_of_room) ? save_with("", checkpoint) : written;
    }
    return save_with("parts", checkpoint.substr(0, part_bytes));
  }

  Result<> erase(const std::string& name) override {
    return outcome_of(run(scripts::erase, {name}, long_patience));
  }

  Result<> set_aside(const std::string& name, Part part) override {
    const char* const word = part == Part::summary ? "summary" : "replaced";
    return outcome_of(
        run(scripts::set_aside, {name, part == Part::worlds ? "worlds" : word}, long_patience));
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
    const auto reply = TRY(run(scripts::token_news, {std::to_string(since)}));
    News news{reply[0].number(), reply[1].number() == 1};
    const Reply& pairs = reply[2];
    for (std::size_t i = 0; i < pairs.items.size(); i += 2)
      news.changes[pairs[i].text] =
          pairs[i + 1].is_nil ? std::nullopt : std::optional(pairs[i + 1].text);
    return news;
  }

  Result<> report_tokens_in_use(const Ids& ids) override {
    const std::string list = joined({ids.begin(), ids.end()}, " ");
    return outcome_of(run(scripts::report_tokens_in_use,
                          {list, std::to_string(lease_length / std::chrono::milliseconds(1))}));
  }

  Result<Ids> tokens_in_use_elsewhere() override {
    const auto reply = TRY(run(scripts::tokens_in_use, {}));
    Ids all;
    for (const Reply& report : reply.items) {
      if (report.is_nil) return Error{"a server has not said which tokens are in use"};
      std::istringstream words(report.text);
      all.insert(std::istream_iterator<std::string>(words), {});
    }
    return all;
  }

  Result<Renewal> renew(v1::ServerInfo report) override {
    report.set_id(id_);
    report.set_format(newest_format);
    const auto reply = TRY(run(
        scripts::renew, {report.url(), std::to_string(lease_length / std::chrono::milliseconds(1)),
                         report.SerializeAsString(), std::to_string(seconds_since_1970()),
                         std::to_string(redis_format), std::to_string(newest_format)}));
    Renewal renewal{{}, reply[1].texts(), reply[2].texts(), reply[3].number(), format_in(reply[4])};
    cluster_format_ = renewal.format;
    const Reply& held = reply[0];
    for (std::size_t i = 0; i < held.items.size(); i += 2)
      renewal.held[held[i].text] = held[i + 1].number();
    // Two that started at the same moment may share a URL.
    std::ranges::sort(renewal.servers);
    renewal.servers.erase(std::ranges::unique(renewal.servers).begin(), renewal.servers.end());
    return renewal;
  }

  /// A checkpoint that is left whole can be loaded by any release.
  Result<> resign() override {
    const auto held = TRY(redis_.run({"HKEYS", "boids:held:" + id_}, short_patience));
    for (const std::string& name : held.texts()) {
      if (!run(scripts::join_parts, {name}, long_patience)) break;
    }
    return outcome_of(run(scripts::resign, {}));
  }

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
    const auto reply = TRY(run(scripts::records, {}));
    Records all{.summaries = summaries_in(reply[1])};
    for (const Reply& each : reply[0].items) {
      if (!wire::parse(each.text, all.reports.emplace_back())) all.reports.pop_back();
    }
    for (const Reply& each : reply[2].items) {
      all.owners[each[0].text] = each[1].text;
      all.formats[each[0].text] = format_in(each[2]);
    }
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
                      const Content& content, std::string_view checkpoint) {
    const std::string format = std::to_string(content.format);
    const std::string bookmarks = std::to_string(content.bookmarks.size());
    arguments.insert(arguments.end(),
                     {summary, checkpoint, content.replaced == "" ? "-" : view_of(content.replaced),
                      format, bookmarks});
    for (const auto& [name, bytes] : content.bookmarks)
      arguments.insert(arguments.end(), {name, bytes});
    arguments.insert(arguments.end(), content.entries.begin(), content.entries.end());
    return run(script, arguments, long_patience);
  }

  Redis redis_;
  const std::string id_ = auth::random_text(12);
  std::atomic<std::uint64_t> turns_ = 0;
  std::atomic<std::uint32_t> cluster_format_ = 1;  ///< As of the last renewal.
};

}  // namespace

Result<std::unique_ptr<SharedStore>> open_redis(const RedisUrl& url) {
  std::optional<RedisTls> tls;
  if (url.tls) {
    auto loaded = TRY(RedisTls::load(*url.tls));
    tls = std::move(loaded);
  }
  auto store = std::make_unique<RedisStore>(url, std::move(tls));
  TRY(store->check_format());
  return {std::move(store)};
}

}  // namespace boids::store
