#include "server/session/commands/reply_cache.hpp"

#include <algorithm>
#include <vector>

#include "common/wire/messages.hpp"

namespace boids::session {

std::uint32_t ReplyCache::member_for(std::uint64_t key) {
  const auto known = clients_.find(key);
  v1::StoredClient news;
  news.set_key(key);
  if (known != clients_.end()) news.set_member(known->second.client->member());
  while (news.member() == 0) news.set_member(++last_member_);
  merge(news);
  return news.member();
}

std::optional<v1::Reply> ReplyCache::recall(std::uint64_t key, std::uint64_t request_id) const {
  const auto known = clients_.find(key);
  if (known == clients_.end()) return std::nullopt;
  const v1::StoredClient& client = *known->second.client;
  for (int i = client.request_ids_size() - 1; i >= 0; --i) {
    if (v1::Reply reply;
        client.request_ids(i) == request_id && wire::parse(client.replies(i), reply))
      return reply;
  }
  return std::nullopt;
}

void ReplyCache::remember(std::uint64_t key, std::uint64_t request_id, const v1::Reply& reply) {
  if (request_id == 0) return;  // Without an id, a repeat cannot be recognised.
  v1::StoredClient news;
  news.set_key(key);
  news.add_request_ids(request_id);
  news.add_replies(reply.SerializeAsString());
  merge(news);
}

void ReplyCache::merge(const v1::StoredClient& news) {
  if (news.key() == 0 || news.request_ids_size() != news.replies_size()) return;
  Entry& entry = clients_[news.key()];
  auto client =
      std::make_shared<v1::StoredClient>(entry.client ? *entry.client : v1::StoredClient());
  client->MergeFrom(news);
  if (const int extra = client->replies_size() - max_replies; extra > 0) {
    client->mutable_replies()->DeleteSubrange(0, extra);
    client->mutable_request_ids()->erase(client->request_ids().begin(),
                                         client->request_ids().begin() + extra);
  }
  entry = {std::move(client), ++turns_};
  if (clients_.size() > max_clients)
    clients_.erase(
        std::ranges::min_element(clients_, {}, [](const auto& each) { return each.second.turn; }));
}

void ReplyCache::merge(const v1::StoredControl& stored) {
  last_member_ = stored.last_member();
  for (const v1::StoredClient& client : stored.clients()) merge(client);
}

void ReplyCache::write_all(v1::StoredControl& out) const {
  out.set_last_member(last_member_);
  std::vector<const Entry*> entries;
  entries.reserve(clients_.size());
  for (const auto& [key, entry] : clients_) entries.push_back(&entry);
  std::ranges::sort(entries, {}, &Entry::turn);
  for (const Entry* entry : entries) *out.add_clients() = *entry->client;
}

void ReplyCache::write_news(std::uint64_t key, v1::StoredControl& out) const {
  out.set_last_member(last_member_);
  const auto known = clients_.find(key);
  if (known == clients_.end()) return;
  const v1::StoredClient& client = *known->second.client;
  v1::StoredClient& news = *out.add_clients();
  news.set_key(key);
  news.set_member(client.member());
  if (client.replies().empty()) return;
  news.add_request_ids(*client.request_ids().rbegin());
  news.add_replies(*client.replies().rbegin());
}

}  // namespace boids::session
