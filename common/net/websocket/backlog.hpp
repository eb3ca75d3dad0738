#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <unordered_map>

#include "common/core/bytes.hpp"
#include "common/core/clock.hpp"

namespace boids::net {

/// Bounds the messages that wait to be written, over all of a server's connections. One that goes
/// to many counts once. Belongs to the loop's thread.
class Backlog {
 public:
  /// A connection, as far as it has messages waiting.
  class Reader {
   public:
    virtual ~Reader() = default;
    /// Ends the connection, and takes its messages out of the backlog.
    virtual void drop_for_backlog() = 0;
  };

  explicit Backlog(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  void add(Reader& reader, const Bytes& message) {
    if (sharers_[message.get()]++ == 0) bytes_ += message->size();
    readers_.try_emplace(&reader, Waiting{.since = Clock::now()}).first->second.bytes +=
        message->size();
  }

  void remove(Reader& reader, const Bytes& message) {
    if (--sharers_.at(message.get()) == 0) {
      sharers_.erase(message.get());
      bytes_ -= message->size();
    }
    Waiting& own = readers_.at(&reader);
    own = {own.bytes - message->size(), Clock::now()};
    if (own.bytes == 0) readers_.erase(&reader);
  }

  /// Drops readers until the rest fit: first the one that has left the most unread for longest.
  void trim() {
    while (bytes_ > max_bytes_ && readers_.size() > 1) {
      const auto burden = [now = Clock::now()](const auto& each) {
        return static_cast<double>(each.second.bytes) * to_seconds(now - each.second.since);
      };
      std::ranges::max_element(readers_, {}, burden)->first->drop_for_backlog();
    }
  }

 private:
  struct Waiting {
    std::size_t bytes = 0;
    Time since;  ///< When it last took a message, or had none waiting.
  };

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::unordered_map<const std::string*, std::size_t> sharers_;
  std::map<Reader*, Waiting> readers_;
};

}  // namespace boids::net
