#include <array>
#include <filesystem>
#include <mutex>
#include <utility>

#include "common/core/files.hpp"
#include "common/core/system.hpp"
#include "common/core/text.hpp"
#include "server/auth/secret.hpp"
#include "server/store/database.hpp"
#include "server/store/store.hpp"

namespace boids::store {
namespace {

using Blob = Database::Blob;

constexpr std::uint64_t application_id = 0x426f6964;  // "Boid"
constexpr std::uint64_t schema_version = 1;

// SQLite checks its structure but not its content, so each value comes with its SHA-256.
constexpr std::array schema{
    "CREATE TABLE sessions (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "CREATE TABLE checkpoints (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "CREATE TABLE replaced (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "CREATE TABLE journal (name TEXT NOT NULL, digest BLOB NOT NULL, content BLOB NOT NULL, "
    "position INTEGER PRIMARY KEY)",
    "CREATE TABLE tokens (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
};

std::string database_in(const std::string& directory) { return directory + "/boids.db"; }

class SqliteStore final : public Store {
 public:
  Result<> open(const std::string& directory) {
    if (!directory.empty()) {
      if (auto made = make_private_directory(directory); !made) return made;
      if (const auto taken = lock_.take(directory); !taken || !*taken) {
        return Error{"cannot use the data directory " + printable(directory) + ": " +
                     (taken ? "another boids-server is using it; stop that one, or choose another "
                              "with --data-dir DIR"
                            : taken.error().message)};
      }
      path_ = database_in(directory);
    }
    const auto opened = guarded([this] {
      database_.emplace(path_);
      return check_and_prepare();
    });
    return opened ? *opened : opened.error().at("cannot open " + printable(path_));
  }

  Result<std::vector<std::string>> summaries() override {
    return guarded([this] {
      return checked(database_->run("SELECT digest, content FROM sessions ORDER BY name"));
    });
  }

  Result<Content> load(const std::string& name) override {
    return guarded([&] {
      const auto select = [&](const std::string& table) {
        return checked(database_->run(
            "SELECT digest, content FROM " + table + " WHERE name = ? ORDER BY rowid", {name}));
      };
      Content content{.entries = select("journal")};
      for (std::string& bytes : select("checkpoints")) content.checkpoint = std::move(bytes);
      for (std::string& bytes : select("replaced")) content.replaced = std::move(bytes);
      return content;
    });
  }

  Result<> create(const std::string& name, const std::string& summary,
                  const Content& content) override {
    bool is_taken = false;
    const auto changed = change([&] {
      is_taken = !database_->run("SELECT 1 FROM sessions WHERE name = ?", {name}).empty();
      if (!is_taken) add(name, summary, content);
    });
    return is_taken ? name_is_taken(name) : changed;
  }

  /// No fence is needed, since the lock keeps other servers out.
  Result<> save(const std::string& name, const std::string& summary, const Content& added,
                std::uint64_t /*fence*/) override {
    return change([&] { add(name, summary, added); });
  }

  Result<> erase(const std::string& name) override {
    return change([&] {
      for (const char* table : {"sessions", "checkpoints", "replaced", "journal"})
        remove(table, name);
      give_back_space();
    });
  }

  Result<std::vector<std::string>> tokens() override {
    return guarded(
        [this] { return checked(database_->run("SELECT digest, content FROM tokens")); });
  }

  Result<> change_tokens(const Changes& changes) override {
    return change([&] {
      for (const auto& [id, content] : changes) {
        if (content) {
          put("tokens", id, *content);
        } else {
          remove("tokens", id);
        }
      }
    });
  }

 private:
  template <class Body>
  auto guarded(Body body) -> Result<decltype(body())> {
    const std::lock_guard lock(mutex_);
    try {
      return body();
    } catch (const Database::Failure& failure) {
      return Error::unavailable(
          failure.damage
              ? std::string("the database is damaged (") + failure.what() +
                    "); restore the data directory from a backup, or move it away to start afresh"
              : failure.what());
    }
  }

  Result<> change(const std::function<void()>& body) {
    return guarded([&] {
      database_->transaction(body);
      return Done{};
    });
  }

  std::uint64_t number(const std::string& sql) {
    return parse_unsigned(database_->value(sql)).value_or(UINT64_MAX);
  }

  Result<> check_and_prepare() {
    const bool is_new =
        number("SELECT count(*) FROM sqlite_schema") == 0 && number("PRAGMA user_version") == 0;
    if (!is_new && number("PRAGMA application_id") != application_id)
      return Error{printable(path_) +
                   " is not a Boids database; choose another directory with --data-dir DIR"};
    if (const std::uint64_t version = number("PRAGMA user_version"); version > schema_version) {
      return Error{printable(path_) + " was written by a newer release, in format " +
                   std::to_string(version) + "; this one reads up to " +
                   std::to_string(schema_version)};
    }
    if (const std::string verdict = database_->value("PRAGMA quick_check(1)"); verdict != "ok")
      throw Database::Failure(printable(verdict.substr(verdict.rfind('\n') + 1)), true);

    database_->tidy_on_close(true);
    if (is_new) {
      database_->run("PRAGMA page_size = 16384");
      database_->run("PRAGMA auto_vacuum = INCREMENTAL");
    }
    for (const char* setting : {"journal_mode = WAL", "synchronous = FULL", "secure_delete = OFF",
                                "wal_autocheckpoint = 128", "journal_size_limit = 4194304"}) {
      database_->run(std::string("PRAGMA ") + setting);
    }
    if (!is_new) return Done{};
    database_->transaction([this] {
      for (const char* statement : schema) database_->run(statement);
      database_->run("PRAGMA application_id = " + std::to_string(application_id));
      database_->run("PRAGMA user_version = " + std::to_string(schema_version));
    });
    return Done{};
  }

  static std::vector<std::string> checked(std::vector<Database::Row> rows) {
    std::vector<std::string> contents;
    for (Database::Row& row : rows) {
      if (auth::digest(row[1]) != row[0])
        throw Database::Failure("a value does not match its checksum", true);
      contents.push_back(std::move(row[1]));
    }
    return contents;
  }

  void add(const std::string& name, const std::string& summary, const Content& added) {
    put("sessions", name, summary);
    if (added.checkpoint) {
      put("checkpoints", name, *added.checkpoint);
      remove("journal", name);
    }
    if (added.replaced) put("replaced", name, *added.replaced);
    for (const std::string& entry : added.entries) put("journal", name, entry);
    if (added.checkpoint) give_back_space();
  }

  void put(const std::string& table, const std::string& name, const std::string& content) {
    const std::string digest = auth::digest(content);
    database_->run("INSERT OR REPLACE INTO " + table + " (name, digest, content) VALUES (?, ?, ?)",
                   {name, Blob{digest}, Blob{content}});
  }

  void remove(const std::string& table, const std::string& name) {
    database_->run("DELETE FROM " + table + " WHERE name = ?", {name});
  }

  /// Free pages are used again, so only a world that has shrunk a lot is worth the moving.
  void give_back_space() {
    if (number("PRAGMA freelist_count") > 64 + number("PRAGMA page_count") / 2)
      database_->run("PRAGMA incremental_vacuum");
  }

  DirectoryLock lock_;
  std::string path_ = ":memory:";
  std::mutex mutex_;
  std::optional<Database> database_;
};

}  // namespace

bool has_database(const std::string& directory) {
  return std::filesystem::exists(database_in(directory));
}

bool is_in_use(const std::string& directory) {
  const auto taken = DirectoryLock().take(directory);
  return taken && !*taken;
}

Result<std::unique_ptr<Store>> open_sqlite(const std::string& directory) {
  auto store = std::make_unique<SqliteStore>();
  if (auto opened = store->open(directory); !opened) return opened.error();
  return {std::move(store)};
}

}  // namespace boids::store
