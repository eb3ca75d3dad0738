#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;  // NOLINT(readability-identifier-naming)

namespace boids::store {

/// The few SQLite calls that the store needs. One thread uses it at a time.
class Database {
 public:
  /// Any failure. The store turns it into an Error.
  struct Failure : std::runtime_error {
    enum class Cause : std::uint8_t { other, damage, full_disk };

    Failure(const std::string& message, Cause why) : std::runtime_error(message), cause(why) {}
    Cause cause;
  };

  struct Blob {
    std::string_view bytes;
  };
  using Argument = std::variant<std::string_view, Blob>;
  using Row = std::vector<std::string>;

  explicit Database(const std::string& path);

  /// One statement, with a ? for each argument.
  std::vector<Row> run(const std::string& sql, std::initializer_list<Argument> arguments = {});
  /// The first column of the first row.
  std::string value(const std::string& sql) { return run(sql).at(0).at(0); }
  std::uint64_t number(const std::string& sql);

  /// Commits unless `body` throws.
  void transaction(const std::function<void()>& body);

  /// Whether closing folds the write-ahead log into the file. It starts off, so that a file which
  /// turns out not to be ours stays untouched.
  void tidy_on_close(bool wanted);

 private:
  void check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace boids::store
