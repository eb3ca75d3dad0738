// A Store in a data directory's database.
#include <filesystem>
#include <tuple>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "server/store/data_file.hpp"
#include "server/store/sqlite_tables.hpp"
#include "server/store/store.hpp"

namespace boids::store {
namespace {

using Effect = DataFile::Effect;

using namespace sqlite;

/// Brings a new or an older database to this version, whole or not at all.
void upgrade(Database& database) {
  const std::uint64_t found = database.number("PRAGMA user_version");
  if (found == newest_format) return;
  database.transaction([&] {
    for (const std::string table : all_tables) database.run("CREATE TABLE IF NOT EXISTS " + table);
    database.run("DROP TABLE IF EXISTS formats");
    database.run("PRAGMA application_id = " + std::to_string(DataFile::application_id));
    database.run("PRAGMA user_version = " + std::to_string(newest_format));
  });
  if (found > 0) spdlog::info("upgraded the database, so earlier releases will refuse it");
}

/// Empty temporary tables stand in for those that an older database lacks.
void prepare_to_read(Database& database) {
  for (const std::string table : all_tables) {
    if (database.run("PRAGMA table_info(" + table.substr(0, table.find(' ')) + ")").empty())
      database.run("CREATE TEMP TABLE " + table);
  }
  database.run("PRAGMA query_only = ON");
}

class SqliteStore final : public Store {
 public:
  static Result<std::unique_ptr<Store>> open(const std::string& directory,
                                             const DataFile::Body& prepare) {
    auto store = std::make_unique<SqliteStore>();
    TRY(store->file_.open(directory, prepare));
    return {std::move(store)};
  }

  Result<Summaries> summaries() override {
    const auto rows = TRY(select("SELECT digest, content, name FROM sessions ORDER BY name"));
    Summaries all;
    for (const Database::Row& row : rows) all[row[2]] = is_intact(row) ? row[1] : "";
    return all;
  }

  Result<Content> load(const std::string& name) override {
    Content content;
    content.entries = TRY(values("journal", name));
    auto checkpoint = TRY(values("checkpoints", name));
    if (!checkpoint.empty()) content.checkpoint = std::move(checkpoint[0]);
    auto replaced = TRY(values_or_blank("replaced", name));
    if (!replaced.empty()) content.replaced = std::move(replaced[0]);
    const Rows keys = TRY(select("SELECT name FROM bookmarks WHERE name GLOB ?", {name + "/*"}));
    for (const Database::Row& key : keys) {
      auto found = TRY(values_or_blank("bookmarks", key[0]));
      if (!found.empty()) content.bookmarks[key[0].substr(name.size() + 1)] = std::move(found[0]);
    }
    return content;
  }

  Result<> create(const std::string& name, const std::string& summary,
                  const Content& content) override {
    const auto found = TRY(select("SELECT 1 FROM sessions WHERE name = ?", {name}));
    return found.empty() ? save(name, summary, content, 0) : name_is_taken(name);
  }

  /// No fence is needed, since the lock keeps other servers out.
  Result<> save(const std::string& name, const std::string& summary, const Content& added,
                std::uint64_t /*fence*/) override {
    Result<> saved = write(name, summary, added);
    if (!added.checkpoint && added.bookmarks.empty()) return saved;
    if (!saved) {
      std::ignore = file_.change(
          [&](Database& database) {
            relabel_parts(database, name, "draft %", "stale");
            drop_bookmark_parts(database, name, "draft %");
          },
          Effect::shrinks);
    }
    remove_stale_parts();
    if (saved && file_.should_give_back_space()) file_.give_back_space();
    return saved;
  }

  Result<> erase(const std::string& name) override {
    auto erased = file_.change(
        [&](Database& database) {
          for (const char* table : {"sessions", "checkpoints", "replaced", "journal", "damaged"})
            remove(database, table, name);
          relabel_parts(database, name, "%", "stale");
          database.run("DELETE FROM bookmarks WHERE name GLOB ?", {name + "/*"});
          drop_bookmark_parts(database, name, "%");
        },
        Effect::shrinks);
    remove_stale_parts();
    file_.give_back_space();
    return erased;
  }

