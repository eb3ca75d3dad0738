#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include <CLI/CLI.hpp>

#include "common/cli/generated_help.hpp"

namespace boids::cli {
namespace {

/// In the order of `Topic`.
constexpr std::array<std::string_view, 3> topic_names{"@scenarios", "@keys", "@settings"};

std::map<const CLI::Option*, std::vector<std::string>>& suggestions() {
  static std::map<const CLI::Option*, std::vector<std::string>> all;
  return all;
}

std::vector<std::string> candidates(const CLI::App& root, std::span<const char* const> words,
                                    bool wants_flag) {
  const CLI::App* verb = &root;
  std::vector<const CLI::Option*> options = root.get_options();
  const CLI::Option* awaits_value = nullptr;
  for (const std::string word : words) {
    if (std::exchange(awaits_value, nullptr) != nullptr) continue;
    for (const CLI::Option* option : options) {
      if (option->get_name() == word && option->get_items_expected_max() > 0) awaits_value = option;
    }
    for (const CLI::App* each : verb->get_subcommands({})) {
      if (each->get_name() != word) continue;
      verb = each;
      std::ranges::copy(each->get_options(), std::back_inserter(options));
    }
  }
  if (awaits_value != nullptr) return suggestions()[awaits_value];

  std::vector<std::string> names;
  for (const CLI::App* each : verb->get_subcommands({})) names.push_back(each->get_name());
  for (const CLI::Option* option : options) {
    if (option->nonpositional() != wants_flag) continue;
    if (wants_flag) {
      names.push_back(option->get_name());
    } else {
      std::ranges::copy(suggestions()[option], std::back_inserter(names));
    }
  }
  return names;
}

/// A key of zones, with the zone's name that has been typed. Until there is one, only "zone.".
std::string with_zone_named(const std::string& word, const std::string& start) {
  constexpr std::string_view prefix = "zone.";
  if (!word.starts_with(prefix)) return word;
  const std::size_t dot = start.find('.', prefix.size());
  if (!start.starts_with(prefix) || dot == std::string::npos) return std::string(prefix);
  return start.substr(0, dot) + word.substr(word.rfind('.'));
}

}  // namespace

void add_settings(std::vector<std::string>& words, const std::string& key, bool is_flag,
                  std::vector<std::string> choices) {
  if (is_flag) choices = {"true", "false"};
  const std::string start = key + "=";
  if (choices.empty()) words.push_back(start);
  for (const std::string& choice : choices) words.push_back(start + choice);
}

/// A word of the form KEY=VALUE is offered first as KEY=.
Option Option::suggests(std::vector<std::string> words) const {
  suggestions()[option_] = std::move(words);
  return *this;
}

/// The program answers with the topic's name, such as @scenarios. The script passes that on to
/// boids-server, which knows the words, as its only argument.
Option Option::suggests(Topic topic) const {
  return suggests({std::string(topic_names.at(static_cast<std::size_t>(topic)))});
}

std::vector<std::string> completions(const CLI::App& root, const TopicWords& words_of,
                                     std::span<const char* const> words, const std::string& start) {
  const auto* const topic = std::ranges::find(topic_names, words.empty() ? "" : words.front());
  const std::vector<std::string> all =
      words_of && topic != topic_names.end()
          ? words_of(static_cast<Topic>(topic - topic_names.begin()))
          : candidates(root, words, start.starts_with('-'));
  std::set<std::string> fitting;
  for (const std::string& each : all) {
    const std::string word = with_zone_named(each, start);
    if (word.starts_with('@')) return {word};
    if (!word.starts_with(start)) continue;
    const std::size_t equals = word.find('=', start.size());
    fitting.insert(equals == std::string::npos ? word : word.substr(0, equals + 1));
  }
  return {fitting.begin(), fitting.end()};
}

}  // namespace boids::cli
