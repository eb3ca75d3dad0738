#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "common/core/os/files.hpp"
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

  /// Calls `prepare` once it knows that the database is ours, or new. With no directory, all stays
  /// in memory.
  Result<> open(const std::string& directory, const Body& prepare);

  Result<> read(const Body& body);
  /// In one transaction.
  Result<> change(const Body& body, Effect effect);
  /// Returns free pages to the disk, a few at a time.
  void give_back_space();
  /// Whether more pages are free than the next checkpoints would use, or the disk has been full.
  bool should_give_back_space();

  /// As in Archive.
  Result<> check();
  Result<> check_for_exit();

 private:
  /// Waits until every thread that came earlier has had its turn. A plain mutex would let the
  /// writer of a large world take it again and again.
  class Turn;
  /// `at_any_cost` makes the directory again, or saves the database beside one that took its place.
  enum class Rescue : std::uint8_t { if_possible, at_any_cost };

  Result<> take_directory();
  Result<> attempt(const Body& body);
  Result<> connect(const Body& prepare);
  bool is_in_place() const;
  Result<> put_back(Rescue rescue = Rescue::if_possible);
  void fill_reserve() const;

  std::string directory_;
  std::string path_ = ":memory:";
  std::optional<Descriptor> lock_;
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
