#include "client/ctl/verbs.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

Result<> list_scenarios(Context& context) {
  v1::Request request;
  request.mutable_list_scenarios();
  const auto reply = TRY(context.call(request));
  Json entries = Json::array();
  Rows rows;
  for (const v1::Scenarios::Entry& entry : reply.scenarios().scenarios()) {
    entries.push_back(
        {{"name", entry.name()}, {"description", entry.description()}, {"title", entry.title()}});
    rows.push_back({entry.name(), entry.description()});
  }
  context.print(entries, table(rows));
  return Done{};
}

Result<> save(Context& context, const std::string& path, const std::string& builtin) {
  const auto file = TRY(OutputFile::open(path));
  v1::Request request;
  request.mutable_get_scenario()->set_builtin(printable(builtin));
  const auto reply = TRY(context.call(request));
  file->write(reply.scenario_file().content());
  TRY(file->commit());
  context.print_summary(*file, {{"tick", reply.tick()}}, "saved " + printable(file->name()));
  return Done{};
}

}  // namespace

void add_scenario_verbs(Verbs& verbs) {
  struct Arguments {
    std::string path;
    std::string builtin;
  };
  auto& arguments = verbs.arguments<Arguments>();
  const cli::Command group =
      verbs.group("scenario", "List the built-in scenarios, or save one; reset loads one");
  group.examples(
      {"boidsctl scenario list", "boidsctl scenario save mine.toml", "boidsctl reset mine.toml"});

  verbs.add(group, "list", "Show the built-in scenarios", list_scenarios);
  const cli::Command saver = verbs.add(
      group, "save", "Write the session's parameters and placed things to a file on this machine",
      [&arguments](Context& context) { return save(context, arguments.path, arguments.builtin); });
  saver.text({"file", "FILE.toml", "The file to write"}, arguments.path).required();
  saver.text({"--builtin", "NAME", "Write this built-in scenario instead"}, arguments.builtin);
}

}  // namespace boids::ctl
