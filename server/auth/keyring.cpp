#include "server/auth/keyring.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/auth/secret.hpp"

namespace boids::auth {
namespace {

constexpr std::size_t id_length = 6;

bool is_personal(const v1::Token& token) {
  return token.kind() == v1::Token::KIND_PERSONAL || token.kind() == v1::Token::KIND_KICK;
}

bool read_token(const std::string& bytes, v1::StoredToken& stored) {
  return wire::parse(bytes, stored) && v1::Role_IsValid(stored.token().role()) &&
         stored.digest().size() == digest("").size();
}

}  // namespace

void Keyring::add(v1::StoredToken stored) {
  const std::string id = stored.token().id();
  ids_.emplace(head_of(stored.digest()), id);
  if (stored.token().device() != 0) devices_.emplace(stored.token().device(), id);
  if (is_personal(stored.token())) ++personal_;
  tokens_[id] = std::move(stored);
}

std::optional<v1::Token> Keyring::find(std::string_view secret, std::uint64_t now) const {
  const std::string wanted = digest_of_secret(secret);
  for (auto [each, end] = ids_.equal_range(head_of(wanted)); each != end; ++each) {
    const v1::StoredToken& stored = tokens_.at(each->second);
    const std::uint64_t expires = stored.token().expires();
    if (same_digest(stored.digest(), wanted) && (expires == 0 || now < expires))
      return stored.token();
  }
  return std::nullopt;
}

std::vector<v1::Token> Keyring::list(const std::function<bool(const v1::Token&)>& wanted) const {
  std::vector<v1::Token> found;
  for (const auto& [id, stored] : tokens_) {
    if (wanted(stored.token())) found.push_back(stored.token());
  }
  std::ranges::stable_sort(found, {}, &v1::Token::created);
  return found;
}

std::vector<v1::Token> Keyring::of_device(std::uint64_t device) const {
  std::vector<v1::Token> found;
  for (auto each = devices_.lower_bound({device, ""});
       each != devices_.end() && each->first == device; ++each)
    found.push_back(tokens_.at(each->second).token());
  return found;
}

Result<v1::Token> Keyring::mint(v1::Token token, const std::string& secret) {
  if (is_personal(token) ? personal_ >= max_personal : tokens_.size() - personal_ >= max_issued) {
    return Error::over_limit("a server holds at most " + std::to_string(max_issued) +
                             " keys and invites, and " + counted(max_personal, "personal token") +
                             "; revoke some");
  }
  do {
    token.set_id(random_text(id_length));
  } while (tokens_.contains(token.id()));
  v1::StoredToken stored;
  *stored.mutable_token() = token;
  stored.set_digest(digest_of_secret(secret));
  put(std::move(stored));
  token.set_secret(secret);
  return token;
}

void Keyring::put(v1::StoredToken stored) {
  changes_[stored.token().id()] = stored.SerializeAsString();
  forget(stored.token().id());
  add(std::move(stored));
}

void Keyring::amend(const v1::Token& token) {
  const auto found = tokens_.find(token.id());
  if (found == tokens_.end()) return;
  v1::StoredToken stored = found->second;
  *stored.mutable_token() = token;
  put(std::move(stored));
}

void Keyring::remove(const std::string& id) {
  if (forget(id)) changes_[id] = std::nullopt;
}

std::vector<std::string> Keyring::absorb(const store::TokenStore::News& news,
                                         const store::TokenStore::Changes& being_stored) {
  store::TokenStore::Changes changes = news.changes;
  if (news.is_whole) {
    for (const auto& [id, stored] : tokens_) changes.try_emplace(id);
  }
  std::vector<std::string> ended;
  for (const auto& [id, bytes] : changes) {
    if (changes_.contains(id) || being_stored.contains(id)) continue;
    v1::StoredToken stored;
    const bool exists = bytes && read_token(*bytes, stored) && stored.token().id() == id;
    if (bytes && !exists)
      spdlog::error("the stored token {} is damaged, so it lets nobody in", printable(id));
    if (const auto old = tokens_.find(id);
        old != tokens_.end() && (!exists || old->second.digest() != stored.digest()))
      ended.push_back(id);
    forget(id);
    if (exists) add(std::move(stored));
  }
  return ended;
}

bool Keyring::forget(const std::string& id) {
  const auto removed = tokens_.extract(id);
  if (removed.empty()) return false;
  const auto [first, end] = ids_.equal_range(head_of(removed.mapped().digest()));
  ids_.erase(std::find_if(first, end, [&](const auto& each) { return each.second == id; }));
  devices_.erase({removed.mapped().token().device(), id});
  if (is_personal(removed.mapped().token())) --personal_;
  return true;
}

store::TokenStore::Changes Keyring::take_changes() { return std::exchange(changes_, {}); }

void Keyring::give_back(const store::TokenStore::Changes& changes) {
  changes_.insert(changes.begin(), changes.end());  // A newer change to the same token stands.
}

}  // namespace boids::auth
