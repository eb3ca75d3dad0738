#pragma once

#include <memory>
#include <string>

#include "server/store/interfaces/archive.hpp"
#include "server/store/interfaces/registry.hpp"
#include "server/store/interfaces/token_store.hpp"
#include "server/store/redis_url.hpp"

namespace boids::store {

/// A large world is written this much at a time, so that other sessions' edits get in between.
inline constexpr std::size_t part_bytes = std::size_t{512} << 10U;

/// All that a server keeps.
class Store : public Archive, public TokenStore {};

/// One server's connection to what a cluster keeps.
class SharedStore : public Store, public Registry {
 public:
  /// As create(), in the place of a session of that name if there is one.
  virtual Result<> replace(const std::string& name, const std::string& summary,
                           const Content& content) = 0;
};

/// Whether to refuse a Redis whose settings could lose what it has acknowledged.
enum class Durability : std::uint8_t { required, any };

/// Upgrades the data of an earlier release, unless servers of that release are running on it.
/// Refuses the data of a newer one.
Result<std::unique_ptr<SharedStore>> open_redis(const RedisUrl& url,
                                                Durability durability = Durability::any);

/// Takes the directory for this process alone, and opens or creates the database in it. One that is
/// damaged, newer or someone else's is left as it is, and an older one is upgraded. With no
/// directory, all stays in memory.
Result<std::unique_ptr<Store>> open_sqlite(const std::string& directory);
/// Like open_sqlite(), but it upgrades nothing, and every change fails.
Result<std::unique_ptr<Store>> open_sqlite_to_read(const std::string& directory);

bool has_database(const std::string& directory);
/// Whether a server has taken the directory.
bool is_in_use(const std::string& directory);

}  // namespace boids::store
