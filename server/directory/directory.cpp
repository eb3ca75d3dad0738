#include "server/directory/directory.hpp"

#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/net/address.hpp"
#include "common/wire/messages.hpp"

namespace boids::directory {
namespace {

constexpr Duration round_interval = std::chrono::milliseconds(500);
constexpr Duration longest_healthy_silence = std::chrono::seconds(5);

v1::SessionInfo summary_of(const session::Runner& runner) {
  const session::Record record = runner.latest();
  v1::SessionInfo info = summary_of(runner.name(), record.stage, record.state->policy());
  *info.mutable_members() = record.state->members();
  return info;
}

}  // namespace

Directory::Directory(net::Loop& loop, session::Archive& archive, Settings settings)
    : loop_(loop), archive_(archive), settings_(settings), timer_(loop), errands_(loop) {}

Directory::~Directory() {
  for (const Handle& runner : awake()) runner->stop();
}

Result<> Directory::start(const Launch& launch) {
  const auto summaries = archive_.summaries();
  if (!summaries) return summaries.error();
  for (const std::string& bytes : *summaries) {
    v1::SessionInfo summary;
    if (!wire::parse(bytes, summary) || !net::check_session_name(summary.name()))
      return Error{"the stored list of sessions is damaged"};
    entries_[summary.name()].summary = summary;
  }
  auto state =
      launch_main(archive_, entries_.contains(main_session), launch, settings_.runner.limits);
  if (!state) return state.error();
  const auto runner = std::make_shared<session::Runner>(main_session, std::move(*state), archive_,
                                                        settings_.runner);
  entries_[main_session] = {Phase::awake, summary_of(*runner), runner, {}, Clock::now()};
  for (const auto& [name, entry] : entries_) {
    if (entry.summary.policy().run_on()) open(name, [](const Result<Handle>&) {});
  }
  look_round();
  return Done{};
}

Error Directory::not_found(const std::string& name) const {
  return {
      "there is no session " + in_quotes(name) + "; 'boidsctl session list' shows those there are",
      "session", Error::Code::not_found};
}

void Directory::open(const std::string& name, Opened opened) {
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.phase == Phase::erasing || closed_) {
    opened(closed_ ? Error{"the server is shutting down", "", Error::Code::unavailable}
                   : not_found(name));
    return;
  }
  Entry& entry = found->second;
  entry.last_used = Clock::now();
  if (entry.phase == Phase::dozing) {
    entry.runner->thaw();
    entry.phase = Phase::awake;
  }
  if (entry.phase == Phase::awake) {
    opened(entry.runner);
    return;
  }
  entry.waiting.push_back(std::move(opened));
  if (entry.phase == Phase::asleep) wake(name, [this, name] { return load_state(archive_, name); });
}

void Directory::wake(const std::string& name, std::function<Result<session::State>()> get_state) {
  entries_[name].phase = Phase::waking;
  errands_.run(
      [this, name, get_state = std::move(get_state)]() -> Result<Handle> {
        auto state = get_state();
        if (!state) return state.error();
        return std::make_shared<session::Runner>(name, std::move(*state), archive_,
                                                 settings_.runner);
      },
      [this, name](const Result<Handle>& runner) {
        Entry& entry = entries_.at(name);
        const bool is_new = entry.summary.name().empty();
        const std::vector<Opened> waiting = std::move(entry.waiting);
        if (runner) {
          entry = {Phase::awake, summary_of(**runner), *runner, {}, Clock::now()};
          spdlog::info("{}: {}", name, is_new ? "created" : "woke");
        } else {
          entry = {.summary = entry.summary};
          if (is_new) entries_.erase(name);
          spdlog::error("{}", runner.error().message);
        }
        for (const Opened& opened : waiting) opened(runner);
      });
}

Result<> Directory::check_new(const std::string& name) const {
  if (auto checked = net::check_session_name(name); !checked) return checked;
  if (entries_.contains(name)) return Error{"there is already a session " + name, "name"};
  if (entries_.size() < settings_.max_sessions) return Done{};
  return Error{
      "this server holds at most " + counted(settings_.max_sessions, "session") + "; delete one",
      "", Error::Code::limit};
}

void Directory::add(const std::string& name, std::function<session::State()> make, Opened opened) {
  if (const auto allowed = check_new(name); !allowed) {
    opened(allowed.error());
    return;
  }
  entries_[name].waiting.push_back(std::move(opened));
  wake(name, [this, name, make = std::move(make)]() -> Result<session::State> {
    session::State state = make();
    if (auto saved = save_state(archive_, name, state); !saved) return saved.error();
    return state;
  });
}

void Directory::create(const std::string& name, sim::Scenario scenario, bool paused,
                       Opened opened) {
  if (const auto within = check_limits(scenario, settings_.runner.limits); !within) {
    opened(within.error());
    return;
  }
  add(
      name,
      [scenario = std::move(scenario), paused] {
        return session::State{session::Stage::start(scenario, paused)};
      },
      std::move(opened));
}

