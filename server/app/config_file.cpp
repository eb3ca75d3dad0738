#include <algorithm>
#include <filesystem>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "server/app/options.hpp"
#include "server/scenario/flat_toml.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/workers.hpp"

namespace boids::app {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{1} << 20U;

std::string key_of(const ServeOption& option) {
  std::string key = option.label.name.substr(2);
  std::ranges::replace(key, '-', '_');
  return key;
}

Result<> read_whole(const scenario::FlatEntry& entry, std::uint64_t max,
                    std::optional<std::uint64_t>& target) {
  target = parse_unsigned(entry.value);
  if (target && *target <= max) return Done{};
  return Error{entry.key + " must be a whole number from 0 to " + std::to_string(max) + ", not " +
               in_quotes(entry.value)};
}

/// Whether the key names a table or a list, which may as well be empty.
bool is_collection(const std::string& key) {
  if (key == "set" || key == "set.species") return true;
  if (key.starts_with("set.")) return scenario::is_parameter_table(key.substr(key.find('.') + 1));
  return std::ranges::any_of(serve_options(), [&](const ServeOption& option) {
    return option.form == ServeOption::Form::list && key_of(option) == key;
  });
}

std::string path_from(const std::filesystem::path& folder, const scenario::FlatEntry& entry) {
  const bool is_stdin = entry.value == standard_stream && entry.key != "data_dir";
  return is_stdin ? entry.value : (folder / entry.value).string();
}

Result<> read_entry(const scenario::FlatEntry& entry, const std::filesystem::path& folder,
                    Options& options) {
  const std::string& key = entry.key;
  const std::string rest = key.substr(key.find('.') + 1);
  if (key == "format") return Done{};
  if (key == "seed") return read_whole(entry, sim::max_seed, options.seed);
  if (key == "threads") return read_whole(entry, sim::max_threads, options.threads);
  if (key.starts_with("limit.")) return options.serve.limits.set(rest, entry.value);
  if (key == "scenario") {
    options.scenario = looks_like_a_path(entry.value) ? path_from(folder, entry) : entry.value;
    return Done{};
  }
  if (key.starts_with("set.")) {
    // Whether a species or a zone exists depends on the scenario, which a flag may still change.
    const sim::Assignment assignment{rest, entry.value};
    if (const auto tried = sim::assigned(sim::default_settings(), {&assignment, 1});
        !tried && !sim::names_an_owner(rest))
      return tried.error().at("under [set]");
    options.settings.push_back({rest, entry.value});
    return Done{};
  }
  std::vector<std::string> keys{"scenario", "seed", "threads"};
  for (const ServeOption& option : serve_options()) {
    keys.push_back(key_of(option));
    if (keys.back() != key) continue;
    if (entry.in_list && option.form != ServeOption::Form::list)
      return Error{key + " takes one value, not a list"};
    const bool is_path = option.form == ServeOption::Form::path && !entry.value.empty();
    const auto read = option.read(is_path ? path_from(folder, entry) : entry.value, options.serve);
    return read ? read : Error{key + " " + read.error().message};
  }
  return Error{"unknown key " + in_quotes(key) + did_you_mean(key.substr(0, key.find('.')), keys)};
}

}  // namespace

Result<> read_config_file(const std::string& path, Options& options) {
  const auto content = TRY(read_file(path, max_config_bytes));
  const auto entries = TRY(scenario::read_flat_toml(content, input_name(path)));
  const auto at = [&](const scenario::FlatEntry& entry) {
    return printable(input_name(path)) + ":" + std::to_string(entry.line);
  };
  for (const scenario::FlatEntry& entry : entries) {
    if (entry.key == "format" && !entry.is_empty && entry.value != "1")
      return Error{at(entry) + ": this release reads format 1, not " + in_quotes(entry.value)};
  }
  for (const scenario::FlatEntry& entry : entries) {
    if (entry.is_empty) {
      if (!is_collection(entry.key))
        cli::warn(at(entry) + ": ignoring the unknown, empty table or list " +
                  in_quotes(entry.key));
      continue;
    }
    TRY(read_entry(entry, std::filesystem::path(path).parent_path(), options).at(at(entry)));
  }
  return Done{};
}

}  // namespace boids::app
