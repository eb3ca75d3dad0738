#include "server/session/known_clients.hpp"

#include <algorithm>
#include <span>

#include "common/wire/messages.hpp"

namespace boids::session {

std::uint32_t KnownClients::member_for(std::uint64_t key) {
  const auto known = clients_.find(key);
  v1::StoredClient news;
  news.set_key(key);
  if (known != clients_.end()) news.set_member(known->second.member);
  while (news.member() == 0) news.set_member(++last_member_);
  merge(news);
  return news.member();
}

std::string KnownClients::name_of(std::uint64_t key) const {
  const auto known = clients_.find(key);
  return known != clients_.end() ? known->second.name : "";
}

bool KnownClients::is_renamed(std::uint64_t key) const {
  const auto known = clients_.find(key);
  return known != clients_.end() && known->second.is_renamed;
}

void KnownClients::note_name(std::uint64_t key, const std::string& name, bool is_renamed) {
  v1::StoredClient news;
  news.set_key(key);
  news.set_name(name);
  news.set_is_renamed(is_renamed);
  merge(news);
}

std::uint64_t KnownClients::key_of(std::uint32_t member) const {
  const auto known =
      std::ranges::find(clients_, member, [](const auto& each) { return each.second.member; });
  return known != clients_.end() ? known->first : 0;
}

std::map<std::uint32_t, std::string> KnownClients::given_names() const {
  std::map<std::uint32_t, std::string> names;
  for (const auto& [key, client] : clients_) {
    if (client.is_renamed && client.member != 0) names[client.member] = client.name;
  }
  return names;
}

std::optional<v1::Reply> KnownClients::recall(std::uint64_t key, std::uint64_t request_id) const {
  const auto known = clients_.find(key);
  if (known == clients_.end()) return std::nullopt;
  const std::vector<Remembered>& replies = *known->second.replies;
  for (std::size_t i = replies.size(); i-- > 0;) {
    if (v1::Reply reply;
        replies[i].request_id == request_id && wire::parse(*replies[i].reply, reply))
      return reply;
  }
  return std::nullopt;
}

void KnownClients::remember(std::uint64_t key, std::uint64_t request_id, const v1::Reply& reply) {
  if (request_id == 0) return;  // Without an id, a repeat cannot be recognised.
  v1::StoredClient news;
  news.set_key(key);
  news.add_request_ids(request_id);
  news.add_replies(reply.SerializeAsString());
  merge(news);
}

void KnownClients::merge(const v1::StoredClient& news) {
  if (news.key() == 0 || news.request_ids_size() != news.replies_size()) return;
  Client& client = clients_[news.key()];
  std::vector<Remembered> replies = client.replies ? *client.replies : std::vector<Remembered>();
  for (int i = 0; i < news.replies_size(); ++i)
    replies.push_back({news.request_ids(i), std::make_shared<const std::string>(news.replies(i))});
  if (replies.size() > max_replies) replies.erase(replies.begin(), replies.end() - max_replies);
  client = {news.member() != 0 ? news.member() : client.member,
            std::make_shared<const std::vector<Remembered>>(std::move(replies)), ++turns_,
            news.name().empty() ? client.name : news.name(),
            client.is_renamed || news.is_renamed()};
  if (clients_.size() > max_clients)
    clients_.erase(
        std::ranges::min_element(clients_, {}, [](const auto& each) { return each.second.turn; }));
}

void KnownClients::merge(const v1::StoredControl& stored) {
  last_member_ = stored.last_member();
  for (const v1::StoredClient& client : stored.clients()) merge(client);
}

void KnownClients::write_client(std::uint64_t key, std::size_t replies,
                                v1::StoredControl& out) const {
  const Client& client = clients_.at(key);
  v1::StoredClient& stored = *out.add_clients();
  stored.set_key(key);
  stored.set_member(client.member);
  stored.set_name(client.name);
  stored.set_is_renamed(client.is_renamed);
  for (const Remembered& each :
       std::span(*client.replies).last(std::min(replies, client.replies->size()))) {
    stored.add_request_ids(each.request_id);
    stored.add_replies(*each.reply);
  }
}

void KnownClients::write_all(v1::StoredControl& out) const {
  out.set_last_member(last_member_);
  std::map<std::uint64_t, std::uint64_t> keys_by_turn;
  for (const auto& [key, client] : clients_) keys_by_turn[client.turn] = key;
  for (const auto& [turn, key] : keys_by_turn) write_client(key, max_replies, out);
}

void KnownClients::write_news(std::uint64_t key, v1::StoredControl& out) const {
  out.set_last_member(last_member_);
  if (clients_.contains(key)) write_client(key, 1, out);
}

}  // namespace boids::session
