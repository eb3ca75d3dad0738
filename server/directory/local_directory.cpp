// The sessions of a server that runs alone.
#include <future>
#include <set>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/directory/directory.hpp"

namespace boids::directory {
namespace {

class LocalDirectory final : public Directory {
 public:
  LocalDirectory(net::Loop& loop, store::Archive& store, Settings chosen)
      : Directory(loop, store, std::move(chosen)) {}

  Result<> start(const Launch& launch) override {
    const auto stored = TRY(archive().summaries());
    for (const v1::SessionInfo& summary : parse_summaries(stored)) {
      if (is_damaged(summary))
        report_damage(archive(), summary.name(), store::Archive::Part::summary);
      summaries_[summary.name()] = summary;
    }
    TRY(open_main(launch));
    for (const auto& [name, summary] : summaries_) {
      if (summary.policy().run_on() || is_damaged(summary)) open(name, [](const Result<Found>&) {});
    }
    return Done{};
  }

  void open(const std::string& name, Opened opened) override {
    if (!summaries_.contains(name)) return opened(not_found(name));
    sessions().open(name, std::make_shared<session::Lease>(),
                    [opened = std::move(opened)](const Result<Handle>& runner) {
                      opened(runner ? Result<Found>({*runner}) : runner.error());
                    });
  }

  Result<> check_erasable(const std::string& name) const override {
    return summaries_.contains(name) ? Directory::check_erasable(name) : not_found(name);
  }

  void erase(const std::string& name, Finished finished) override {
    const v1::SessionInfo summary = summaries_.extract(name).mapped();
    changing_.insert(name);
    sessions().evict(name);
    sessions().background().run(
        name, [&store = archive(), name] { return store.erase(name); },
        [this, name, summary, finished = std::move(finished)](const Result<>& erased) {
          changing_.erase(name);
          if (erased) {
            spdlog::info("{}: deleted", name);
          } else {
            summaries_[name] = summary;
          }
          finished(erased ? erased : erased.error().at("cannot delete the session " + name));
        });
  }

  void read_state(OnClusterState then) override {
    const v1::ServerInfo self = report();
    std::map<std::string, std::string> owners;
    for (const v1::SessionInfo& session : self.sessions()) {
      owners[session.name()] = self.id();
      (summaries_[session.name()] = session).clear_members();
    }
    std::vector<v1::SessionInfo> all;
    all.reserve(summaries_.size());
    for (const auto& [name, summary] : summaries_) all.push_back(summary);
    then(std::make_shared<const Result<ClusterState>>(
        ClusterState::of({self}, std::move(all), owners)));
  }

  std::size_t session_count() const override { return summaries_.size(); }

 private:
  /// The other sessions are served while a large `main` is still being loaded, or if it is damaged.
  Result<> open_main(const Launch& launch) {
    constexpr Duration patience = std::chrono::seconds(1);
    const bool is_stored = summaries_.contains(main_session);
    auto launched = std::async(std::launch::async, is_stored ? resume_main : start_main,
                               std::ref(archive()), launch, settings().sessions.runner.limits)
                        .share();
    if (!is_stored || launched.wait_for(patience) == std::future_status::ready) {
      const Result<session::State>& state = launched.get();
      if (state) summaries_[main_session] = summary_of(main_session, *state);
      if (!state && (summaries_.size() <= 1 || !state.failed_with(Error::Code::damaged)))
        return state.error();
    }
    sessions().open(
        main_session, std::make_shared<session::Lease>(), [](const Result<Handle>&) {},
        [launched] { return launched.get(); });
    return Done{};
  }

  void add(const std::string& name, Maker make, Added added) override {
    const auto allowed = summaries_.contains(name) || changing_.contains(name)
                             ? store::name_is_taken(name)
                             : check_room(summaries_.size() + changing_.size());
    if (!allowed) return added(allowed.error());
    changing_.insert(name);
    sessions().background().run(
        name,
        [&store = archive(), name, make = std::move(make),
         budget = settings().sessions.budget]() -> Result<session::State> {
          session::State state = TRY(make());
          TRY(budget->check_room_for(session::boids_in(state)));
          TRY(create_state(store, name, state));
          return state;
        },
        [this, name, added = std::move(added)](const Result<session::State>& state) {
          changing_.erase(name);
          if (!state) return added(state.error());
          spdlog::info("{}: created", name);
          v1::SessionInfo summary = summaries_[name] = summary_of(name, *state);
          summary.set_server(settings().advertised.server_text());
          sessions().open(
              name, std::make_shared<session::Lease>(),
              [added, summary](const Result<Handle>&) { added(summary); },
              [state] { return state; });
        });
  }

  void on_slept(const v1::SessionInfo& summary, const session::Lease& /*lease*/) override {
    summaries_[summary.name()] = summary;
  }

  /// Of every session. For one that is awake it may be old.
  std::map<std::string, v1::SessionInfo> summaries_;
  /// Names that are being created or deleted.
  std::set<std::string> changing_;
};

}  // namespace

std::unique_ptr<Directory> local_directory(net::Loop& loop, store::Archive& archive,
                                           Directory::Settings settings) {
  return std::make_unique<LocalDirectory>(loop, archive, std::move(settings));
}

}  // namespace boids::directory