void Directory::copy(const std::string& from, const std::string& name, Opened opened) {
  open(from, [this, name, opened = std::move(opened)](const Result<Handle>& source) {
    if (!source) {
      opened(source);
      return;
    }
    add(
        name,
        [record = (*source)->latest()] {
          return session::State{
              record.stage, {}, {.policy = record.state->policy(), .touched = true}};
        },
        opened);
  });
}

Result<> Directory::check_erasable(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end() || found->second.phase == Phase::erasing) return not_found(name);
  if (name == main_session)
    return Error{"main is the session that clients enter by default, so it stays; reset it instead",
                 "name"};
  if (found->second.phase == Phase::waking)
    return Error{name + " is just waking; try again", "", Error::Code::unavailable};
  return Done{};
}

void Directory::erase(const std::string& name, Finished finished) {
  Entry& entry = entries_.at(name);
  entry.phase = Phase::erasing;
  errands_.run(
      [this, name, runner = std::exchange(entry.runner, nullptr)] {
        if (runner) runner->stop();
        return archive_.erase(name);
      },
      [this, name, finished = std::move(finished)](const Result<>& erased) {
        if (erased) {
          entries_.erase(name);
          spdlog::info("{}: deleted", name);
        } else {
          entries_.at(name).phase = Phase::asleep;
        }
        finished(erased ? erased : erased.error().at("cannot delete the session " + name));
      });
}

void Directory::look_round() {
  const Time now = Clock::now();
  for (auto& [name, entry] : entries_) {
    if (entry.phase != Phase::awake) continue;
    entry.silence = entry.runner->probe();
    if (entry.runner.use_count() > 1 || entry.runner->latest().state->policy().run_on())
      entry.last_used = now;
    if (now - entry.last_used >= settings_.sleep_after) doze(name, entry);
  }
  timer_.start(round_interval, [this] { look_round(); });
}

void Directory::doze(const std::string& name, Entry& entry) {
  entry.phase = Phase::dozing;
  entry.doze = ++dozes_;
  const auto on_stored = [this, name, doze = entry.doze](bool stored) {
    const auto found = entries_.find(name);
    if (found == entries_.end() || found->second.phase != Phase::dozing ||
        found->second.doze != doze || closed_)
      return;
    Entry& dozing = found->second;
    if (!stored) {
      open(name, [](const Result<Handle>&) {});  // Its memory is the only copy, so it stays awake.
      return;
    }
    Handle runner = std::move(dozing.runner);
    dozing = {.summary = summary_of(*runner)};
    errands_.run([runner = std::move(
                      runner)]() mutable { return std::exchange(runner, nullptr) != nullptr; },
                 [name](bool) { spdlog::info("{}: fell asleep", name); });
  };
  entry.runner->freeze([this, on_stored](const Result<>& stored) {
    loop_.post(std::bind_front(on_stored, static_cast<bool>(stored)));
  });
}

std::vector<v1::SessionInfo> Directory::list() const {
  std::vector<v1::SessionInfo> all;
  for (const auto& [name, entry] : entries_) {
    if (entry.summary.name().empty() || entry.phase == Phase::erasing) continue;
    all.push_back(entry.runner ? summary_of(*entry.runner) : entry.summary);
    all.back().set_asleep(!entry.runner);
  }
  return all;
}

std::vector<Directory::Handle> Directory::awake() const {
  std::vector<Handle> runners;
  for (const auto& [name, entry] : entries_) {
    if (entry.runner) runners.push_back(entry.runner);
  }
  return runners;
}

std::vector<std::string> Directory::troubles() const {
  std::size_t silent = 0;
  std::size_t failing = 0;
  for (const auto& [name, entry] : entries_) {
    if (entry.runner && entry.silence > longest_healthy_silence) ++silent;
    if (entry.runner && entry.runner->store_is_failing()) ++failing;
  }
  std::vector<std::string> troubles;
  if (silent > 0) troubles.push_back("no response from " + counted(silent, "session"));
  if (failing > 0) troubles.push_back("cannot store " + counted(failing, "session"));
  return troubles;
}

void Directory::close(Finished finished) {
  closed_ = true;
  timer_.cancel();
  // Behind the errands, so that a session which is being created is stored too.
  errands_.run([] { return Done{}; },
               [this, finished = std::move(finished)](Done) {
                 struct Tally {
                   std::size_t left;
                   Result<> outcome = Done{};
                 };
                 const std::vector<Handle> runners = awake();
                 const auto tally = std::make_shared<Tally>(Tally{runners.size() + 1});
                 const auto count = [tally, finished](const Result<>& stored) {
                   if (!stored) tally->outcome = stored;
                   if (--tally->left == 0) finished(tally->outcome);
                 };
                 for (const Handle& runner : runners)
                   runner->freeze([this, count](const Result<>& stored) {
                     loop_.post(std::bind_front(count, stored));
                   });
                 count(Done{});
               });
}

}  // namespace boids::directory
