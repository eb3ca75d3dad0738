#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>

#include "common/core/clock.hpp"

namespace boids {

/// Whose work an item is. Opening more connections adds members to a group, but gains it no time.
struct Requester {
  std::string group;
  std::uint64_t member = 0;
};

/// Shares one thread's time evenly between the groups that have items waiting, and a group's time
/// evenly between its members. One member's items keep their order. It does no locking.
template <class Item>
class FairQueue {
 public:
  /// Of the items that wait for their turn.
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void push(const Requester& requester, Item item) {
    groups_.line_of(requester.group).line_of(requester.member).push_back(std::move(item));
    ++size_;
  }

  /// Takes the next item. end_turn() must be called before the next is taken.
  Item begin_turn() {
    std::deque<Item>& items = groups_.begin_turn().begin_turn();
    Item item = std::move(items.front());
    items.pop_front();
    --size_;
    return item;
  }

  /// `cost` is the time that the item took.
  void end_turn(Duration cost) {
    groups_.current().end_turn(cost);
    groups_.end_turn(cost);
  }

 private:
  /// Gives the next turn to the line that has had the least time. A new line starts with the time
  /// that an even share would have given it, so it neither owes nor is owed any.
  template <class Key, class Line>
  class Rota {
   public:
    bool empty() const { return lines_.empty(); }

    Line& line_of(const Key& key) {
      const auto [found, is_new] = lines_.try_emplace(key);
      if (is_new) order_.emplace(even_share_, key);
      return found->second;
    }

    Line& begin_turn() {
      current_ = *order_.begin();
      order_.erase(order_.begin());
      return current();
    }

    Line& current() { return lines_.at(current_.second); }

    void end_turn(Duration cost) {
      even_share_ += cost / std::ssize(lines_);
      if (current().empty()) {
        lines_.erase(current_.second);
      } else {
        order_.emplace(current_.first + cost, current_.second);
      }
    }

   private:
    std::map<Key, Line> lines_;
    std::multimap<Duration, Key> order_;  ///< By time had; without the line whose turn it is.
    std::pair<Duration, Key> current_;
    Duration even_share_{};
  };

  Rota<std::string, Rota<std::uint64_t, std::deque<Item>>> groups_;
  std::size_t size_ = 0;
};

}  // namespace boids
