// The sessions of a cluster. A server runs exactly those that the registry says are its own, and
// any server gives one that has no live owner to whichever has the least load.
#include <algorithm>
#include <deque>
#include <set>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "server/directory/directory.hpp"

namespace boids::directory {
namespace {

using Owner = store::Registry::Owner;

constexpr Duration renewal_interval = std::chrono::milliseconds(500);
/// Sessions stop this long before the lease expires, in case the clocks run at different rates.
constexpr Duration lease_margin = std::chrono::seconds(1);
/// After an outage every lease has lapsed. The others get this long to renew theirs.
constexpr Duration grace_for_others = std::chrono::milliseconds(1500);
constexpr Duration retry_delay = std::chrono::milliseconds(100);

class ClusterDirectory final : public Directory {
 public:
  ClusterDirectory(net::Loop& loop, store::Archive& store, store::Registry& registry,
                   Settings chosen)
      : Directory(loop, store, std::move(chosen)),
        registry_(registry),
        renewal_timer_(loop),
        retry_timer_(loop),
        background_(loop) {}

  Result<> start(const Launch& launch) override {
    launch_ = launch;
    TRY(wait_for_own_url());
    const Time asked = Clock::now();
    const auto renewal = registry_.renew(report());
    const auto past = renewal ? registry_.past_servers() : renewal.error();
    if (!past) return past.error();
    for (const std::string& url : *past) hooks.met(url);
    const auto made = TRY(make_main());
    if (!made && !launch.flags.empty())
      spdlog::info(
          "the cluster has its main session, so --scenario, --set and --seed change nothing; "
          "'boidsctl reset' does");
    on_renewal(asked, renewal);
    return Done{};
  }

  void open(const std::string& name, Opened opened) override {
    if (!net::check_session_name(name)) {
      opened(not_found(name));
      return;
    }
    const auto [waiting, is_first] = openers_.try_emplace(name);
    waiting->second.push_back(std::move(opened));
    if (is_first) locate_for_all(name);
  }

  Result<> check_erasable(const std::string& name) const override {
    return outage_ ? *outage_ : Directory::check_erasable(name);
  }

  void erase(const std::string& name, Finished finished) override {
    sessions().background().run(
        name,
        [&store = archive(), &registry = registry_, name]() -> Result<> {
          const auto owner = registry.owner_of(name);
          if (owner) return store.erase(name);
          return owner.error().code == Error::Code::not_found ? not_found(name) : owner.error();
        },
        [this, name, finished = std::move(finished)](const Result<>& erased) {
          if (erased) {
            spdlog::info("{}: deleted", name);
            drop(name);
          }
          finished(erased);
        });
  }

  /// One reading of the state answers everyone who asked before it began.
  void read_state(OnClusterState then) override {
    state_readers_.push_back(std::move(then));
    if (!std::exchange(is_reading_state_, true)) read_state_for_all();
  }

  std::size_t session_count() const override { return last_.sessions; }
  std::vector<std::string> servers() const override { return last_.servers; }

  std::vector<std::string> troubles() const override {
    std::vector<std::string> all = Directory::troubles();
    if (outage_) all.push_back(outage_->message);
    return all;
  }

  /// The lease goes on until all is stored. Without it, the others take over at once.
  void close(Finished finished) override {
    Directory::close([this, finished = std::move(finished)](const Result<>& stored) {
      has_resigned_ = true;
      renewal_timer_.cancel();
      ask([this] { return registry_.resign(); },
          [finished, stored](const Result<>&) { finished(stored); });
    });
  }

 private:
  /// Answers come in the order in which the registry gave them. Calls wait here, and go to the
  /// background thread one at a time, so a renewal waits for one at most. During an outage only
  /// renewals go there.
  template <class Work, class Then>
  void ask(Work work, Then then) {
    using Answer = decltype(work());
    if (outage_) {
      then(Answer(*outage_));
      return;
    }
    calls_.emplace_back([this, work = std::move(work), then = std::move(then)] {
      background_.run(
          [this, work]() -> Answer {
            if (failed_call_) return *failed_call_;
            Answer answer = work();
            if (!answer && answer.error().code == Error::Code::unavailable)
              failed_call_ = answer.error();
            return answer;
          },
          [this, then](const Answer& answer) {
            then(answer);
            calls_.pop_front();
            if (!calls_.empty()) calls_.front()();
          });
    });
    if (calls_.size() == 1) calls_.front()();
  }

