#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boids/v1/requests.pb.h"
#include "boids/v1/stored.pb.h"

namespace boids::session {

/// What a session remembers of its clients between connections: which member each is, its name, and
/// the replies to its last commands, so that a repeated command applies once. Clients are known by
/// their keys, and a key of 0 is never remembered. Copies are cheap.
class KnownClients {
 public:
  /// Past this, the client that was active longest ago is forgotten.
  static constexpr std::size_t max_clients = 2048;
  /// For each client.
  static constexpr std::size_t max_replies = 256;

  /// The member id that the client had before, or else a new one.
  std::uint32_t member_for(std::uint64_t key);
  /// The name that the other members last saw. Empty if there is none.
  std::string name_of(std::uint64_t key) const;
  /// Whether an admin gave it that name. Such a name may also be noted under a device's key.
  bool is_renamed(std::uint64_t key) const;
  void note_name(std::uint64_t key, const std::string& name, bool is_renamed);

  /// 0 if that member has no key, or has been forgotten.
  std::uint64_t key_of(std::uint32_t member) const;
  /// By member, the names that admins gave.
  std::map<std::uint32_t, std::string> given_names() const;

  std::optional<v1::Reply> recall(std::uint64_t key, std::uint64_t request_id) const;
  void remember(std::uint64_t key, std::uint64_t request_id, const v1::Reply& reply);

  void write_all(v1::StoredControl& out) const;
  /// Writes only one client, with its newest reply.
  void write_news(std::uint64_t key, v1::StoredControl& out) const;
  /// Adds what write_all() or write_news() wrote.
  void merge(const v1::StoredControl& stored);

 private:
  /// A Client is copied with each command, so the replies themselves are shared.
  struct Remembered {
    std::uint64_t request_id;
    std::shared_ptr<const std::string> reply;
  };
  struct Client {
    std::uint32_t member = 0;
    std::shared_ptr<const std::vector<Remembered>> replies;  ///< The oldest first.
    std::uint64_t turn = 0;
    std::string name;
    bool is_renamed = false;
  };

  void merge(const v1::StoredClient& news);
  /// With its newest `replies` replies.
  void write_client(std::uint64_t key, std::size_t replies, v1::StoredControl& out) const;

  std::map<std::uint64_t, Client> clients_;
  std::uint64_t turns_ = 0;
  std::uint32_t last_member_ = 0;
};

}  // namespace boids::session
