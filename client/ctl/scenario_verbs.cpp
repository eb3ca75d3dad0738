#include <utility>

#include "client/ctl/verbs.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

Result<Output> list_scenarios(Context& context) {
  const auto reply = TRY(context.call(wire::bare_request(v1::Request::kListScenarios)));
  Json list = Json::array();
  Rows rows;
  std::string group;
  for (const auto& each : reply.scenarios().scenarios()) {
    list.push_back({{"name", each.name()},
                    {"description", each.description()},
                    {"title", each.title()},
                    {"group", each.group()}});
    if (std::exchange(group, each.group()) != each.group()) rows.push_back({group});
    rows.push_back({"  " + each.name(), each.description()});
  }
  return Output{list, table(rows)};
}

Result<Output> save(Context& context, const std::string& path, const std::string& builtin) {
  const auto file = TRY(OutputFile::open(path, scenario_format));
  v1::Request request;
  request.mutable_get_scenario()->set_builtin(printable(builtin));
  const auto reply = TRY(context.call(request));
  file->write(reply.scenario_file().content());
  TRY(file->commit());
  return Output{{{"tick", reply.tick()}},
                "saved " + printable(file->name()),
                file->destination().is_stdout()};
}

}  // namespace

void add_scenario_verbs(Verbs& verbs) {
  auto& path = verbs.arguments<std::string>();
  auto& builtin = verbs.arguments<std::string>();
  const cli::Command group =
      verbs.group("scenario", "List the built-in scenarios, or save one; reset loads one");
  group.examples(
      {"boidsctl scenario list", "boidsctl scenario save mine.toml", "boidsctl reset mine.toml"});

  verbs.add(group, "list", "Show the built-in scenarios", list_scenarios);
  const cli::Command saver = verbs.add(
      group, "save", "Write the session's parameters and placed things to a file on this machine",
      save, path, builtin);
  saver.argument({"file", "FILE.toml", "The file to write"}, path);
  saver.text({"--builtin", "NAME", "Write this built-in scenario instead"}, builtin);
}

}  // namespace boids::ctl
