#include "server/store/database.hpp"

#include <cerrno>
#include <system_error>

#include <sqlite3.h>

#include "common/core/text.hpp"

namespace boids::store {
namespace {

/// How long to wait for another program, such as a backup, that has the database locked.
constexpr int busy_milliseconds = 5000;

}  // namespace

Database::Database(const std::string& path) : handle_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  handle_.reset(opened);
  check(status);
  tidy_on_close(false);
  sqlite3_busy_timeout(opened, busy_milliseconds);
}

void Database::tidy_on_close(bool wanted) {
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted ? 0 : 1, nullptr);
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  std::string message = sqlite3_errmsg(handle_.get());
  const int error_number =
      status == SQLITE_IOERR || status == SQLITE_CANTOPEN ? sqlite3_system_errno(handle_.get()) : 0;
  if (error_number != 0) message += " (" + std::generic_category().message(error_number) + ")";
  Failure::Cause cause = Failure::Cause::other;
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) cause = Failure::Cause::damage;
  if (status == SQLITE_NOMEM || status == SQLITE_FULL || error_number == ENOSPC ||
      error_number == EDQUOT || error_number == EFBIG)
    cause = Failure::Cause::full_disk;
  throw Failure(message, cause);
}

std::uint64_t Database::number(const std::string& sql) {
  return parse_unsigned(value(sql)).value_or(UINT64_MAX);
}

std::vector<Database::Row> Database::run(const std::string& sql,
                                         std::initializer_list<Argument> arguments) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  for (int index = 1; const Argument& argument : arguments) {
    // A null destructor says that the bytes outlive the statement.
    if (const auto* const blob = std::get_if<Blob>(&argument)) {
      check(
          sqlite3_bind_blob64(statement, index++, blob->bytes.data(), blob->bytes.size(), nullptr));
    } else {
      const auto text = std::get<std::string_view>(argument);
      check(
          sqlite3_bind_text64(statement, index++, text.data(), text.size(), nullptr, SQLITE_UTF8));
    }
  }
  std::vector<Row> rows;
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      row.emplace_back(bytes, bytes + sqlite3_column_bytes(statement, column));
    }
  }
  check(status);
  return rows;
}

void Database::transaction(const std::function<void()>& body) {
  run("BEGIN IMMEDIATE");
  try {
    body();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr,
                 nullptr);  // It may have done so itself.
    throw;
  }
}

}  // namespace boids::store
