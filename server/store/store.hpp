#pragma once

#include <memory>
#include <string>

#include "server/auth/token_store.hpp"
#include "server/session/archive.hpp"

namespace boids::store {

/// All that a server keeps.
class Store : public session::Archive, public auth::TokenStore {};

/// Takes the directory for this process alone, and opens or creates the database in it. One that is
/// damaged, newer or someone else's is left as it is. With no directory, all stays in memory.
Result<std::unique_ptr<Store>> open_sqlite(const std::string& directory);

/// Whether a server has taken the directory.
bool is_in_use(const std::string& directory);

}  // namespace boids::store