  /// One answer serves everyone who asked for the session before the question was put.
  void locate_for_all(const std::string& name) {
    ask([this, name, patient = is_patient()] { return locate(name, patient); },
        [this, name, waiting = std::exchange(openers_[name], {})](const Result<Owner>& owner) {
          for (const Opened& opened : waiting) on_located(name, owner, opened);
          if (openers_[name].empty()) {
            openers_.erase(name);
          } else {
            locate_for_all(name);
          }
        });
  }

  /// A lease under our URL may be left over from this server's last run, so wait for it to expire.
  Result<> wait_for_own_url() {
    const std::string url = settings().advertised.server_text();
    bool has_waited = false;
    for (const Time end = Clock::now() + store::Registry::lease_length + renewal_interval;
         Clock::now() < end; std::this_thread::sleep_for(retry_delay)) {
      const auto all = TRY(fetch_state());
      if (std::ranges::none_of(all.servers,
                               [&](const v1::ServerInfo& each) { return each.url() == url; }))
        return Done{};
      if (!std::exchange(has_waited, true))
        spdlog::info("waiting for an earlier lease of {} to expire", url);
    }
    return Error{"another server of the cluster advertises " + url +
                 "; give each its own --advertise, and a load balancer's address as --link-url"};
  }

  bool is_patient() const { return Clock::now() < in_touch_since_ + grace_for_others; }

  void renew() {
    if (has_resigned_) return;
    background_.run(
        [this, self = report()] {
          const Time asked = Clock::now();
          auto renewal = registry_.renew(self);
          failed_call_ = renewal ? std::nullopt : std::optional(renewal.error());
          return std::pair(asked, std::move(renewal));
        },
        [this](const auto& answer) { on_renewal(answer.first, answer.second); });
  }

  void on_renewal(Time asked, const Result<store::Registry::Renewal>& renewal) {
    renewal_timer_.start(renewal_interval, [this] { renew(); });
    if (!renewal) {
      if (!outage_)
        spdlog::error("edits are refused, and sessions will freeze: {}", renewal.error().message);
      outage_ = renewal.error();
      for (const auto& [name, lease] : sessions().leases()) lease->is_renewed = false;
      return;
    }
    if (outage_) spdlog::info("Redis is back");
    if (std::exchange(outage_, std::nullopt) || asked > lease_until_)
      in_touch_since_ = Clock::now();
    lease_until_ = asked + store::Registry::lease_length - lease_margin;
    // The main session cannot be deleted, so a count of zero means that the data is gone.
    if (renewal->sessions == 0 && last_.sessions > 0) {
      spdlog::error(
          "Redis has lost the cluster's sessions and tokens; stop the servers, and restore a "
          "backup");
      open(main_session, [](const Result<Found>&) {});
    }
    note_changes(std::exchange(last_, *renewal).servers);
    for (const auto& [name, lease] : sessions().leases()) {
      if (!extend(name, *lease) && !sessions().is_closed()) drop(name);
    }
    if (sessions().is_closed()) return;
    for (const auto& [name, fence] : last_.held) {
      if (!sessions().has(name) && !releasing_.contains(name))
        run_here(name, fence, [](const Result<Found>&) {});
    }
    if (!last_.orphans.empty() && !is_patient())
      ask([this, orphans = last_.orphans] { return reassign(orphans); }, [](const Result<>&) {});
  }

