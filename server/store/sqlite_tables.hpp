#pragma once

#include <array>
#include <string>

#include <openssl/sha.h>

#include "server/store/database.hpp"

// The tables of a data directory, and the changes to single rows of them.

namespace boids::store::sqlite {

using Blob = Database::Blob;

/// A database of an earlier version lacks some of these. SQLite checks its structure but not its
/// content, so each value comes with its SHA-256.
inline constexpr std::array all_tables{
    "sessions (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "checkpoints (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "replaced (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "journal (name TEXT NOT NULL, digest BLOB NOT NULL, content BLOB NOT NULL, "
    "position INTEGER PRIMARY KEY)",
    "tokens (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    // Its `name` is SESSION/BOOKMARK, also in `part_uses`.
    "bookmarks (name TEXT PRIMARY KEY, digest BLOB NOT NULL, content BLOB NOT NULL)",
    "damaged (name TEXT NOT NULL, source TEXT NOT NULL, digest BLOB NOT NULL, "
    "content BLOB NOT NULL, UNIQUE (name, source, digest))",
    // A large world is written in parts, each in a transaction of its own, so that other sessions'
    // edits get in between. Its row holds its start and the digest of the whole, and its parts
    // follow in the order of their ids. A part's `use` is the table of that row. Before that it is
    // "draft TABLE", and afterwards "stale", or "damaged TABLE" if it was set aside.
    "parts (id INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    "part_uses (id INTEGER PRIMARY KEY, name TEXT NOT NULL, use TEXT NOT NULL)",
};
inline constexpr std::size_t largest_whole_value = std::size_t{2} << 20U;

inline std::string checksum(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), sum.data());
  return {sum.begin(), sum.end()};
}

/// A value on its way into a table.
struct Value {
  explicit Value(std::string_view whole) : digest(checksum(whole)), start(whole) {}

  std::string digest;
  std::string_view start;
  bool has_parts = false;
};

inline void put(Database& database, const std::string& table, const std::string& name,
                const Value& value) {
  database.run("INSERT OR REPLACE INTO " + table + " (name, digest, content) VALUES (?, ?, ?)",
               {name, Blob{value.digest}, Blob{value.start}});
}

inline void remove(Database& database, const std::string& table, const std::string& name) {
  database.run("DELETE FROM " + table + " WHERE name = ?", {name});
}

inline void relabel_parts(Database& database, const std::string& name, const std::string& pattern,
                          const std::string& use) {
  database.run("UPDATE part_uses SET use = ? WHERE name = ? AND use LIKE ?", {use, name, pattern});
}

/// The parts of a session's bookmarks whose `use` is like the pattern.
inline void drop_bookmark_parts(Database& database, const std::string& name,
                                const std::string& pattern) {
  database.run("UPDATE part_uses SET use = 'stale' WHERE name GLOB ? AND use LIKE ?",
               {name + "/*", pattern});
}

/// An empty value only removes the old one.
inline void put_world(Database& database, const std::string& table, const std::string& name,
                      const Value& value) {
  value.start.empty() ? remove(database, table, name) : put(database, table, name, value);
  relabel_parts(database, name, table, "stale");
  // If the value is whole, any draft is one that a crash has left.
  relabel_parts(database, name, "draft " + table, value.has_parts ? table : "stale");
}

inline bool is_intact(const Database::Row& row) { return checksum(row[1]) == row[0]; }

}  // namespace boids::store::sqlite
