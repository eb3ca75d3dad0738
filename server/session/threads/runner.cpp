#include "server/session/threads/runner.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "common/core/text.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::session {
namespace {

using Priority = Inbox::Priority;

void refuse_as_busy(const Caller& caller) {
  refuse(caller, Error::unavailable("the session is busy with " +
                                    counted(Runner::max_waiting, "request") + "; try again"));
}

}  // namespace

Runner::Runner(std::string name, State state, store::Archive& archive,
               std::shared_ptr<const Lease> lease, const Settings& settings)
    : name_(std::move(name)),
      lease_(std::move(lease)),
      broadcaster_(settings.threads),
      journal_(std::in_place, archive, name_, lease_->fence),
      workers_(settings.threads),
      session_(name_, std::move(state), workers_, settings.limits, hooks()),
      reading_([this](const std::stop_token& stop) { run_reads(stop); }),
      ticking_([this](const std::stop_token& stop) { run_ticks(stop); }) {}

Runner::~Runner() { stop(); }

void Runner::stop() {
  ticking_.request_stop();
  inbox_.close();
  ticking_ = {};
  journal_.reset();
  reading_ = {};
}

Session::Hooks Runner::hooks() {
  return {
      .now = Clock::now,
      .publish =
          [this](PublishedState published) {
            const std::lock_guard lock(latest_mutex_);
            std::swap(latest_, published);  // The old world is freed after the lock is released.
          },
      .broadcast = std::bind_front(&stream::Broadcaster::broadcast, &broadcaster_),
      .report =
          [this](PublishedState published, Caller caller) {
            ++waiting_reads_;
            reads_.post({std::move(caller), GetStatus{}, std::move(published)});
          },
      .store = [this](Write write) { journal_->submit(std::move(write)); },
      .takes_edits = [this] { return takes_edits(); },
      .may_run = [this] { return lease_->holds(); },
  };
}

Result<> Runner::takes_edits() const {
  if (lease_->is_renewed && lease_->holds()) return journal_->takes_edits();
  return Error::unavailable(
      "nothing was changed, because the server cannot renew its lease in Redis; it goes on by "
      "itself when Redis is back");
}

PublishedState Runner::latest() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

void Runner::greet(const std::shared_ptr<Peer>& peer, bool join) {
  if (join) {
    inbox_.post({Priority::prompt, [this, peer] { session_.join(peer); }});
  } else {
    peer->send(welcome(name_, *peer, latest().state.get()));
  }
}

void Runner::leave(const std::shared_ptr<Peer>& peer) {
  inbox_.post({Priority::patient, [this, peer] { session_.leave(peer); }});
}

void Runner::notice_cursor(const Peer& peer) {
  if (peer.role >= v1::ROLE_PLAY) player_moved_ = true;
  if (cursor_moved_.exchange(true)) return;
  inbox_.post({Priority::patient, [this] {
                 cursor_moved_ = false;
                 session_.notice_cursor(player_moved_.exchange(false));
               }});
}

void Runner::submit(Caller caller, Command command) {
  const bool is_urgent =
      wire::rules_of(request_of(command)).urgency == wire::RequestRules::Urgency::urgent;
  const Priority priority = is_urgent ? Priority::urgent : Priority::prompt;
  // An urgent command has room of its own, so that players cannot fill the queue and block an
  // admin's pause.
  if (inbox_.size() >= (priority == Priority::urgent ? 2 : 1) * max_waiting) {
    refuse_as_busy(caller);
    return;
  }
  inbox_.post({priority, [this, caller = std::move(caller), command = std::move(command)] {
                 session_.handle(caller, command);
               }});
}

void Runner::submit(Caller caller, Read read) {
  if (waiting_reads_ >= max_waiting) {
    refuse_as_busy(caller);
    return;
  }
  ++waiting_reads_;
  reads_.post({std::move(caller), std::move(read)});
}

void Runner::freeze(std::function<void(const Result<>&)> on_stored) {
  inbox_.post(
      {Priority::urgent, [this, on_stored = std::move(on_stored)] { session_.freeze(on_stored); }});
}

void Runner::thaw() {
  inbox_.post({Priority::patient, [this] { session_.thaw(); }});
}

void Runner::run_ticks(const std::stop_token& stop) {
  const sim::InterruptScope scope(&inbox_.interrupts());
  while (!stop.stop_requested()) {
    inbox_.begin_tick();
    inbox_.run_tasks(stop, session_.advance());
  }
}

/// Clients take turns, so that one with many slow reads delays another by only one of them.
void Runner::run_reads(const std::stop_token& stop) {
  ReadHandler handler;
  std::deque<WaitingRead> backlog;
  std::set<const Peer*> served;
  while (!stop.stop_requested()) {
    for (WaitingRead& each :
         reads_.take(stop, backlog.empty() ? std::nullopt : std::optional(Time())))
      backlog.push_back(std::move(each));
    const auto next = std::ranges::find_if(
        backlog, [&](const WaitingRead& each) { return !served.contains(each.caller.peer.get()); });
    if (next == backlog.end() || served.size() > max_waiting) {
      served.clear();
      continue;
    }
    served.insert(next->caller.peer.get());
    if (next->caller.peer->connected())
      handler.answer(next->published ? *next->published : latest(), next->caller, next->read);
    backlog.erase(next);
    --waiting_reads_;
  }
}

}  // namespace boids::session
