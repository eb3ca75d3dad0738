// The sessions of a cluster. A server runs exactly those that the registry says are its own.
#include <algorithm>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "server/directory/directory.hpp"
#include "server/directory/membership.hpp"
#include "server/directory/placement.hpp"

namespace boids::directory {
namespace {

using Owner = store::Registry::Owner;
using Renewal = store::Registry::Renewal;
using IfLapsed = Placement::IfLapsed;

constexpr Duration retry_delay = std::chrono::milliseconds(100);

class ClusterDirectory final : public Directory {
 public:
  ClusterDirectory(net::Loop& loop, store::Archive& store, store::Registry& registry,
                   Settings chosen)
      : Directory(loop, store, std::move(chosen)),
        registry_(registry),
        placement_(store, registry),
        retry_timer_(loop),
        membership_(loop, registry, settings().lease_length,
                    {.report = [this] { return report(); },
                     .on_renewal = [this](const Renewal& before) { on_renewal(before); }}) {}

  Result<> start(const Launch& launch) override {
    launch_ = launch;
    const auto past_servers = TRY(registry_.past_servers());
    for (const std::string& url : past_servers) hooks.met(url);
    if (!registry_.owner_of(main_session)) {
      TRY(create_main());
    } else if (!launch.flags.empty()) {
      spdlog::info(
          "the cluster has its main session, so --scenario, --set and --seed change nothing; "
          "'boidsctl reset' does");
    }
    return membership_.join();
  }

  void open(const std::string& name, Opened opened) override {
    if (!net::check_session_name(name)) return opened(not_found(name));
    owner_lookups_.run(name, std::bind_front(&ClusterDirectory::locate, this, name),
                       [this, name, opened = std::move(opened)](const Result<Owner>& owner) {
                         on_located(name, owner, opened);
                       });
  }

  Result<> check_erasable(const std::string& name) const override {
    return membership_.outage() ? *membership_.outage() : Directory::check_erasable(name);
  }

  void erase(const std::string& name, Finished finished) override {
    sessions().background().run(
        name,
        [&store = archive(), &registry = registry_, name]() -> Result<> {
          const auto owner = registry.owner_of(name);
          if (owner) return store.erase(name);
          return owner.failed_with(Error::Code::not_found) ? not_found(name) : owner.error();
        },
        [this, name, finished = std::move(finished)](const Result<>& erased) {
          if (erased) {
            spdlog::info("{}: deleted", name);
            drop(name);
          }
          finished(erased);
        });
  }

  void read_state(OnClusterState then) override {
    const auto read = [this](const OnClusterState& answer) {
      membership_.ask([this] { return placement_.read_state(); },
                      [answer](const Result<ClusterState>& state) {
                        answer(std::make_shared<const Result<ClusterState>>(state));
                      });
    };
    state_reads_.run("", read, std::move(then));
  }

  std::size_t session_count() const override { return membership_.latest().sessions; }
  std::vector<std::string> servers() const override { return membership_.latest().servers; }

  std::vector<std::string> troubles() const override {
    std::vector<std::string> all = Directory::troubles();
    if (membership_.outage()) all.push_back(membership_.outage()->message);
    return all;
  }

  /// The lease goes on until all is stored.
  void close(Finished finished) override {
    Directory::close([this, finished = std::move(finished)](const Result<>& stored) {
      membership_.resign(std::bind_front(finished, stored));
    });
  }

 private:
  /// It is no failure if another server creates it first. Runs on any thread.
  Result<> create_main() {
    const auto state = start_main(archive(), launch_, settings().sessions.runner.limits);
    return state || state.failed_with(Error::Code::name_taken) ? Result<>(Done{}) : state.error();
  }

  void locate(const std::string& name, const std::function<void(const Result<Owner>&)>& then) {
    const auto if_lapsed = membership_.is_in_grace_period() ? IfLapsed::leave : IfLapsed::reassign;
    membership_.ask(
        [this, name, if_lapsed]() -> Result<Owner> {
          auto owner = placement_.locate(name, if_lapsed);
          if (name != main_session || !owner.failed_with(Error::Code::not_found)) return owner;
          TRY(create_main());  // Redis has lost its data.
          return placement_.locate(name, if_lapsed);
        },
        then);
  }

