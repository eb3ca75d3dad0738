#include "server/session/threads/inbox.hpp"

#include <algorithm>
#include <utility>

namespace boids::session {

Inbox::Inbox() {
  interrupts_.should_stop = [this] {
    if (probed_.exchange(false)) {
      const std::lock_guard lock(mutex_);
      update_deadline();
    }
    return Clock::now() >= deadline_.load();
  };
}

void Inbox::post(Task task) {
  const std::lock_guard lock(mutex_);
  if (task.priority != Priority::patient) prompt_times_.push_back(Clock::now());
  if (task.priority == Priority::urgent) urgent_times_.push_back(Clock::now());
  tasks_.push_back(std::move(task));
  update_deadline();
  wake_.notify_one();
}

std::size_t Inbox::size() const {
  const std::lock_guard lock(mutex_);
  return tasks_.size();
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

void Inbox::begin_tick() {
  const std::lock_guard lock(mutex_);
  begin(Work::tick);
}

void Inbox::begin(Work work) {
  work_ = work;
  work_began_ = Clock::now();
  probed_ = false;
  update_deadline();
}

void Inbox::update_deadline() {
  Time deadline = closed_ ? Time::min() : Time::max();
  // The patience also counts from the start of the tick, so that a tick can finish between two
  // floods of commands.
  if (work_ == Work::tick && !prompt_times_.empty())
    deadline = std::min(deadline, std::max(prompt_times_.front(), work_began_) + tick_patience);
  if (!urgent_times_.empty()) {
    const Time since = work_ == Work::urgent_task ? std::max(urgent_times_.front(), work_began_)
                                                  : urgent_times_.front();
    deadline = std::min(deadline, since + (work_ == Work::tick ? tick_patience : edit_patience));
  }
  deadline_ = deadline;
  interrupts_.alert = deadline != Time::max() || probed_;
}

void Inbox::run_tasks(const std::stop_token& stop, std::optional<Time> deadline) {
  std::unique_lock lock(mutex_);
  const auto any = [this] { return !tasks_.empty() || probed_; };
  if (deadline) {
    wake_.wait_until(lock, stop, *deadline, any);
  } else {
    wake_.wait(lock, stop, any);
  }
  for (std::size_t left = tasks_.size(); left > 0 && !stop.stop_requested(); --left) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    if (task.priority != Priority::patient) prompt_times_.pop_front();
    if (task.priority == Priority::urgent) urgent_times_.pop_front();
    begin(task.priority == Priority::urgent ? Work::urgent_task : Work::task);
    lock.unlock();
    std::exchange(task.run, nullptr)();
    lock.lock();
  }
}

}  // namespace boids::session
