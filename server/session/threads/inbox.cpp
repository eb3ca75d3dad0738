#include "server/session/threads/inbox.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/core/out_of_memory.hpp"

namespace boids::session {
namespace {

/// One very slow edit is charged no more, so that it does not keep all later ones waiting.
constexpr Duration longest_charge = std::chrono::seconds(1);

}  // namespace

Inbox::Inbox() {
  interrupts_.should_stop = [this] {
    if (probed_.exchange(false)) {
      const std::lock_guard lock(mutex_);
      update_deadline();
    }
    return Clock::now() >= deadline_.load() && (has_stopped_work_ = true);
  };
}

void Inbox::post(Task task) {
  const std::lock_guard lock(mutex_);
  const Time now = Clock::now();
  Lane& lane = task.priority == Priority::player ? players_ : admins_;
  if (lane.tasks.empty()) lane.waiting_since = now;
  if (task.priority == Priority::urgent) urgent_times_.insert(now);
  const Requester requester = task.requester;
  lane.tasks.push(requester, {std::move(task), now});
  update_deadline();
  is_woken_ = true;
  wake_.notify_one();
}

void Inbox::wake() {
  const std::lock_guard lock(mutex_);
  is_woken_ = true;
  wake_.notify_one();
}

void Inbox::interrupt_if_due() {
  const std::lock_guard lock(mutex_);
  if (Clock::now() < tick_end_ && (!is_task_barred_ || !is_task_barred_())) return;
  is_interrupted_ = true;
  update_deadline();
}

void Inbox::charge(Priority priority, std::size_t messages) {
  const std::lock_guard lock(mutex_);
  Lane& lane = priority == Priority::player ? players_ : admins_;
  lane.messages.charge(Clock::now(), static_cast<double>(messages));
}

void Inbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  update_deadline();
}

Duration Inbox::probe() {
  const std::lock_guard lock(mutex_);
  if (!probed_.exchange(true)) probed_at_ = Clock::now();
  update_deadline();
  wake_.notify_one();
  return Clock::now() - probed_at_;
}

void Inbox::begin_tick(std::optional<Duration> limit) {
  const std::lock_guard lock(mutex_);
  is_woken_ = false;
  begin(std::nullopt);
  if (limit) tick_end_ = work_began_ + *limit;
}

void Inbox::begin_review() {
  const std::lock_guard lock(mutex_);
  begin(Priority::admin);
}

void Inbox::note_finished() {
  const std::lock_guard lock(mutex_);
  if (!task_) grace_ = std::clamp(2 * (Clock::now() - work_began_), tick_patience, longest_grace);
}

void Inbox::begin(std::optional<Priority> task) {
  task_ = task;
  tick_end_ = Time::max();
  work_began_ = Clock::now();
  is_interrupted_ = false;
  has_stopped_work_ = false;
  probed_ = false;
  update_deadline();
}

Time Inbox::ready_time(const Lane& lane) const {
  if (lane.tasks.empty()) return Time::max();
  if (&lane == &admins_ && !urgent_times_.empty()) return {};
  return std::max(lane.messages.out_of_debt(), is_running_ ? lane.seconds.out_of_debt() : Time());
}

Time Inbox::interruption_time() const {
  if (closed_ || is_interrupted_) return Time::min();
  Time time = task_ == Priority::player ? work_began_ + longest_player_edit : Time::max();
  if (!urgent_times_.empty()) {
    const Time came = *urgent_times_.begin();
    const Time since = task_ == Priority::urgent ? std::max(came, work_began_) : came;
    time = std::min(time, since + (task_ ? edit_patience : tick_patience));
  }
  if (task_ == Priority::player && !admins_.tasks.empty())
    time = std::min(time, std::max(admins_.waiting_since, work_began_) + edit_patience);
  for (const Lane* const lane : {&admins_, &players_}) {
    if (task_ || lane->tasks.empty()) continue;
    time = std::min(time, std::max({lane->waiting_since + tick_patience, work_began_ + grace_,
                                    ready_time(*lane)}));
  }
  return time;
}

void Inbox::update_deadline() {
  const Time deadline = interruption_time();
  deadline_ = deadline;
  interrupts_.alert = deadline != Time::max() || probed_;
}

Inbox::Lane* Inbox::next_lane() {
  const Time now = Clock::now();
  for (Lane* const lane : {&admins_, &players_}) {
    if (now >= ready_time(*lane)) return lane;
  }
  return nullptr;
}

void Inbox::run_next(Lane& lane, std::unique_lock<std::mutex>& lock) {
  Waiting next = lane.tasks.begin_turn();
  const bool is_urgent = next.task.priority == Priority::urgent;
  if (is_urgent) urgent_times_.erase(urgent_times_.find(next.since));
  begin(next.task.priority);
  is_task_barred_ = std::move(next.task.is_barred);
  lock.unlock();
  // A turn must end, even if the task could get no memory to report that it had none.
  std::ignore = unless_out_of_memory([&]() -> Result<> {
    std::exchange(next.task.run, nullptr)();
    return Done{};
  });
  lock.lock();
  is_task_barred_ = nullptr;
  const Time now = Clock::now();
  lane.tasks.end_turn(now - work_began_);
  const Duration charged = std::min(now - work_began_, longest_charge);
  if (is_running_ && !is_urgent) lane.seconds.charge(now - charged, to_seconds(charged));
}

void Inbox::run_tasks(const std::stop_token& stop, Time deadline, bool is_running) {
  std::unique_lock lock(mutex_);
  if (has_stopped_work_) grace_ = std::min(2 * grace_, longest_grace);
  is_running_ = is_running;
  const Time until = std::min(
      {deadline, Clock::now() + std::chrono::hours(1), ready_time(admins_), ready_time(players_)});
  wake_.wait_until(lock, stop, until, [this] { return is_woken_ || probed_; });

  // A snapshot or a checkpoint may fall due meanwhile, so this lasts no longer than half a tick's
  // grace. Those that come during it wait for the next call.
  const Time end = Clock::now() + grace_ / 2;
  for (std::size_t left = admins_.tasks.size() + players_.tasks.size(); left > 0; --left) {
    Lane* const lane = next_lane();
    if (lane == nullptr || stop.stop_requested()) return;
    run_next(*lane, lock);
    if (Clock::now() >= end && urgent_times_.empty()) return;
  }
}

}  // namespace boids::session
