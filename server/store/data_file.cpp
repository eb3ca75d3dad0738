#include "server/store/data_file.hpp"

#include <filesystem>
#include <tuple>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "server/store/interfaces/archive.hpp"

namespace boids::store {
namespace {

namespace fs = std::filesystem;

/// Even a deletion is written to the log first, so making room takes some room.
constexpr std::size_t reserve_bytes = std::size_t{4} << 20U;
const std::string reserve_suffix = "-reserve";

bool remove_file(const std::string& path) {
  std::error_code ignored;
  return fs::remove(path, ignored);
}

void empty_log(Database& database) { database.run("PRAGMA wal_checkpoint(TRUNCATE)"); }

}  // namespace

class DataFile::Turn {
 public:
  explicit Turn(DataFile& file) : file_(file) {
    std::unique_lock lock(file.mutex_);
    file.turn_ended_.wait(
        lock, [&, ticket = file.next_ticket_++] { return file.served_ticket_ == ticket; });
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::lock_guard lock(file_.mutex_);
    ++file_.served_ticket_;
    file_.turn_ended_.notify_all();
  }

 private:
  DataFile& file_;
};

Result<> DataFile::open(const std::string& directory, const Body& prepare) {
  if (directory.empty()) return connect(prepare);
  directory_ = directory;
  path_ = path_in(directory);
  TRY(make_private_directory(directory));
  TRY(take_directory());
  const auto opened = connect(prepare);
  return opened.failed_with(Error::Code::out_of_room) && remove_file(path_ + reserve_suffix)
             ? connect(prepare)
             : opened;
}

Result<> DataFile::take_directory() {
  lock_.reset();
  auto lock = lock_directory(directory_);
  if (lock) lock_.emplace(lock.take());
  if (lock_) return Done{};
  return Error::unavailable("cannot use the data directory " + printable(directory_) + ": " +
                            (lock.failed_with(Error::Code::unavailable)
                                 ? "another boids-server is using it; stop that one, or choose "
                                   "another with --data-dir DIR"
                                 : lock.error().message));
}

Result<> DataFile::attempt(const Body& body) {
  try {
    if (!database_) database_.emplace(path_);
    body(*database_);
    return Done{};
  } catch (const Database::Failure& failure) {
    if (failure.cause == Database::Failure::Cause::damage)
      return Error::damaged(
          std::string("the database is damaged (") + failure.what() +
          "); restore the data directory from a backup, or move it away to start afresh");
    if (failure.cause == Database::Failure::Cause::other) return Error::unavailable(failure.what());
    was_full_ = true;
    return Error::out_of_room(failure.what());
  }
}

Result<> DataFile::connect(const Body& prepare) {
  std::string refusal;
  database_.reset();
  const auto opened = attempt([&](Database& database) {
    const std::uint64_t version = database.number("PRAGMA user_version");
    const bool is_new = database.number("SELECT count(*) FROM sqlite_schema") == 0 && version == 0;
    if (!is_new && database.number("PRAGMA application_id") != application_id) {
      refusal = " is not a Boids database; choose another directory with --data-dir DIR";
    } else if (version > newest_format) {
      refusal = " was written by a newer release, in format " + std::to_string(version) +
                "; this one reads up to " + std::to_string(newest_format);
    }
    if (!refusal.empty()) return;
    if (const std::string verdict = database.value("PRAGMA quick_check(1)"); verdict != "ok")
      throw Database::Failure(printable(verdict.substr(verdict.rfind('\n') + 1)),
                              Database::Failure::Cause::damage);

    database.tidy_on_close(true);
    if (is_new) {
      database.run("PRAGMA page_size = 16384");
      database.run("PRAGMA auto_vacuum = INCREMENTAL");
    }
    for (const char* setting : {"journal_mode = WAL", "synchronous = FULL", "secure_delete = OFF",
                                "wal_autocheckpoint = 128", "journal_size_limit = 4194304"}) {
      database.run(std::string("PRAGMA ") + setting);
    }
    prepare(database);
    database.run("PRAGMA user_version");  // Reading opens the log.
  });
  if (!opened) return opened.error().at("cannot open " + printable(path_));
  if (!refusal.empty()) return Error{printable(path_) + refusal};
  file_ = identity_of(path_);
  log_file_ = identity_of(path_ + "-wal");
  return Done{};
}

Result<> DataFile::read(const Body& body) {
  const Turn turn(*this);
  return attempt(body);
}

Result<> DataFile::change(const Body& body, Effect effect) {
  const Turn turn(*this);
  TRY(put_back());
  const Body whole = [&](Database& database) { database.transaction([&] { body(database); }); };
  Result<> changed = attempt(whole);
  if (changed.failed_with(Error::Code::out_of_room)) {
    const bool uses_reserve = effect == Effect::shrinks && remove_file(path_ + reserve_suffix);
    std::ignore = attempt(empty_log);
    changed = attempt(whole);
    std::ignore = attempt(empty_log);
    if (uses_reserve) fill_reserve();
  }
  // A file that has been deleted still takes writes.
  return changed ? put_back() : changed;
}

bool DataFile::should_give_back_space() {
  bool should = false;
  std::ignore = read([&](Database& database) {
    // A large world is stored beside its last checkpoint, so half of the pages may be needed again.
    should = was_full_ || database.number("PRAGMA freelist_count") >=
                              64 + database.number("PRAGMA page_count") * 2 / 3;
  });
  return should;
}

void DataFile::give_back_space() {
  std::uint64_t free = 0;
  std::ignore = read([&](Database& database) {
    free = database.number("PRAGMA freelist_count");
    was_full_ = false;
  });
  if (free == 0) return;
  constexpr std::uint64_t pages_at_a_time = 32;
  const Body move_some = [](Database& database) {
    database.run("PRAGMA incremental_vacuum(" + std::to_string(pages_at_a_time) + ")");
  };
  for (std::uint64_t given = 0; given < free && change(move_some, Effect::shrinks);)
    given += pages_at_a_time;
  std::ignore = read([](Database& database) { database.run("PRAGMA wal_checkpoint(PASSIVE)"); });
}

void DataFile::fill_reserve() const { reserve_disk_space(path_ + reserve_suffix, reserve_bytes); }

Result<> DataFile::check() {
  const Turn turn(*this);
  TRY(put_back());
  if (!directory_.empty()) fill_reserve();
  return Done{};
}

Result<> DataFile::check_for_exit() {
  const Turn turn(*this);
  return put_back(Rescue::at_any_cost);
}

bool DataFile::is_in_place() const {
  return directory_.empty() ||
         (identity_of(path_) == file_ && identity_of(path_ + "-wal") == log_file_);
}

/// The files stay readable while they are open, so all of a deleted database can be written again.
Result<> DataFile::put_back(Rescue rescue) {
  if (is_in_place()) return Done{};
  const bool is_exiting = rescue == Rescue::at_any_cost;
  if (database_) database_->tidy_on_close(false);  // The names may be another database's now.
  if (is_exiting) TRY(make_private_directory(directory_));
  const bool was_gone = std::exchange(is_gone_, !identity_of(directory_));
  if (is_gone_) {
    // Guests see the error, so only the log has the path.
    if (!was_gone) spdlog::error("cannot find the data directory {}", printable(directory_));
    return Error::unavailable(
        "the data directory is gone; make it again, and the server writes everything back");
  }
  const bool is_displaced =
      !take_directory() || (identity_of(path_) && identity_of(path_) != file_);
  const std::string displaced = "another database has taken the place of the server's";
  if (is_displaced && !is_exiting)
    return Error::unavailable(displaced + "; move it away, or stop the server");

  const std::string copy = path_ + "-rescued-" + std::to_string(process_id());
  remove_file(copy);
  auto saved = attempt([&](Database& database) { database.run("VACUUM INTO ?", {copy}); });
  std::error_code error;
  // A directory that was made again by hand may be open to others.
  fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_write, error);
  if (saved) saved = sync_to_disk(copy);
  if (!saved) {
    remove_file(copy);
    return saved;
  }
  if (is_displaced)
    return Error{displaced + ", so the server's own was saved as " + printable(copy)};
  database_.reset();
  for (const char* suffix : {"-wal", "-shm"}) remove_file(path_ + suffix);
  fs::rename(copy, path_, error);
  if (error) return file_error("write", path_, error.value());
  TRY(sync_to_disk(directory_));
  spdlog::warn("{} had been deleted or moved, and has been written again", printable(path_));
  return connect([](Database&) {});
}

}  // namespace boids::store
