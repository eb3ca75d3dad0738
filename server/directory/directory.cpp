#include "server/directory/directory.hpp"

#include <utility>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"

namespace boids::directory {

Directory::Directory(net::Loop& loop, store::Archive& archive, Settings settings)
    : archive_(archive),
      settings_(std::move(settings)),
      sessions_(loop, archive, settings_.sessions,
                [this](const v1::SessionInfo& summary, const session::Lease& lease) {
                  on_slept(summary, lease);
                }) {}

Error Directory::not_found(const std::string& name) {
  return {"there is no session " + in_quotes(name), "session", Error::Code::not_found};
}

Result<> Directory::check_room(std::size_t sessions) const {
  if (sessions < settings_.max_sessions) return Done{};
  return Error::over_limit("this server holds at most " +
                           counted(settings_.max_sessions, "session") + "; delete one");
}

v1::ServerInfo Directory::report() const {
  v1::ServerInfo server;
  server.set_url(settings_.advertised.server_text());
  server.set_version(version());
  server.set_format(store::newest_format);
  server.set_cores(usable_cores());
  server.set_connections(static_cast<std::uint32_t>(hooks.connections()));
  for (const Handle& runner : awake()) *server.add_sessions() = summary_of(*runner);
  return server;
}

void Directory::create(const std::string& name, sim::Scenario scenario, bool paused, Added added) {
  auto allowed = check_limits(scenario, settings_.sessions.runner.limits);
  if (allowed) allowed = net::check_session_name(name);
  if (!allowed) return added(allowed.error());
  add(
      name,
      [scenario = std::move(scenario), paused] {
        return session::State{session::Stage::start(scenario, paused)};
      },
      std::move(added));
}

void Directory::copy(const std::string& from, const std::string& name, Added added) {
  if (const auto named = net::check_session_name(name); !named) return added(named.error());
  open(from, [this, from, name, added = std::move(added)](const Result<Found>& source) {
    if (!source) return added(source.error());
    const auto twin = [](const session::Stage& stage, const v1::Policy& policy,
                         const std::shared_ptr<const session::Bookmarks>& bookmarks) {
      return session::State{
          .stage = stage, .control = {.policy = policy, .touched = true}, .bookmarks = bookmarks};
    };
    const auto live = source->session ? std::optional(source->session->latest()) : std::nullopt;
    const auto make = [twin, live, from, &archive = archive_]() -> Result<session::State> {
      if (live) return twin(live->stage, live->state->policy(), live->bookmarks);
      const auto stored = TRY(load_state(archive, from));
      return twin(stored.stage, stored.control.policy, stored.bookmarks);
    };
    add(name, make, added);
  });
}

Result<> Directory::check_erasable(const std::string& name) const {
  if (name != main_session) return Done{};
  return Error{"main is the session that clients enter by default, so it stays; reset it instead",
               "name"};
}

}  // namespace boids::directory
