#include "server/session/threads/runner.hpp"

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

/// Lets go of a locked mutex for as long as it exists.
class Unlocked {
 public:
  explicit Unlocked(std::mutex& mutex) : mutex_(mutex) { mutex_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

}  // namespace

Runner::Runner(std::string name, State state, store::Archive& archive,
               std::shared_ptr<const Lease> lease, const Settings& settings)
    : name_(std::move(name)),
      lease_(std::move(lease)),
      broadcaster_(settings.threads),
      journal_(std::in_place, archive, name_, lease_->fence),
      workers_(settings.threads),
      session_(name_, std::move(state), workers_, settings.limits, hooks()),
      reading_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) reads_.run_next(stop, Clock::now() + std::chrono::hours(1));
      }),
      ticking_([this](const std::stop_token& stop) { run_ticks(stop); }),
      controlling_([this](const std::stop_token& stop) { run_control(stop); }) {}

Runner::~Runner() { stop(); }

void Runner::stop() {
  ticking_.request_stop();
  inbox_.close();
  controlling_ = {};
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
          [this](PublishedState published, Read read, Caller caller) {
            ++waiting_reads_;
            post_read(std::move(caller), std::move(read), std::move(published));
          },
      .store = [this](Write write) { journal_->submit(std::move(write)); },
      .takes_edits = [this] { return takes_edits(); },
      .may_run = [this] { return lease_->holds(); },
      .run_unlocked =
          [this](const std::function<void()>& work) {
            const Unlocked unlocked(session_mutex_);
            work();
            inbox_.note_finished();
          },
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
    const std::lock_guard lock(session_mutex_);
    const Time began = Clock::now();
    const std::size_t sent = session_.messages_sent();
    task();
    inbox_.wake();
    return Clock::now() - began +
           cost_of_a_message * static_cast<Duration::rep>(session_.messages_sent() - sent);
  });
}

void Runner::post_to_ticks(Priority priority, const Requester& requester,
                           std::function<void()> task) {
  inbox_.post({priority, requester, [this, task = std::move(task)] {
                 const std::lock_guard lock(session_mutex_);
                 const std::size_t sent = session_.messages_sent();
                 task();
                 return session_.messages_sent() - sent;
               }});
}

void Runner::post_read(Caller caller, Read read, std::optional<PublishedState> published) {
  const Requester requester = caller.peer->requester;
  reads_.post(requester, [this, caller = std::move(caller), read = std::move(read),
                          published = std::move(published)] {
    const Time began = Clock::now();
    if (caller.peer->connected()) reader_.answer(published ? *published : latest(), caller, read);
    --waiting_reads_;
    return Clock::now() - began;
  });
}

void Runner::greet(const std::shared_ptr<Peer>& peer, bool join) {
  if (join) {
    post_to_control(peer->requester, [this, peer] { session_.join(peer); });
  } else {
    peer->send(welcome(name_, *peer, latest().state.get()));
  }
}

void Runner::leave(const std::shared_ptr<Peer>& peer) {
  post_to_control(peer->requester, [this, peer] { session_.leave(peer); });
}

void Runner::notice_cursor(const Peer& peer) {
  if (peer.present_role() >= v1::ROLE_PLAY) player_moved_ = true;
  if (cursor_moved_.exchange(true)) return;
  post_to_control({}, [this] {
    cursor_moved_ = false;
    session_.notice_cursor(player_moved_.exchange(false));
  });
}

void Runner::submit(Caller caller, Command command) {
  if (!take_place(waiting_commands_, caller)) return;
  const Requester requester = caller.peer->requester;
  post_to_control(
      requester, [this, caller = std::move(caller), command = std::move(command)]() mutable {
        // A command does not overtake the same client's earlier ones.
        if (caller.peer->commands_in_inbox == 0 && session_.answer_at_once(caller, command)) {
          --waiting_commands_;
        } else {
          pass_on(caller, std::move(command));
        }
      });
}

void Runner::pass_on(const Caller& caller, Command command) {
  Priority priority = caller.peer->role == v1::ROLE_ADMIN ? Priority::admin : Priority::player;
  if (wire::rules_of(request_of(command)).urgency == wire::RequestRules::Urgency::urgent)
    priority = Priority::urgent;
  ++caller.peer->commands_in_inbox;
  post_to_ticks(priority, caller.peer->requester,
                [this, caller, priority, command = std::move(command), came = Clock::now()] {
                  if (priority == Priority::player && !caller.peer->connected() &&
                      Clock::now() > came + longest_wait_after_leaving)
                    caller.peer->is_cut_off = true;
                  session_.handle(caller, command);
                  --caller.peer->commands_in_inbox;
                  --waiting_commands_;
                });
}

void Runner::submit(Caller caller, Read read) {
  if (take_place(waiting_reads_, caller))
    post_read(std::move(caller), std::move(read), std::nullopt);
}

void Runner::suspend(std::function<void(const Result<>&)> on_stored) {
  post_to_ticks(Priority::urgent, {},
                [this, on_stored = std::move(on_stored)] { session_.suspend(on_stored); });
}

void Runner::carry_on() {
  post_to_ticks(Priority::admin, {}, [this] { session_.carry_on(); });
}

void Runner::run_control(const std::stop_token& stop) {
  // It rests for half of the time, so that a flood of joins leaves the session to the ticks.
  TokenBucket seconds(0.5, 0.05);
  Time next_watch = Clock::now();
  while (!stop.stop_requested()) {
    std::this_thread::sleep_until(std::min(seconds.out_of_debt(), next_watch));
    if (const auto cost = control_tasks_.run_next(stop, next_watch))
      seconds.charge(Clock::now(), to_seconds(*cost));
    if (Clock::now() < next_watch) continue;
    const std::lock_guard lock(session_mutex_);
    session_.watch_clock();
    if (session_.is_edit_barred()) inbox_.interrupt();
    next_watch = Clock::now() + watch_interval;
  }
}

void Runner::run_ticks(const std::stop_token& stop) {
  const sim::InterruptScope scope(&inbox_.interrupts());
  while (!stop.stop_requested()) {
    inbox_.begin_tick();
    std::unique_lock lock(session_mutex_);
    const std::optional<Time> next = session_.advance();
    const bool is_running = session_.is_running();
    lock.unlock();
    inbox_.run_tasks(stop, next, is_running);
  }
}

}  // namespace boids::session