  void note_changes(const std::vector<std::string>& servers_before) const {
    for (const std::string& url : last_.servers) {
      if (std::ranges::binary_search(servers_before, url)) continue;
      hooks.met(url);
      spdlog::info("{} is in the cluster", printable(url));
    }
    for (const std::string& url : servers_before) {
      if (!std::ranges::binary_search(last_.servers, url))
        spdlog::info("{} has left the cluster", printable(url));
    }
  }

  /// False if the session is no longer ours.
  bool extend(const std::string& name, session::Lease& lease) const {
    const auto held = last_.held.find(name);
    if (held == last_.held.end() || held->second != lease.fence) return false;
    lease.until = lease_until_;
    lease.is_renewed = true;
    lease.newest_format = last_.format;
    return true;
  }

  void drop(const std::string& name) {
    if (!sessions().has(name)) return;
    spdlog::info("{}: is no longer this server's", name);
    hooks.lost(name);
    sessions().evict(name);
  }

  void run_here(const std::string& name, std::uint64_t fence, const Opened& opened) {
    if (sessions().has(name) && sessions().fence_of(name) != fence) drop(name);
    const auto lease = std::make_shared<session::Lease>();
    lease->fence = fence;
    lease->until = lease_until_;
    lease->newest_format = last_.format;
    sessions().open(name, lease, [this, name, fence, opened](const Result<Handle>& runner) {
      if (!runner && !sessions().has(name) && !sessions().is_closed()) release(name, fence);
      opened(runner ? Result<Found>({*runner}) : runner.error());
    });
  }

  void on_located(const std::string& name, const Result<Owner>& owner, const Opened& opened) {
    if (!owner && owner.error().code == Error::Code::not_found) {
      opened(not_found(name));
    } else if (!owner && sessions().has(name)) {
      // As far as we know it is still ours. A member can watch it, and is told why it is frozen.
      run_here(name, sessions().fence_of(name), opened);
    } else if (!owner) {
      opened(owner.error());
    } else if (owner->kind == Owner::Kind::other) {
      opened(Found{.server = owner->url});
    } else if (owner->kind == Owner::Kind::us && !releasing_.contains(name)) {
      run_here(name, owner->fence, opened);
    } else {
      if (undecided_.empty()) retry_timer_.start(retry_delay, [this] { retry_undecided(); });
      undecided_.emplace_back(name, opened);
    }
  }

  void retry_undecided() {
    for (auto& [name, opened] : std::exchange(undecided_, {})) open(name, std::move(opened));
  }

  void release(const std::string& name, std::uint64_t fence) {
    releasing_.insert(name);
    ask([this, name, fence] { return registry_.release(name, fence); },
        [this, name](const Result<>&) { releasing_.erase(name); });
  }

  void on_slept(const v1::SessionInfo& summary, const session::Lease& lease) override {
    release(summary.name(), lease.fence);
  }

  void read_state_for_all() {
    ask([this] { return fetch_state(); },
        [this, waiting = std::exchange(state_readers_, {})](const Result<ClusterState>& state) {
          const auto shared = std::make_shared<const Result<ClusterState>>(state);
          for (const OnClusterState& then : waiting) then(shared);
          is_reading_state_ = !state_readers_.empty();
          if (is_reading_state_) read_state_for_all();
        });
  }

  void add(const std::string& name, Maker make, Added added) override {
    read_state([this, name, make = std::move(make),
                added = std::move(added)](const SharedState& shared) {
      const Result<ClusterState>& all = *shared;
      auto allowed = all ? check_room(all->sessions.size()) : all.error();
      if (all && all->find(name) != nullptr) allowed = store::name_is_taken(name);
      if (!allowed) {
        added(allowed.error());
        return;
      }
      sessions().background().run(
          name,
          [&store = archive(), name, make]() -> Result<v1::SessionInfo> {
            const auto state = make();
            const auto created = state ? create_state(store, name, *state) : state.error();
            if (!created) return created.error();
            return summary_of(name, *state);
          },
          [this, added](const Result<v1::SessionInfo>& summary) { on_created(summary, added); });
    });
  }