  Result<> set_aside(const std::string& name, Part part) override {
    std::vector<std::string> tables{part == Part::summary ? "sessions" : "replaced"};
    if (part == Part::worlds) tables.insert(tables.end(), {"checkpoints", "journal"});
    return file_.change(
        [&](Database& database) {
          for (const std::string& table : tables) {
            database.run("INSERT OR IGNORE INTO damaged SELECT name, ?, digest, content FROM " +
                             table + " WHERE name = ? ORDER BY rowid",
                         {table, name});
            relabel_parts(database, name, table, "damaged " + table);
            if (part != Part::summary) remove(database, table, name);
          }
        },
        Effect::grows);
  }

  Result<> check() override { return file_.check(); }
  Result<> check_for_exit() override { return file_.check_for_exit(); }

  Result<News> token_news(std::uint64_t /*since*/) override {
    auto rows = TRY(select("SELECT digest, content, name FROM tokens"));
    News all{.is_whole = true};
    for (Database::Row& row : rows) {
      if (is_intact(row)) {
        all.changes[row[2]] = std::move(row[1]);
      } else {
        spdlog::error("the stored token {} is damaged, so it lets nobody in", printable(row[2]));
      }
    }
    return all;
  }

  Result<> change_tokens(const Changes& changes) override {
    const bool adds =
        std::ranges::any_of(changes, [](const auto& each) { return bool(each.second); });
    return file_.change(
        [&](Database& database) {
          for (const auto& [id, content] : changes)
            content ? put(database, "tokens", id, Value(*content)) : remove(database, "tokens", id);
        },
        adds ? Effect::grows : Effect::shrinks);
  }

 private:
  using Rows = std::vector<Database::Row>;
  using Arguments = std::initializer_list<Database::Argument>;

  Result<Rows> select(const std::string& sql, Arguments arguments = {}) {
    Rows rows;
    TRY(file_.read([&](Database& database) { rows = database.run(sql, arguments); }));
    return rows;
  }

  Result<std::vector<std::string>> values(const std::string& table, const std::string& name) {
    Rows rows = TRY(
        select("SELECT digest, content FROM " + table + " WHERE name = ? ORDER BY rowid", {name}));
    const Rows ids = TRY(
        select("SELECT id FROM part_uses WHERE name = ? AND use = ? ORDER BY id", {name, table}));
    std::vector<std::string> all;
    for (Database::Row& row : rows) {
      for (const Database::Row& id : ids) {
        const auto part = TRY(select("SELECT content FROM parts WHERE id = ?", {id[0]}));
        for (const Database::Row& found : part) row[1] += found[0];
      }
      if (!is_intact(row))
        return Error::damaged("what is stored of it does not match its checksum");
      all.push_back(std::move(row[1]));
    }
    return all;
  }

  /// Like values(), but a damaged value comes as an empty one.
  Result<std::vector<std::string>> values_or_blank(const std::string& table,
                                                   const std::string& name) {
    auto found = values(table, name);
    if (found.failed_with(Error::Code::damaged)) return std::vector<std::string>(1);
    return found;
  }

  /// If the value is large, it writes all but its start as a draft.
  Result<Value> drafted(const std::string& table, const std::string& name, std::string_view whole) {
    Value value(whole);
    if (whole.size() <= largest_whole_value) return value;
    value.start = whole.substr(0, part_bytes);
    value.has_parts = true;
    for (std::size_t at = part_bytes; at < whole.size(); at += part_bytes) {
      const auto add_part = [&](Database& database) {
        // A crash may have left an earlier draft.
        if (at == part_bytes) relabel_parts(database, name, "draft " + table, "stale");
        database.run("INSERT INTO parts (content) VALUES (?)",
                     {Blob{whole.substr(at, part_bytes)}});
        database.run("INSERT INTO part_uses VALUES (last_insert_rowid(), ?, ?)",
                     {name, "draft " + table});
      };
      TRY(file_.change(add_part, Effect::grows));
    }
    return value;
  }