  void on_renewal(const Renewal& before) {
    if (membership_.outage()) {
      for (const auto& [name, lease] : sessions().leases()) lease->is_renewed = false;
      return;
    }
    const Renewal& now = membership_.latest();
    // The main session cannot be deleted, so a count of zero means that the data is gone.
    if (now.sessions == 0 && before.sessions > 0) {
      spdlog::error(
          "Redis has lost the cluster's sessions and tokens; stop the servers, and restore a "
          "backup");
      open(main_session, [](const Result<Found>&) {});
    }
    note_changes(before.servers, now.servers);
    for (const auto& [name, lease] : sessions().leases()) {
      if (const auto held = now.held.find(name);
          held != now.held.end() && held->second == lease->fence) {
        lease->until = membership_.safe_until();
        lease->is_renewed = true;
      } else if (!sessions().is_closed()) {
        drop(name);
      }
    }
    if (sessions().is_closed()) return;
    for (const auto& [name, fence] : now.held) {
      if (!sessions().has(name) && !releasing_.contains(name))
        run_here(name, fence, [](const Result<Found>&) {});
    }
    if (now.orphans.empty() || membership_.is_in_grace_period()) return;
    membership_.ask([this, orphans = now.orphans] { return placement_.reassign(orphans); },
                    [](const Result<>&) {});
  }

  void note_changes(const std::vector<std::string>& before,
                    const std::vector<std::string>& now) const {
    for (const std::string& url : now) {
      if (std::ranges::binary_search(before, url)) continue;
      hooks.met(url);
      spdlog::info("{} is in the cluster", printable(url));
    }
    for (const std::string& url : before) {
      if (!std::ranges::binary_search(now, url))
        spdlog::info("{} has left the cluster", printable(url));
    }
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
    lease->until = membership_.safe_until();
    sessions().open(name, lease, [this, name, fence, opened](const Result<Handle>& runner) {
      if (!runner && !sessions().has(name) && !sessions().is_closed()) release(name, fence);
      opened(runner ? Result<Found>({*runner}) : runner.error());
    });
  }

  void on_located(const std::string& name, const Result<Owner>& owner, const Opened& opened) {
    if (owner.failed_with(Error::Code::not_found)) {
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
    membership_.ask([this, name, fence] { return registry_.release(name, fence); },
                    [this, name](const Result<>&) { releasing_.erase(name); });
  }

  void on_slept(const v1::SessionInfo& summary, const session::Lease& lease) override {
    release(summary.name(), lease.fence);
  }

  void add(const std::string& name, Maker make, Added added) override {
    read_state([this, name, make = std::move(make),
                added = std::move(added)](const SharedState& shared) {
      const Result<ClusterState>& all = *shared;
      auto allowed = all ? check_room(all->sessions.size()) : all.error();
      if (all && all->find(name) != nullptr) allowed = store::name_is_taken(name);
      if (!allowed) return added(allowed.error());
      sessions().background().run(
          name,
          [&store = archive(), name, make]() -> Result<v1::SessionInfo> {
            const session::State state = TRY(make());
            TRY(create_state(store, name, state));
            return summary_of(name, state);
          },
          [this, added](const Result<v1::SessionInfo>& summary) { on_created(summary, added); });
    });
  }

  void on_created(const Result<v1::SessionInfo>& summary, const Added& added) {
    if (!summary) return added(summary);
    spdlog::info("{}: created", summary->name());
    // It is stored, so it exists even if no server can be found for it now.
    locate(summary->name(), [placed = *summary, added](const Result<Owner>& owner) {
      v1::SessionInfo info = placed;
      info.set_server(owner ? owner->url : "");
      info.set_asleep(info.server().empty());
      added(info);
    });
  }

  store::Registry& registry_;
  Launch launch_;
  Placement placement_;  ///< After the start, it belongs to the membership's background thread.
  net::SingleFlight<Result<Owner>> owner_lookups_;  ///< By the session's name.
  net::SingleFlight<SharedState> state_reads_;
  std::set<std::string> releasing_;
  /// Those who asked for a session that is between two owners.
  std::vector<std::pair<std::string, Opened>> undecided_;
  net::Timer retry_timer_;
  Membership membership_;
};

}  // namespace

std::unique_ptr<Directory> cluster_directory(net::Loop& loop, store::Archive& archive,
                                             store::Registry& registry,
                                             Directory::Settings settings) {
  return std::make_unique<ClusterDirectory>(loop, archive, registry, std::move(settings));
}

}  // namespace boids::directory
