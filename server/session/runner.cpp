#include "server/session/runner.hpp"

#include "common/core/text.hpp"
#include "server/session/describe.hpp"

namespace boids::session {
namespace {

template <class Item>
void post_unless_full(Mailbox<Item>& mailbox, Item item) {
  if (mailbox.size() < Runner::max_waiting) {
    mailbox.post(std::move(item));
  } else {
    refuse(item.caller,
           {"the session is busy with " + counted(Runner::max_waiting, "request") + "; try again",
            "", Error::Code::unavailable});
  }
}

}  // namespace

Runner::Runner(std::string name, sim::Scenario scenario, const sim::Workers& workers)
    : name_(std::move(name)),
      session_(name_, std::move(scenario), workers, hooks()),
      reading_([this](const std::stop_token& stop) { run_reads(stop); }),
      ticking_([this](const std::stop_token& stop) { run_ticks(stop); }) {}

Session::Hooks Runner::hooks() {
  return {
      .now = Clock::now,
      .publish =
          [this](Record record) {
            const std::lock_guard lock(latest_mutex_);
            std::swap(latest_, record);  // The old world is freed after the lock is released.
          },
      .broadcast = std::bind_front(&stream::Broadcaster::broadcast, &broadcaster_),
      .report =
          [this](Record record, Caller caller) {
            reads_.post({std::move(caller), GetStatus{}, std::move(record)});
          },
  };
}

Record Runner::latest() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

void Runner::greet(const std::shared_ptr<Peer>& peer) {
  if (peer->member_id != 0) {
    commands_.post({{peer}, Join{}});
  } else {
    peer->send(welcome(name_, *peer, *latest().state));
  }
}

void Runner::leave(const std::shared_ptr<Peer>& peer) { commands_.post({{peer}, Leave{}}); }

void Runner::submit(Caller caller, Command command) {
  post_unless_full(commands_, {std::move(caller), std::move(command)});
}

void Runner::submit(Caller caller, Read read) {
  post_unless_full(reads_, {std::move(caller), std::move(read)});
}

void Runner::run_ticks(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    for (const WaitingCommand& each : commands_.take(stop, session_.advance())) {
      session_.handle(each.caller, each.command);
    }
  }
}

void Runner::run_reads(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    for (const WaitingRead& each : reads_.take(stop)) {
      if (stop.stop_requested() || !each.caller.peer->connected()) continue;
      answer_read(each.record ? *each.record : latest(), each.caller, each.read);
    }
  }
}

}  // namespace boids::session
