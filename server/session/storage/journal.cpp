#include "server/session/storage/journal.hpp"

#include <iterator>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/out_of_memory.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::session {
namespace {

constexpr auto retry_delay = std::chrono::milliseconds(500);

}  // namespace

void Write::absorb(Write later) {
  if (later.checkpoint) {
    checkpoint = std::move(later.checkpoint);
    serialised = {.bookmarks = std::move(serialised.bookmarks)};
    entries.clear();
  }
  with_replaced = with_replaced || later.with_replaced;
  for (auto& [name, bookmark] : later.bookmarks) bookmarks[name] = std::move(bookmark);
  std::ranges::move(later.entries, std::back_inserter(entries));
  std::ranges::move(later.callbacks, std::back_inserter(callbacks));
  if (!later.summary.empty()) summary = std::move(later.summary);
}

Journal::Journal(store::Archive& archive, std::string session, std::uint64_t fence)
    : archive_(archive),
      session_(std::move(session)),
      fence_(fence),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Journal::submit(Write write) {
  const std::lock_guard lock(mutex_);
  if (!waiting_) waiting_.emplace();
  if (write.checkpoint) waiting_bytes_ = 0;
  for (const std::string& entry : write.entries) waiting_bytes_ += entry.size();
  waiting_->absorb(std::move(write));
  wake_.notify_one();
}

Result<> Journal::takes_edits() const {
  const std::lock_guard lock(mutex_);
  if (failure_) {
    Error refusal = failure_->at("nothing was changed, because the server cannot store edits");
    if (refusal.code == out_of_memory().code) refusal.code = Error::Code::out_of_room;
    if (refusal.code != Error::Code::out_of_room) return Error::unavailable(refusal.message);
    refusal.message += "; a reset, a lower count, or deleting a session or a bookmark makes room";
    return refusal;
  }
  if (waiting_ &&
      (waiting_->callbacks.size() >= max_waiting_edits || waiting_bytes_ >= max_waiting_bytes))
    return Error::unavailable(
        "nothing was changed, because too many edits wait for the server's disk; try again");
  return Done{};
}

bool Journal::failing() const {
  const std::lock_guard lock(mutex_);
  return failure_.has_value();
}

Result<Stored> Journal::save(Write& write) {
  store::Archive::Content& content = write.serialised;
  if (write.checkpoint) {
    auto both = unless_out_of_memory(
        [&] { return Result(checkpoint_of(*write.checkpoint, write.with_replaced)); });
    store::Archive::Content whole = both ? both.take() : checkpoint_of(*write.checkpoint, false);
    if (!both && write.with_replaced) whole.replaced = "";
    whole.bookmarks = std::move(content.bookmarks);
    content = std::move(whole);
    write.checkpoint.reset();
  }
  for (const auto& [name, bookmark] : write.bookmarks)
    content.bookmarks[name] = bookmark ? bytes_of(*bookmark) : "";
  write.bookmarks.clear();
  if (!content.checkpoint && write.entries.empty()) return Stored{};
  content.entries = write.entries;
  Result<> saved = archive_.save(session_, write.summary, content, fence_);
  // A bookmark that does not fit must not keep every later edit from being stored.
  const bool drops_bookmarks =
      saved.failed_with(Error::Code::out_of_room) && !content.bookmarks.empty();
  if (drops_bookmarks) {
    spdlog::warn("{}: there is no room to store a bookmark", session_);
    for (auto& [name, bytes] : content.bookmarks) bytes.clear();
    saved = archive_.save(session_, write.summary, content, fence_);
  }
  // A reset could not make room if the large world that it replaced had to be stored too.
  const bool drops_replaced = saved.failed_with(Error::Code::out_of_room) && content.replaced;
  if (drops_replaced) {
    std::string replaced = std::exchange(*content.replaced, "");
    saved = archive_.save(session_, write.summary, content, fence_);
    content.replaced = std::move(replaced);  // For the next try, which may find room.
  }
  if (!saved) return saved.error();
  if (drops_replaced)
    spdlog::warn("{}: there is no room to store the world that 'restore' brings back", session_);
  return Stored{!drops_replaced && content.replaced != "", !drops_bookmarks};
}

void Journal::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return waiting_.has_value(); }) &&
         !stop.stop_requested()) {
    Write write = *std::exchange(waiting_, std::nullopt);
    waiting_bytes_ = 0;
    lock.unlock();
    const Result<Stored> saved = unless_out_of_memory([&] { return save(write); });
    const auto callbacks = std::exchange(write.callbacks, {});
    if (saved) write = {};  // Frees its bytes outside the lock.

    lock.lock();
    const bool was_failing = failure_.has_value();
    failure_ = saved ? std::nullopt : std::optional(saved.error());
    if (!saved) {
      if (waiting_) write.absorb(std::move(*waiting_));
      waiting_ = std::move(write);
    }
    lock.unlock();
    if (!saved && !was_failing)
      spdlog::error("{}: edits are refused until storing works again: {}", session_,
                    saved.error().message);
    if (saved && was_failing) spdlog::info("{}: storing works again", session_);
    for (const auto& callback : callbacks) callback(saved);

    lock.lock();
    if (!saved) wake_.wait_for(lock, stop, retry_delay, [] { return false; });
  }
}

}  // namespace boids::session
