// How a Session keeps named copies of its world.

#include <algorithm>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "server/session/session.hpp"

namespace boids::session {
namespace {

Result<Bookmark> find_bookmark(const Bookmarks& all, const std::string& name) {
  std::vector<std::string> names;
  for (const Bookmark& each : all) {
    if (each.name == name) return each;
    names.push_back(each.name);
  }
  return Error{"there is no bookmark " + in_quotes(name) + did_you_mean(name, names), "name",
               Error::Code::not_found};
}

Result<> check_room(const Bookmarks& all, std::uint64_t boids) {
  if (all.size() >= max_bookmarks) {
    return Error::over_limit("a session holds at most " + counted(max_bookmarks, "bookmark") +
                             "; remove one first");
  }
  for (const Bookmark& each : all) boids += each.stage ? each.stage->world->boid_count() : 0;
  if (boids <= max_bookmarked_boids) return Done{};
  return Error::over_limit("a session's bookmarks hold at most " +
                           counted(max_bookmarked_boids, "boid") + " together; remove one first");
}

}  // namespace

Result<> Session::on(const Caller& caller, const AddBookmark& add) {
  Bookmarks all = *state_.bookmarks;
  if (find_bookmark(all, add.name)) {
    return Error{"there is already a bookmark " + in_quotes(add.name) +
                     "; remove it first, or choose another name",
                 "name"};
  }
  TRY(check_room(all, world_->boid_count()));
  all.push_back({add.name, seconds_since_1970(), current_stage()});
  const Bookmark added = all.back();
  state_.bookmarks = std::make_shared<const Bookmarks>(std::move(all));
  Write write = accept(caller, {.summary = "added the bookmark " + in_quotes(add.name),
                                .request = AddBookmark::request});
  write.bookmarks[add.name] = added;
  store(std::move(write), entry_of(state_.control, caller.peer->client_key));
  return Done{};
}

Result<> Session::on(const Caller& caller, const RestoreBookmark& restore) {
  const auto found = TRY(find_bookmark(*state_.bookmarks, restore.name));
  if (!found.stage)
    return Error::unavailable(found.fault).at("cannot restore " + in_quotes(restore.name));
  const sim::Scenario& scenario = found.stage->world->scenario;
  TRY(check_limits(size_of(scenario.settings, scenario.things), {}, limits_));
  bring_back(caller, *found.stage,
             {.summary = "restored the bookmark " + in_quotes(restore.name),
              .request = RestoreBookmark::request});
  return Done{};
}

Result<> Session::on(const Caller& caller, const RemoveBookmark& remove) {
  Bookmarks all = *state_.bookmarks;
  TRY(find_bookmark(all, remove.name));
  std::erase_if(all, [&](const Bookmark& each) { return each.name == remove.name; });
  state_.bookmarks = std::make_shared<const Bookmarks>(std::move(all));
  Write write = accept(caller, {.summary = "removed the bookmark " + in_quotes(remove.name),
                                .request = RemoveBookmark::request});
  write.bookmarks[remove.name] = std::nullopt;
  store(std::move(write), entry_of(state_.control, caller.peer->client_key));
  return Done{};
}

}  // namespace boids::session
