#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <random>
#include <sstream>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/store/redis.hpp"
#include "server/store/redis_scripts.hpp"
#include "server/store/store.hpp"

namespace boids::store {
namespace {

using Reply = Redis::Reply;
using Words = Redis::Words;

static_assert(newest_format == 3, "a new format needs a new layout, which older servers refuse");

/// For small calls, of which a renewal may have to wait for one.
constexpr Duration short_patience = std::chrono::seconds(2);
/// For those that move a world.
constexpr Duration long_patience = std::chrono::seconds(5);
constexpr std::size_t largest_whole_checkpoint = std::size_t{4} << 20U;
/// How long a report of the tokens in use is kept. A server sends one every second.
constexpr std::string_view token_report_milliseconds = "4000";

/// docs/cluster.md says what each prevents.
constexpr std::array<std::pair<const char*, const char*>, 4> durable_settings{{
    {"appendonly", "yes"},
    {"appendfsync", "always"},
    {"no-appendfsync-on-rewrite", "no"},
    {"maxmemory-policy", "noeviction"},
}};

Result<> outcome_of(const Result<Reply>& reply) { return reply ? Result<>(Done{}) : reply.error(); }

/// Of a write by a session's owner.
Result<> fenced(const Result<Reply>& reply) {
  if (!reply || reply->text == "done") return outcome_of(reply);
  return Error::unavailable(reply->text == "lapsed" ? "the server's lease has expired"
                                                    : "the session is no longer this server's");
}

/// From a list in which each key is followed by its value.
std::map<std::string, std::string> map_in(const Reply& pairs) {
  std::map<std::string, std::string> all;
  for (std::size_t i = 0; i < pairs.items.size(); i += 2) all[pairs[i].text] = pairs[i + 1].text;
  return all;
}

Result<Registry::Owner> owner_in(const Result<Reply>& reply) {
  using Owner = Registry::Owner;
  static const std::map<std::string, Owner::Kind> kinds{{"nobody", Owner::Kind::nobody},
                                                        {"lapsed", Owner::Kind::lapsed},
                                                        {"us", Owner::Kind::us},
                                                        {"other", Owner::Kind::other}};
  if (!reply) return reply.error();
  const auto kind = kinds.find((*reply)[0].text);
  if (kind == kinds.end()) return Error::not_found("there is no such session");
  return Owner{kind->second, printable((*reply)[1].text), (*reply)[2].number()};
}

class RedisStore final : public SharedStore {
 public:
  RedisStore(const RedisUrl& url, std::optional<RedisTls> tls) : redis_(url, std::move(tls)) {}

  Result<> upgrade() {
    const Reply reply = TRY(run(scripts::upgrade, {}, long_patience));
    if (reply[0].text == "done" && !reply[1].is_nil)
      spdlog::info("upgraded the data in Redis, so earlier releases will refuse it");
    if (reply[0].text == "done") return Done{};
    if (reply[0].text == "newer")
      return Error{"the cluster's data in Redis is in layout " + in_quotes(reply[1].text) +
                   ", which this release does not read; use a newer release"};
    return Error{"servers of an older release are running on this Redis (" +
                 printable(joined(reply[1].texts())) +
                 "); stop them all, and then start this one, which upgrades the data. A server "
                 "that has crashed counts as running for 4 seconds"};
  }

  Result<> check_durability() {
    TRY(redis_.run({"PING"}, short_patience));
    std::vector<std::string> needed;
    std::vector<std::string> wrong;
    bool is_shown = true;
    for (const auto& [key, safe] : durable_settings) {
      const auto reply = redis_.run({"CONFIG", "GET", key}, short_patience);
      const std::string setting = "'" + std::string(key) + " " + safe + "'";
      needed.push_back(setting);
      is_shown = is_shown && reply && !(*reply)[1].is_nil;
      if (is_shown && (*reply)[1].text != safe)
        wrong.push_back(setting + " (it has " + printable((*reply)[1].text, 40) + ")");
    }
    if (!wrong.empty()) {
      return Error{"this Redis can lose edits that it has acknowledged. Put " + joined(wrong) +
                   " into its configuration, or accept the risk with --redis-may-lose-data"};
    }
    if (is_shown) return Done{};
    return Error{
        "this Redis does not show its settings, so it may lose edits that it has acknowledged. "
        "Make sure that it has " +
        joined(needed) + ", and then give --redis-may-lose-data"};
  }

  Result<Summaries> summaries() override {
    return map_in(TRY(redis_.run({"HGETALL", "boids:sessions"}, short_patience)));
  }

  Result<Content> load(const std::string& name) override {
    auto reply = TRY(run(scripts::load, {name}, long_patience));
    Content content{.entries = reply[2].texts()};
    if (!reply[0].items.empty()) content.checkpoint.emplace();
    for (const Reply& piece : reply[0].items) *content.checkpoint += piece.text;
    if (!reply[1].is_nil) content.replaced = std::move(reply.items[1].text);
    for (const Reply& each : reply[3].items) content.bookmarks[each[0].text] = each[1].text;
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
    if (checkpoint.size() <= largest_whole_checkpoint) return save_with("", checkpoint);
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
    return outcome_of(redis_.run(
        {"SET", "boids:in-use:" + id_, list, "PX", token_report_milliseconds}, short_patience));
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

  Result<Renewal> renew(v1::ServerInfo report, Duration lease_length) override {
    report.set_id(id_);
    const auto reply = TRY(run(
        scripts::renew, {report.url(), std::to_string(lease_length / std::chrono::milliseconds(1)),
                         report.SerializeAsString(), std::to_string(seconds_since_1970())}));
    Renewal renewal{{}, reply[1].texts(), reply[2].texts(), reply[3].number()};
    for (const auto& [name, fence] : map_in(reply[0]))
      renewal.held[name] = parse_unsigned(fence).value_or(0);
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
    const auto reply = TRY(run(scripts::records, {}));
    Records all{.summaries = map_in(reply[1]), .owners = map_in(reply[2])};
    for (const Reply& each : reply[0].items) {
      if (!wire::parse(each.text, all.reports.emplace_back())) all.reports.pop_back();
    }
    return all;
  }

  Result<std::vector<std::string>> past_servers() override {
    return TRY(redis_.run({"ZRANGE", "boids:past-servers", "0", "-1"}, short_patience)).texts();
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
    const std::string bookmarks = std::to_string(content.bookmarks.size());
    arguments.insert(
        arguments.end(),
        {summary, checkpoint, content.replaced == "" ? "-" : view_of(content.replaced), bookmarks});
    for (const auto& [name, bytes] : content.bookmarks)
      arguments.insert(arguments.end(), {name, bytes});
    arguments.insert(arguments.end(), content.entries.begin(), content.entries.end());
    return run(script, arguments, long_patience);
  }

  Redis redis_;
  const std::string id_ = hex_text(std::random_device()(), 8) + hex_text(std::random_device()(), 8);
  std::atomic<std::uint64_t> turns_ = 0;
};

}  // namespace

Result<std::unique_ptr<SharedStore>> open_redis(const RedisUrl& url, Durability durability) {
  std::optional<RedisTls> tls;
  if (url.tls) tls = TRY(RedisTls::load(*url.tls));
  auto store = std::make_unique<RedisStore>(url, std::move(tls));
  if (durability == Durability::required) TRY(store->check_durability());
  TRY(store->upgrade());
  return {std::move(store)};
}

}  // namespace boids::store
