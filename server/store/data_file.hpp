#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "common/core/os/disk.hpp"
#include "common/core/os/system.hpp"
#include "server/store/database.hpp"

namespace boids::store {

/// The database in a data directory, as a file: opening it, taking turns at it, and coping with a
/// disk that is full or a directory that has gone. Any thread may call it.
class DataFile {
 public:
  using Body = std::function<void(Database&)>;
  /// A change that shrinks the database may use the reserve when the disk is full.
  enum class Effect : std::uint8_t { grows, shrinks };

  static constexpr std::uint64_t application_id = 0x426f6964;  // "Boid"
  static std::string path_in(const std::string& directory) { return directory + "/boids.db"; }

  /// `create` makes the tables of a new database. With no directory, all stays in memory.
  Result<> open(const std::string& directory, const Body& create);

  Result<> read(const Body& body);
  /// In one transaction.
  Result<> change(const Body& body, Effect effect);
  /// Returns free pages to the disk, a few at a time. Unless `all` is set, or the disk has been
  /// full, it leaves those that the next checkpoints would use again.
  void give_back_space(bool all);

  /// As Archive::check() and Archive::check_for_exit().
  Result<> check(bool is_exiting);

 private:
  /// Waits until every thread that came earlier has had its turn. A plain mutex would let the
  /// writer of a large world take it again and again.
  class Turn;

  Result<> take_directory();
  Result<> attempt(const Body& body);
  Result<> connect(const Body& create);
  bool is_in_place() const;
  Result<> put_back(bool is_exiting);
  void fill_reserve() const;

  std::string directory_;
  std::string path_ = ":memory:";
  std::unique_ptr<DirectoryLock> lock_;
  std::optional<Database> database_;
  /// Of the database and its write-ahead log, as they were opened.
  std::optional<FileIdentity> file_;
  std::optional<FileIdentity> log_file_;
  bool was_full_ = false;
  bool is_gone_ = false;

  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t served_ticket_ = 0;
};

}  // namespace boids::store
