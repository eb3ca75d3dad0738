#include "server/session/threads/runner.hpp"

#include <spdlog/spdlog.h>

#include "common/core/out_of_memory.hpp"
#include "common/core/text.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::session {
namespace {

using Priority = Inbox::Priority;

/// How often the control thread looks whether a tick or an edit is taking too long.
constexpr Duration watch_interval = std::chrono::milliseconds(100);
/// About what it takes the network thread to send one.
constexpr Duration cost_of_a_message = std::chrono::microseconds(5);
/// A player that has left cannot be kicked, so its commands lapse when they have waited this long.
constexpr Duration longest_wait_after_leaving = std::chrono::seconds(2);

/// Counts the caller's request as waiting, or else refuses it.
bool take_place(std::atomic<std::size_t>& waiting, const Caller& caller) {
  const Peer& peer = *caller.peer;
  const std::size_t shares = 1U + (peer.unanswered <= Runner::few_waiting ? 1U : 0U) +
                             (peer.role == v1::ROLE_ADMIN ? 2U : 0U);
  if (waiting < shares * Runner::max_waiting) return ++waiting != 0;
  refuse(caller, Error::unavailable("the session is busy with " + counted(waiting, "request") +
                                    "; try again"));
  return false;
}

/// Repeats a thread's work. Whatever needs much memory catches its own failure, and this the rest.
void repeat_until(const std::stop_token& stop, const std::function<void()>& work) {
  while (!stop.stop_requested()) {
    try {
      work();
    } catch (const std::bad_alloc&) {
      spdlog::error("{}", out_of_memory().message);
      std::this_thread::sleep_for(watch_interval);
    }
  }
}

Priority priority_of(const Peer& peer) {
  return peer.role == v1::ROLE_ADMIN ? Priority::admin : Priority::player;
}

}  // namespace

Runner::Runner(std::string name, State state, store::Archive& archive,
               std::shared_ptr<const Lease> lease, const Settings& settings,
               std::shared_ptr<BoidBudget::Share> share)
    : name_(std::move(name)),
      lease_(std::move(lease)),
      broadcaster_(settings.threads),
      journal_(std::in_place, archive, name_, lease_->fence),
      workers_(settings.threads),
      simulation_(state, workers_, settings.limits, simulation_hooks(), std::move(share)),
      room_(name_, std::move(state), settings.limits, room_hooks()),
      reading_{start_reading(admins_reader_), start_reading(others_reader_)},
      ticking_([this](const std::stop_token& stop) { run_ticks(stop); }),
      controlling_([this](const std::stop_token& stop) { run_control(stop); }) {}

Runner::~Runner() { stop(); }

void Runner::stop() {
  stopping_.request_stop();
  ticking_.request_stop();
  inbox_.close();
  controlling_ = {};
  ticking_ = {};
  journal_.reset();
  for (std::jthread& each : reading_) each = {};
}

Room::Hooks Runner::room_hooks() {
  return {
      .now = Clock::now,
      .pass_on = std::bind_front(&Runner::pass_on, this),
      .tell_simulation =
          [this](std::shared_ptr<const RoomState> state) {
            const std::lock_guard lock(latest_mutex_);
            std::swap(room_state_, state);
            inbox_.wake();
          },
      .charge = [this](const Peer& peer,
                       std::size_t messages) { inbox_.charge(priority_of(peer), messages); },
      .publish =
          [this](PublishedState published) {
            const std::lock_guard lock(latest_mutex_);
            std::swap(latest_, published);  // The old world is freed after the lock is released.
          },
      .broadcast = std::bind_front(&stream::Broadcaster::broadcast, &broadcaster_),
      .answer_step =
          [this](PublishedState published, Read read, Caller caller) {
            ++waiting_reads_;
            post_read(std::move(caller), std::move(read), std::move(published));
          },
      .store = [this](Write write) { journal_->submit(std::move(write)); },
      .takes_edits = [this] { return takes_edits(); },
  };
}

