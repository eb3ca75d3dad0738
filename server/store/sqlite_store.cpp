// A Store in a data directory's database.
#include <atomic>
#include <filesystem>
#include <tuple>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "server/auth/secret.hpp"
#include "server/store/data_file.hpp"
#include "server/store/sqlite_tables.hpp"
#include "server/store/store.hpp"

namespace boids::store {
namespace {

using Effect = DataFile::Effect;

using namespace sqlite;

class SqliteStore final : public Store {
 public:
  Result<> open(const std::string& directory) {
    auto opened = file_.open(directory, [](Database& database) {
      for (const std::string table : format_1_tables) database.run("CREATE TABLE " + table);
      database.run("PRAGMA application_id = " + std::to_string(DataFile::application_id));
      database.run("PRAGMA user_version = 1");
    });
    if (!opened) return opened;
    return file_.read([this](Database& database) {
      has_format_2_tables_ = !database.run("PRAGMA table_info(parts)").empty();
      has_bookmark_table_ = !database.run("PRAGMA table_info(bookmarks)").empty();
    });
  }

  Result<Summaries> summaries() override {
    const auto rows = TRY(select("SELECT digest, content, name FROM sessions ORDER BY name"));
    Summaries all;
    for (const Database::Row& row : rows) all[row[2]] = is_intact(row) ? row[1] : "";
    return all;
  }

  Result<Content> load(const std::string& name) override {
    auto entries = values("journal", name);
    auto checkpoint = entries ? values("checkpoints", name) : entries.error();
    auto replaced = checkpoint ? values("replaced", name) : checkpoint.error();
    if (!replaced && !(checkpoint && replaced.failed_with(Error::Code::damaged)))
      return replaced.error();
    Content content{.entries = std::move(*entries)};
    if (!checkpoint->empty()) content.checkpoint = std::move(checkpoint->front());
    if (!replaced || !replaced->empty())
      content.replaced = replaced ? std::move(replaced->front()) : "";
    const auto format = TRY(select_new("SELECT format FROM formats WHERE name = ?", {name}));
    for (const Database::Row& row : format)
      content.format = static_cast<std::uint32_t>(parse_unsigned(row[0]).value_or(1));

    const auto keys = TRY(
        has_bookmark_table_ ? select("SELECT name FROM bookmarks WHERE name GLOB ?", {name + "/*"})
                            : Rows());
    for (const Database::Row& key : keys) {
      auto bookmark = values("bookmarks", key[0]);
      if (!bookmark && !bookmark.failed_with(Error::Code::damaged)) return bookmark.error();
      content.bookmarks[key[0].substr(name.size() + 1)] =
          bookmark ? std::move(bookmark->at(0)) : "";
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
      std::ignore = change(
          [&](Database& database) {
            relabel_parts(database, name, "draft %", "stale");
            drop_bookmark_parts(database, name, "draft %");
          },
          Effect::shrinks);
    }
    remove_stale_parts();
    if (saved) file_.give_back_space(false);
    return saved;
  }

  Result<> erase(const std::string& name) override {
    auto erased = change(
        [&](Database& database) {
          for (const char* table :
               {"sessions", "checkpoints", "replaced", "journal", "formats", "damaged"})
            remove(database, table, name);
          relabel_parts(database, name, "%", "stale");
          database.run("DELETE FROM bookmarks WHERE name GLOB ?", {name + "/*"});
          drop_bookmark_parts(database, name, "%");
          update_version(database);
        },
        Effect::shrinks);
    remove_stale_parts();
    file_.give_back_space(true);
    return erased;
  }