  Effect effect_of(const std::string& name, const Content& added) {
    if (!added.bookmarks.empty()) {
      const auto is_removal = [](const auto& each) { return each.second.empty(); };
      if (!std::ranges::all_of(added.bookmarks, is_removal)) return Effect::grows;
      if (!added.checkpoint) return Effect::shrinks;
    }
    if (!added.checkpoint || (added.replaced && !added.replaced->empty())) return Effect::grows;
    const auto stored = select("SELECT length(content) FROM checkpoints WHERE name = ?", {name});
    const auto parts = select("SELECT 1 FROM part_uses WHERE name = ? LIMIT 1", {name});
    const bool shrinks = (parts && !parts->empty()) ||
                         (stored && !stored->empty() &&
                          parse_unsigned(stored->at(0)[0]) >= added.checkpoint->size());
    return shrinks ? Effect::shrinks : Effect::grows;
  }

  Result<> write(const std::string& name, const std::string& summary, const Content& added) {
    const Effect effect = effect_of(name, added);
    using Place = std::pair<std::string, std::string>;  // A table, and a name in it.
    std::map<Place, std::string_view> wholes;
    if (added.checkpoint) wholes[{"checkpoints", name}] = *added.checkpoint;
    if (added.replaced) wholes[{"replaced", name}] = *added.replaced;
    const std::string prefix = name + "/";
    for (const auto& [label, bytes] : added.bookmarks)
      wholes[{"bookmarks", prefix + label}] = bytes;
    std::map<Place, Value> worlds;
    for (const auto& [place, whole] : wholes)
      worlds.emplace(place, TRY(drafted(place.first, place.second, whole)));
    const std::vector<Value> entries(added.entries.begin(), added.entries.end());
    return file_.change(
        [&](Database& database) {
          put(database, "sessions", name, Value(summary));
          if (added.checkpoint) remove(database, "journal", name);
          for (const auto& [place, value] : worlds)
            put_world(database, place.first, place.second, value);
          // A crash may have left the draft of a bookmark that was never made.
          if (!worlds.empty()) drop_bookmark_parts(database, name, "draft %");
          for (const Value& entry : entries) put(database, "journal", name, entry);
        },
        effect);
  }

  /// What a failure leaves goes at the next call.
  void remove_stale_parts() {
    const auto stale = select("SELECT id FROM part_uses WHERE use = 'stale'");
    if (!stale) return;
    constexpr std::size_t parts_at_a_time = 8;
    for (std::size_t first = 0; first < stale->size(); first += parts_at_a_time) {
      const auto remove_some = [&](Database& database) {
        for (std::size_t i = first; i < std::min(first + parts_at_a_time, stale->size()); ++i) {
          // Another session's thread may have removed it, and the id may be in use again.
          const std::string& id = (*stale)[i][0];
          if (!database
                   .run("DELETE FROM part_uses WHERE id = ? AND use = 'stale' RETURNING 1", {id})
                   .empty())
            database.run("DELETE FROM parts WHERE id = ?", {id});
        }
      };
      if (!file_.change(remove_some, Effect::shrinks)) return;
    }
  }

  DataFile file_;
};

}  // namespace

bool has_database(const std::string& directory) {
  return std::filesystem::exists(DataFile::path_in(directory));
}

bool is_in_use(const std::string& directory) {
  return lock_directory(directory).failed_with(Error::Code::unavailable);
}

Result<std::unique_ptr<Store>> open_sqlite(const std::string& directory) {
  return SqliteStore::open(directory, upgrade);
}

Result<std::unique_ptr<Store>> open_sqlite_to_read(const std::string& directory) {
  return SqliteStore::open(directory, prepare_to_read);
}

}  // namespace boids::store