Simulation::Hooks Runner::simulation_hooks() {
  return {
      .now = Clock::now,
      .room =
          [this] {
            const std::lock_guard lock(latest_mutex_);
            return room_state_;
          },
      .report =
          [this](Report report) {
            control_tasks_.post_report(stopping_.get_token(),
                                       [this, report = std::move(report)]() mutable {
                                         if (std::holds_alternative<Taken>(report))
                                           --waiting_commands_;
                                         room_.receive(std::move(report));
                                       });
          },
      .takes_edits = [this] { return takes_edits(); },
      .has_lease = [this] { return lease_->holds(); },
      .note_finished = [this] { inbox_.note_finished(); },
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

void Runner::post_to_control(const Requester& requester, std::function<void()> task) {
  control_tasks_.post(requester, [this, task = std::move(task)] {
    const Time began = Clock::now();
    const std::size_t sent = room_.messages_sent();
    task();
    return Clock::now() - began +
           cost_of_a_message * static_cast<Duration::rep>(room_.messages_sent() - sent);
  });
}

void Runner::post_read(Caller caller, Read read, std::optional<PublishedState> published) {
  const Requester requester = caller.peer->requester;
  Reader& reader = caller.peer->role == v1::ROLE_ADMIN ? admins_reader_ : others_reader_;
  reader.reads.post(requester, [this, &reader, caller = std::move(caller), read = std::move(read),
                                published = std::move(published)] {
    const Time began = Clock::now();
    if (caller.peer->connected())
      reader.handler.answer(published ? *published : latest(), caller, read);
    --waiting_reads_;
    return Clock::now() - began;
  });
}

void Runner::greet(const std::shared_ptr<Peer>& peer, bool join) {
  if (join) {
    post_to_control(peer->requester, [this, peer] { room_.join(peer); });
  } else {
    const PublishedState published = latest();
    peer->send(welcome(*peer, &published));
    post_to_control(peer->requester, [this, peer] { room_.greet_visitor(*peer); });
  }
}

void Runner::leave(const std::shared_ptr<Peer>& peer) {
  post_to_control(peer->requester, [this, peer] { room_.leave(peer); });
}

void Runner::notice_cursor(const Peer& peer) {
  if (peer.present_role() >= v1::ROLE_PLAY) player_moved_ = true;
  if (cursor_moved_.exchange(true)) return;
  post_to_control({}, [this] {
    cursor_moved_ = false;
    room_.notice_cursor(player_moved_.exchange(false));
  });
}

void Runner::submit(Caller caller, Command command) {
  if (!take_place(waiting_commands_, caller)) return;
  const Requester requester = caller.peer->requester;
  post_to_control(requester,
                  [this, caller = std::move(caller), command = std::move(command)]() mutable {
                    room_.submit(std::move(caller), std::move(command));
                    --waiting_commands_;
                  });
}

void Runner::pass_on(Order order) {
  const std::shared_ptr<Peer> peer = order.caller.peer;
  const v1::Request::KindCase request = request_of(order.command);
  const bool is_urgent = wire::rules_of(request).urgency == wire::RequestRules::Urgency::urgent;
  ++waiting_commands_;
  inbox_.post({
      .priority = is_urgent ? Priority::urgent : priority_of(*peer),
      .requester = peer->requester,
      .run =
          [this, peer, order = std::move(order), came = Clock::now()]() mutable {
            if (peer->role != v1::ROLE_ADMIN && !peer->connected() &&
                Clock::now() > came + longest_wait_after_leaving)
              peer->is_cut_off = true;
            simulation_.take(std::move(order));
          },
      .is_barred = [this, peer, request] { return !room_.state().check_rights(*peer, request); },
  });
}

void Runner::submit(Caller caller, Read read) {
  if (take_place(waiting_reads_, caller))
    post_read(std::move(caller), std::move(read), std::nullopt);
}

void Runner::suspend(std::function<void(const Result<>&)> on_stored) {
  Inbox::Task task{.priority = Priority::urgent};
  task.run = [this, on_stored = std::move(on_stored)] { simulation_.suspend(on_stored); };
  inbox_.post(std::move(task));
}

void Runner::carry_on() {
  inbox_.post({.priority = Priority::admin, .run = [this] { simulation_.carry_on(); }});
}

std::jthread Runner::start_reading(Reader& reader) {
  return std::jthread([&reader](const std::stop_token& stop) {
    repeat_until(stop, [&] { reader.reads.run_next(stop, Clock::now() + std::chrono::hours(1)); });
  });
}

void Runner::run_control(const std::stop_token& stop) {
  // Clients get half of its time, so that a flood of joins leaves the processor to the ticks.
  TokenBucket seconds(0.5, 0.05);
  repeat_until(stop, [&] {
    inbox_.interrupt_if_due();
    const bool is_resting = Clock::now() < seconds.out_of_debt();
    const Time deadline = std::min({room_.advance(), Clock::now() + watch_interval,
                                    is_resting ? seconds.out_of_debt() : Time::max()});
    const Duration cost = control_tasks_.run_next(stop, deadline, !is_resting);
    seconds.charge(Clock::now(), to_seconds(cost));
  });
}

void Runner::run_ticks(const std::stop_token& stop) {
  const sim::InterruptScope scope(&inbox_.interrupts());
  repeat_until(stop, [&] {
    if (simulation_.is_review_due()) {
      inbox_.begin_review();
      simulation_.review_edits();
    }
    inbox_.begin_tick(simulation_.tick_limit());
    const Time next = simulation_.advance();
    inbox_.run_tasks(stop, next, simulation_.is_running());
  });
}

}  // namespace boids::session