  Result<> set_aside(const std::string& name, Part part) override {
    std::vector<std::string> tables{part == Part::summary ? "sessions" : "replaced"};
    if (part == Part::worlds) tables.insert(tables.end(), {"checkpoints", "journal"});
    return change(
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

  Result<> check() override { return file_.check(false); }
  Result<> check_for_exit() override { return file_.check(true); }

  Result<std::vector<std::string>> tokens() override {
    auto rows = TRY(select("SELECT digest, content, name FROM tokens"));
    std::vector<std::string> all;
    for (Database::Row& row : rows) {
      if (is_intact(row)) {
        all.push_back(std::move(row[1]));
      } else {
        spdlog::error("the stored token {} is damaged, so it lets nobody in", printable(row[2]));
      }
    }
    return all;
  }

  Result<> change_tokens(const Changes& changes) override {
    const bool adds =
        std::ranges::any_of(changes, [](const auto& each) { return bool(each.second); });
    return change(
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
    const auto read = file_.read([&](Database& database) { rows = database.run(sql, arguments); });
    if (!read) return read.error();
    return rows;
  }

  /// From tables that a database gets at its first change, so that reading leaves it as it is.
  Result<Rows> select_new(const std::string& sql, Arguments arguments = {}) {
    return has_format_2_tables_ ? select(sql, arguments) : Rows();
  }

  Result<> change(const DataFile::Body& body, Effect effect) {
    auto changed = file_.change(
        [&](Database& database) {
          if (!has_format_2_tables_) {
            for (const std::string table : format_2_tables)
              database.run("CREATE TABLE IF NOT EXISTS " + table);
          }
          if (!has_bookmark_table_)
            database.run(std::string("CREATE TABLE IF NOT EXISTS ") + bookmark_table);
          body(database);
        },
        effect);
    if (changed) has_bookmark_table_ = has_format_2_tables_ = true;
    return changed;
  }

  Result<std::vector<std::string>> values(const std::string& table, const std::string& name) {
    auto rows =
        select("SELECT digest, content FROM " + table + " WHERE name = ? ORDER BY rowid", {name});
    const auto ids = rows ? select_new(
                                "SELECT id FROM part_uses WHERE name = ? AND use = ? "
                                "ORDER BY id",
                                {name, table})
                          : rows.error();
    if (!ids) return ids.error();
    std::vector<std::string> all;
    for (Database::Row& row : *rows) {
      for (const Database::Row& id : *ids) {
        const auto part = TRY(select("SELECT content FROM parts WHERE id = ?", {id[0]}));
        for (const Database::Row& found : part) row[1] += found[0];
      }
      if (!is_intact(row))
        return Error::damaged("what is stored of it does not match its checksum");
      all.push_back(std::move(row[1]));
    }
    return all;
  }

  /// If the value is large, it writes all but its start as a draft.
  Result<Value> drafted(const std::string& table, const std::string& name, std::string_view whole) {
    Value value(whole);
    if (whole.size() <= largest_whole_value) return value;
    value.start = whole.substr(0, part_bytes);
    value.has_parts = true;
    for (std::size_t at = part_bytes; at < whole.size(); at += part_bytes) {
      const auto written = change(
          [&](Database& database) {
            // A crash may have left an earlier draft.
            if (at == part_bytes) relabel_parts(database, name, "draft " + table, "stale");
            database.run("INSERT INTO parts (content) VALUES (?)",
                         {Blob{whole.substr(at, part_bytes)}});
            database.run("INSERT INTO part_uses VALUES (last_insert_rowid(), ?, ?)",
                         {name, "draft " + table});
          },
          Effect::grows);
      if (!written) return written.error();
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
    const auto parts = select_new("SELECT 1 FROM part_uses WHERE name = ? LIMIT 1", {name});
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
    for (const auto& [place, whole] : wholes) {
      auto value = TRY(drafted(place.first, place.second, whole));
      worlds.emplace(place, std::move(value));
    }
    const std::vector<Value> entries(added.entries.begin(), added.entries.end());
    return change(
        [&](Database& database) {
          put(database, "sessions", name, Value(summary));
          if (added.checkpoint) {
            for (const char* table : {"journal", "formats"}) remove(database, table, name);
          }
          for (const auto& [place, value] : worlds)
            put_world(database, place.first, place.second, value);
          // A crash may have left the draft of a bookmark that was never made.
          if (!worlds.empty()) drop_bookmark_parts(database, name, "draft %");
          for (const Value& entry : entries) put(database, "journal", name, entry);
          if (added.format > 1) {
            database.run(
                "INSERT INTO formats VALUES (?, ?) ON CONFLICT DO UPDATE SET format = "
                "max(format, excluded.format)",
                {name, std::to_string(added.format)});
          }
          if (!worlds.empty() || added.format > 1) update_version(database);
        },
        effect);
  }

  /// What a failure leaves goes at the next call.
  void remove_stale_parts() {
    const auto stale = select_new("SELECT id FROM part_uses WHERE use = 'stale'");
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
      if (!change(remove_some, Effect::shrinks)) return;
    }
  }

  DataFile file_;
  std::atomic<bool> has_format_2_tables_ = false;
  std::atomic<bool> has_bookmark_table_ = false;
};

}  // namespace

bool has_database(const std::string& directory) {
  return std::filesystem::exists(DataFile::path_in(directory));
}

bool is_in_use(const std::string& directory) {
  const auto taken = DirectoryLock().take(directory);
  return taken && !*taken;
}

Result<std::unique_ptr<Store>> open_sqlite(const std::string& directory) {
  auto store = std::make_unique<SqliteStore>();
  TRY(store->open(directory));
  return {std::move(store)};
}

}  // namespace boids::store
