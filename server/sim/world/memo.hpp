#pragma once

#include <any>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <typeindex>

namespace boids::sim {

/// Keeps what is costly to work out from a world's things. The copies of a world share one, on any
/// thread. It changes no result, since a value is only given out for the source it was made from.
class Memo {
 public:
  /// A Value made of the source. Each zone, or "" for none, keeps one of each type and `number`.
  template <class Value, class Source>
  std::shared_ptr<const Value> of(const std::string& zone, std::size_t number, Source source) {
    using Kept = std::pair<Source, std::shared_ptr<const Value>>;
    const Slot slot{zone, number, typeid(Value)};
    std::unique_lock lock(mutex_);
    if (const auto* const kept = std::any_cast<Kept>(&slots_[slot]); kept && kept->first == source)
      return kept->second;
    lock.unlock();
    auto value = std::make_shared<const Value>(source);
    lock.lock();
    slots_[slot] = Kept(std::move(source), value);
    return value;
  }

  void forget(const std::string& zone) {
    const std::lock_guard lock(mutex_);
    std::erase_if(slots_, [&](const auto& each) { return std::get<0>(each.first) == zone; });
  }

 private:
  using Slot = std::tuple<std::string, std::size_t, std::type_index>;

  std::mutex mutex_;
  std::map<Slot, std::any> slots_;
};

}  // namespace boids::sim
