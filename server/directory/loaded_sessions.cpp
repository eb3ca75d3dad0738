#include "server/directory/loaded_sessions.hpp"

#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "server/directory/launch.hpp"
#include "server/session/protocol/describe.hpp"

namespace boids::directory {
namespace {

constexpr Duration poll_interval = std::chrono::milliseconds(500);
constexpr Duration longest_healthy_silence = std::chrono::seconds(5);

}  // namespace

v1::SessionInfo summary_of(const session::Runner& runner) {
  const session::PublishedState record = runner.latest();
  v1::SessionInfo info = session::summary_of(runner.name(), record.stage, record.state->policy());
  session::write_members(*record.members, *info.mutable_members());
  return info;
}

LoadedSessions::LoadedSessions(net::Loop& loop, store::Archive& archive, Settings settings,
                               Slept slept)
    : loop_(loop),
      archive_(archive),
      settings_(std::move(settings)),
      slept_(std::move(slept)),
      timer_(loop),
      background_(loop) {
  poll();
}

LoadedSessions::~LoadedSessions() {
  for (const Handle& runner : awake()) runner->stop();
}

std::map<std::string, std::shared_ptr<session::Lease>> LoadedSessions::leases() const {
  std::map<std::string, std::shared_ptr<session::Lease>> all;
  for (const auto& [name, slot] : slots_) all[name] = slot.lease;
  return all;
}

void LoadedSessions::open(const std::string& name, std::shared_ptr<session::Lease> lease,
                          OnLoaded then, Loader loader) {
  if (closed_) return then(Error::unavailable("the server is shutting down"));
  const auto [found, is_new] = slots_.try_emplace(name, Slot{lease});
  Slot& slot = found->second;
  slot.last_used = Clock::now();
  if (std::exchange(slot.sleep_attempt, 0) != 0) slot.runner->carry_on();
  if (slot.runner) return then(slot.runner);
  slot.waiting.push_back(std::move(then));
  if (!is_new) return;
  slot.loaded = std::make_shared<std::weak_ptr<session::Runner>>();
  background_.run(
      name,
      [this, name, lease, loader = std::move(loader), loaded = slot.loaded]() -> Result<Handle> {
        auto state = TRY(loader ? loader() : wake_state(archive_, name));
        auto share =
            TRY(settings_.budget->admit(session::boids_in(state)).at("cannot wake " + name));
        auto runner = std::make_shared<session::Runner>(name, std::move(state), archive_, lease,
                                                        settings_.runner, std::move(share));
        *loaded = runner;
        return runner;
      },
      [this, name, lease](const Result<Handle>& runner) { on_loaded(name, lease.get(), runner); });
}

void LoadedSessions::on_loaded(const std::string& name, const session::Lease* lease,
                               const Result<Handle>& runner) {
  const auto found = slots_.find(name);
  if (found == slots_.end() || found->second.lease.get() != lease) {
    if (runner) discard(*runner);
    return;
  }
  const std::vector<OnLoaded> waiting = std::exchange(found->second.waiting, {});
  if (runner) {
    found->second.runner = *runner;
    found->second.last_used = Clock::now();
    spdlog::info("{}: woke", name);
  } else {
    slots_.erase(found);
    spdlog::error("{}", runner.error().message);
  }
  for (const OnLoaded& then : waiting) then(runner);
}

void LoadedSessions::evict(const std::string& name) {
  const auto evicted = slots_.extract(name);
  if (evicted.empty()) return;
  Slot& slot = evicted.mapped();
  slot.lease->until = Time::min();
  if (slot.runner) {
    discard(std::move(slot.runner));
  } else {
    // Its first checkpoint must not come after a later job has deleted it.
    background_.run(
        name,
        [loaded = slot.loaded] {
          if (const Handle runner = loaded->lock()) runner->stop();
          return Done{};
        },
        [](Done) {});
  }
  for (const OnLoaded& then : slot.waiting)
    then(Error::unavailable(name + " was moved or deleted while it woke; try again"));
}

/// Ending its threads and freeing its world take too long for the network thread.
void LoadedSessions::discard(Handle runner) {
  const std::string name = runner->name();
  background_.run(
      name,
      [runner = std::move(runner)]() mutable {
        std::exchange(runner, nullptr)->stop();
        return Done{};
      },
      [](Done) {});
}

void LoadedSessions::poll() {
  const Time now = Clock::now();
  for (auto& [name, slot] : slots_) {
    if (!slot.runner || slot.sleep_attempt != 0) continue;
    slot.silence = slot.runner->probe();
    if (slot.runner.use_count() > 1 || slot.runner->latest().state->policy().run_on())
      slot.last_used = now;
    if (now - slot.last_used >= settings_.sleep_after) put_to_sleep(name, slot);
  }
  timer_.start(poll_interval, [this] {
    check_archive();
    poll();
  });
}

/// A paused session writes nothing, so its writes alone would not show that the archive is gone.
void LoadedSessions::check_archive() {
  archive_checks_.run_if_idle("", [this](const auto& done) {
    background_.run(
        "", [this] { return archive_.check(); },
        [this, done](const Result<>& checked) {
          if (!checked && !archive_trouble_) spdlog::error("{}", checked.error().message);
          archive_trouble_ = checked ? std::nullopt : std::optional(checked.error());
          done(checked);
        });
  });
}

void LoadedSessions::put_to_sleep(const std::string& name, Slot& slot) {
  slot.sleep_attempt = ++sleep_attempts_;
  const auto on_stored = [this, name, sleep_attempt = slot.sleep_attempt](bool stored) {
    const auto found = slots_.find(name);
    if (found == slots_.end() || found->second.sleep_attempt != sleep_attempt || closed_) return;
    if (!stored) {
      open(name, nullptr, [](const Result<Handle>&) {});  // It must stay awake.
      return;
    }
    Slot sleeper = std::move(slots_.extract(found).mapped());
    slept_(summary_of(*sleeper.runner), *sleeper.lease);
    discard(std::move(sleeper.runner));
    spdlog::info("{}: fell asleep", name);
  };
  slot.runner->suspend([this, on_stored](const Result<>& stored) {
    loop_.post(std::bind_front(on_stored, static_cast<bool>(stored)));
  });
}

std::vector<Handle> LoadedSessions::awake() const {
  std::vector<Handle> runners;
  for (const auto& [name, slot] : slots_) {
    if (slot.runner) runners.push_back(slot.runner);
  }
  return runners;
}

std::vector<std::string> LoadedSessions::troubles() const {
  std::size_t silent = 0;
  std::size_t failing = 0;
  for (const auto& [name, slot] : slots_) {
    if (slot.runner && slot.silence > longest_healthy_silence) ++silent;
    if (slot.runner && slot.runner->store_is_failing()) ++failing;
  }
  std::vector<std::string> troubles;
  if (archive_trouble_) troubles.push_back(archive_trouble_->message);
  if (silent > 0) troubles.push_back("no response from " + counted(silent, "session"));
  if (failing > 0) troubles.push_back("cannot store " + counted(failing, "session"));
  return troubles;
}

void LoadedSessions::close(Finished finished) {
  closed_ = true;
  timer_.cancel();
  background_.run(
      "", [this] { return archive_.check_for_exit(); },
      [this, finished = std::move(finished)](const Result<>& checked) {
        // After the background jobs, so that a session which is still loading is stored too.
        background_.when_idle(
            [this, checked, finished] { checked ? store_all(finished) : finished(checked); });
      });
}

void LoadedSessions::store_all(const Finished& finished) {
  struct Tally {
    std::size_t left;
    Result<> outcome = Done{};
  };
  const std::vector<Handle> runners = awake();
  const auto tally = std::make_shared<Tally>(Tally{runners.size() + 1});
  const auto count = [tally, finished](const Result<>& stored) {
    if (!stored) tally->outcome = flight_not_stored(stored.error());
    if (--tally->left == 0) finished(tally->outcome);
  };
  for (const Handle& runner : runners)
    runner->suspend(
        [this, count](const Result<>& stored) { loop_.post(std::bind_front(count, stored)); });
  count(Done{});
}

}  // namespace boids::directory