  void on_created(const Result<v1::SessionInfo>& summary, const Added& added) {
    if (!summary) {
      added(summary);
      return;
    }
    spdlog::info("{}: created", summary->name());
    // It is stored, so it exists even if no server can be found for it now.
    ask([this, name = summary->name()] { return locate(name, false); },
        [placed = *summary, added](const Result<Owner>& owner) {
          v1::SessionInfo info = placed;
          info.set_server(owner ? owner->url : "");
          info.set_asleep(info.server().empty());
          added(info);
        });
  }

  // The rest runs on the background thread.

  Result<ClusterState> fetch_state() {
    auto records = TRY(registry_.records());
    ClusterState state = ClusterState::of(std::move(records.reports),
                                          parse_summaries(records.summaries), records.owners);
    state.formats = std::move(records.formats);
    for (const v1::SessionInfo& summary : state.sessions) {
      if (is_damaged(summary) && damaged_summaries_.insert(summary.name()).second)
        report_damage(archive(), summary.name(), store::Archive::Part::summary);
    }
    return state;
  }

  /// Returns whether the main session had to be created.
  Result<bool> make_main() {
    const auto owner = registry_.owner_of(main_session);
    if (owner) return false;
    if (owner.error().code != Error::Code::not_found) return owner.error();
    const auto state = launch_main(archive(), false, launch_, settings().sessions.runner.limits);
    if (!state && !registry_.owner_of(main_session)) return state.error();
    return bool(state);  // If it failed, another server created it first.
  }

  Result<Owner> locate(const std::string& name, bool patient) {
    auto owner = registry_.owner_of(name);
    // Redis has lost its data.
    if (!owner && owner.error().code == Error::Code::not_found && name == main_session &&
        make_main())
      owner = registry_.owner_of(name);
    if (!owner ||
        !(owner->kind == Owner::Kind::nobody || (owner->kind == Owner::Kind::lapsed && !patient)))
      return owner;
    auto all = TRY(fetch_state());
    const v1::SessionInfo* const summary = all.find(name);
    if (summary == nullptr) return not_found(name);
    const std::string heir = all.place(*summary);
    if (heir.empty() && all.formats[name] > store::newest_format)
      return Error{"the session " + name +
                   " needs a server of a newer release, and none is running"};
    return registry_.assign(name, heir);
  }

  /// Gives each session that runs on to a live server. The others sleep until someone asks for
  /// them.
  Result<> reassign(const std::vector<std::string>& orphans) {
    auto all = TRY(fetch_state());
    for (const std::string& name : orphans) {
      const v1::SessionInfo* const summary = all.find(name);
      const bool runs_on = summary != nullptr && summary->asleep() && summary->policy().run_on();
      const auto owner = registry_.assign(name, runs_on ? all.place(*summary) : "");
      if (!owner && owner.error().code != Error::Code::not_found) return owner.error();
    }
    return Done{};
  }

  store::Registry& registry_;
  Launch launch_;
  store::Registry::Renewal last_;
  Time lease_until_{};
  Time in_touch_since_{};
  std::optional<Error> outage_;
  std::optional<Error> failed_call_;  ///< Since the last renewal. Belongs to the background thread.
  std::set<std::string> damaged_summaries_;  ///< That have been reported. Likewise.
  std::deque<std::function<void()>> calls_;  ///< The first is under way.
  /// By the session's name: those who wait for the next question about it.
  std::map<std::string, std::vector<Opened>> openers_;
  bool has_resigned_ = false;
  std::set<std::string> releasing_;
  std::vector<std::pair<std::string, Opened>> undecided_;
  std::vector<OnClusterState> state_readers_;
  bool is_reading_state_ = false;
  net::Timer renewal_timer_;
  net::Timer retry_timer_;
  net::BackgroundQueue background_;
};

}  // namespace

std::unique_ptr<Directory> cluster_directory(net::Loop& loop, store::Archive& archive,
                                             store::Registry& registry,
                                             Directory::Settings settings) {
  return std::make_unique<ClusterDirectory>(loop, archive, registry, std::move(settings));
}

}  // namespace boids::directory
