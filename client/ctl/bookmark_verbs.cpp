#include "client/ctl/verbs.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

Result<Output> list_bookmarks(Context& context) {
  const auto client = TRY(context.client());
  Json list = Json::array();
  Rows rows{{"name", "made", "scenario", "tick", "boids"}};
  for (const v1::Bookmark& each : client->replica().bookmarks.bookmarks()) {
    list.push_back({{"name", each.name()},
                    {"created", each.created()},
                    {"scenario", each.scenario()},
                    {"tick", each.tick()},
                    {"boids", each.boids()},
                    {"fault", each.fault()}});
    rows.push_back({each.name(), local_time_text(each.created()), each.scenario(),
                    std::to_string(each.tick()), std::to_string(each.boids())});
    if (!each.fault().empty()) rows.back() = {each.name(), "-", "-", "-", "-", each.fault()};
  }
  return Output{list, list.empty() ? "no bookmarks" : table(rows)};
}

}  // namespace

void add_bookmark_verbs(Verbs& verbs) {
  auto& name = verbs.arguments<std::string>();
  const cli::Command group =
      verbs.group("bookmark", "Keep named copies of the whole world, and go back to them");
  group.examples({"boidsctl bookmark add 'Lesson 1'", "boidsctl bookmark restore 'Lesson 1'",
                  "boidsctl bookmark list", "boidsctl bookmark remove 'Lesson 1'"});
  const auto add = [&](const char* verb, const char* help, const std::string& done, auto kind) {
    verbs
        .add(group, verb, help,
             [&name, done, kind](Context& context) {
               v1::Request request;
               (request.*kind)()->set_name(printable(name));
               return context.command(request, done + " the bookmark " + in_quotes(name));
             })
        .argument({"bookmark", "NAME", "Its name: one line of up to 64 bytes"}, name);
  };
  add("add", "Store the world as it is now", "added", &v1::Request::mutable_add_bookmark);
  add("restore", "Replace the world with a bookmark's; 'boidsctl restore' undoes that", "restored",
      &v1::Request::mutable_restore_bookmark);
  add("remove", "Delete a bookmark for good", "removed", &v1::Request::mutable_remove_bookmark);
  verbs.add(group, "list", "Show the session's bookmarks", list_bookmarks);
}

}  // namespace boids::ctl
