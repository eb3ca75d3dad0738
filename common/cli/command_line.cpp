#include "common/cli/command_line.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#include <CLI/CLI.hpp>

#include "common/cli/generated_help.hpp"
#include "common/core/os/signals.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"

namespace boids::cli {
namespace {

using Read = std::function<Result<>(const std::string&)>;

CLI::Option* add(CLI::App& app, const Label& label, Read read) {
  const auto read_all = [name = label.name, read = std::move(read)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const auto done = read(value); !done)
        throw CLI::ValidationError(name + " " + done.error().message);
    }
    return true;
  };
  return app.add_option(label.name, read_all, label.help)->type_name(label.placeholder);
}

const CLI::App& chosen_verb(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : chosen_verb(*app.get_subcommands().front());
}

/// CLI11 reports what is missing before what it did not recognise, but a typo is the likelier
/// cause.
std::string usage_error(const CLI::App& root, const CLI::ParseError& failure) {
  const CLI::App& verb = chosen_verb(root);
  const std::vector<std::string> unknown = root.remaining(true);
  std::vector<std::string> verbs;
  for (const CLI::App* each : verb.get_subcommands({})) verbs.push_back(each->get_name());
  if (unknown.empty()) {
    return verb.get_require_subcommand_min() > 0 ? "give a command: " + joined(verbs)
                                                 : failure.what();
  }
  std::vector<std::string> known = verbs;
  for (const CLI::App* app = &verb; app != nullptr; app = app->get_parent()) {
    for (const CLI::Option* option : app->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  }
  // Without a link's token, or a URL's password.
  std::string word = unknown.front();
  if (const std::size_t at = word.rfind('@'); at != std::string::npos) word.replace(0, at, "...");
  word = word.substr(0, word.find('#'));
  return "unexpected argument " + in_quotes(word) + did_you_mean(word, known);
}

}  // namespace

Option Option::required() const { return Option(option_->required()); }
Option Option::needs(Option other) const { return Option(option_->needs(other.option_)); }

Option Option::repeatable() const {
  return Option(option_->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
}

Option Option::several() const {
  return Option(option_->expected(1, -1)->allow_extra_args()).repeatable();
}

Command Command::verb(const std::string& name, const std::string& help,
                      std::function<void()> chosen) const {
  CLI::App* const added = app_->add_subcommand(name, help);
  added->fallthrough()->footer(std::string())->require_subcommand(0, 1)->group("Commands");
  if (chosen) added->callback(std::move(chosen));
  return Command(added);
}

Command Command::require_verb() const { return Command(app_->require_subcommand(1)); }

Command Command::examples(const std::vector<std::string>& lines) const {
  return Command(app_->footer("Examples:\n  " + joined(lines, "\n  ")));
}

void Command::check(std::function<Result<>()> fits) const {
  app_->parse_complete_callback([fits = std::move(fits)] {
    if (const auto done = fits(); !done) throw CLI::ValidationError(done.error().message);
  });
}

Option Command::flag(const std::string& name, const std::string& help, bool& target) const {
  return Option(app_->add_flag(name, target, help));
}

Option Command::flag(const std::string& name, const std::string& help,
                     std::function<void(bool)> given) const {
  const auto counted_as = [given = std::move(given)](std::int64_t count) { given(count > 0); };
  return Option(app_->add_flag_function(name, counted_as, help));
}

Option Command::choice(const Label& label, std::vector<std::string> words,
                       std::optional<std::size_t>& target) const {
  const Read read = [&target, words](const std::string& value) -> Result<> {
    const auto found = std::ranges::find(words, lower_case(value));
    if (found == words.end())
      return Error{"must be one of " + joined(words) + ", not " + in_quotes(value)};
    target = found - words.begin();
    return Done{};
  };
  return option(label, read).suggests(std::move(words));
}

Option Command::option(const Label& label, Read read) const {
  return Option(add(*app_, label, std::move(read)));
}

Option Command::text(const Label& label, std::string& target) const {
  return option(label, [&target](const std::string& value) -> Result<> {
    target = value;
    return Done{};
  });
}

void Command::arguments(const Label& label, std::vector<std::string>& target) const {
  CLI::Option* const added = add(*app_, label, [&target](const std::string& value) -> Result<> {
    target.push_back(value);
    return Done{};
  });
  Option(added).several().required();
}

Option Command::whole(const Label& label, std::optional<std::uint64_t>& target, std::uint64_t min,
                      std::uint64_t max) const {
  return option(label, [&target, min, max](const std::string& value) -> Result<> {
    target = parse_unsigned(value);
    if (target && *target >= min && *target <= max) return Done{};
    return Error{"must be a whole number from " + std::to_string(min) + " to " +
                 std::to_string(max) + ", not " + in_quotes(value)};
  });
}

Option Command::number(const Label& label, std::optional<double>& target, double min,
                       double max) const {
  return option(label, [&target, min, max](const std::string& value) -> Result<> {
    target = parse_double(value);
    if (target && *target >= min && *target <= max) return Done{};
    return Error{"must be a number from " + number_text(min) + " to " + number_text(max) +
                 ", not " + in_quotes(value)};
  });
}

std::vector<float> parse_numbers(std::string_view text) {
  std::vector<float> numbers;
  for (std::size_t start = 0, end = 0; end != text.npos; start = end + 1) {
    end = text.find(',', start);
    const std::optional<float> number = parse_float(trimmed(text.substr(start, end - start)));
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Option Command::point(const Label& label, std::optional<Point>& target) const {
  return option(label, [&target](const std::string& value) -> Result<> {
    const std::vector<float> numbers = parse_numbers(value);
    if (numbers.size() < 2 || numbers.size() > 3) {
      return Error{"must be two numbers such as 300,200, or three in a world with depth, not " +
                   in_quotes(value)};
    }
    target = Point{numbers[0], numbers[1]};
    if (numbers.size() == 3) target->z = numbers[2];
    return Done{};
  });
}

Result<Pair> parse_pair(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos) return Error{"must be KEY=VALUE, not " + in_quotes(text)};
  return Pair{printable(trimmed(text.substr(0, equals))),
              joined(printable_lines(trimmed(text.substr(equals + 1))), "\n")};
}

Option Command::pairs(const Label& label, std::vector<Pair>& target) const {
  CLI::Option* const added = add(*app_, label, [&target](const std::string& value) -> Result<> {
    target.push_back(TRY(parse_pair(value)));
    return Done{};
  });
  return added->get_positional() ? Option(added).several() : Option(added).repeatable();
}

Program::Program(const std::string& name, const std::string& description, TopicWords words_of)
    : Command(nullptr),
      owned_(std::make_unique<CLI::App>(description, name)),
      words_of_(std::move(words_of)) {
  app_ = owned_.get();
  app_->set_version_flag("--version", name + " " + version());
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app_->require_subcommand(0, 1);
}

Program::~Program() = default;

std::optional<int> Program::parse(int argc, const char* const* argv) const {
  // packaging/completion.bash sets it to the word that is being typed.
  if (const char* const start = std::getenv("BOIDS_COMPLETE")) {
    for (const std::string& word : completions(*app_, words_of_, {argv + 1, argv + argc}, start))
      print_line(word);
    return exit_done;
  }
  // packaging/CMakeLists.txt sets it while installing.
  if (std::getenv("BOIDS_MANUAL_PAGE") != nullptr) {
    print_line(manual_page(*app_));
    return exit_done;
  }
  try {
    app_->parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& failure) {
    return wrong_usage(usage_error(*app_, failure));
  }
}

int Program::wrong_usage(const std::string& message) const {
  std::string verbs;
  for (const CLI::App* app = &chosen_verb(*app_); app != nullptr; app = app->get_parent()) {
    verbs.insert(0, app->get_name() + " ");
  }
  std::fprintf(stderr, "%s: %s\nRun '%s--help' for usage.\n", app_->get_name().c_str(),
               printable(message).c_str(), verbs.c_str());
  return exit_wrong_usage;
}

int exit_code_of(const char* program, const std::function<Result<int>()>& body) noexcept {
  clean_up_at_signals();
  try {
    const Result<int> code = body();
    if (!code) {
      std::fprintf(stderr, "%s: %s\n", program, code.error().message.c_str());
    } else if (std::ferror(stdout) != 0) {
      std::fprintf(stderr, "%s: cannot write to standard output\n", program);
    } else {
      return *code;
    }
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", program, failure.what());
  }
  return exit_failed;
}

char** hide_secrets(int argc, char** argv) {
  static std::vector<std::string> copies;
  static std::vector<char*> pointers;
  copies.assign(argv, argv + argc);
  for (std::size_t i = 1; i < copies.size(); ++i) {
    const std::string& word = copies[i];
    const auto blot = [&](std::size_t after, std::size_t end) {
      if (after < end) std::fill(argv[i] + after + 1, argv[i] + end, '*');
    };
    if (copies[i - 1] == "--token" || copies[i - 1] == "revoke")
      std::fill_n(argv[i], word.size(), '*');
    if (word.starts_with("--token=")) blot(word.find('='), word.size());
    blot(word.find('#'), word.size());
    if (const std::size_t at = word.rfind('@'); at != std::string::npos) blot(word.find("//"), at);
  }
  pointers.assign(copies.size() + 1, nullptr);
  std::ranges::transform(copies, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers.data();
}

void print_line(const std::string& line) {
  std::fprintf(stdout, "%s\n", line.c_str());
  std::fflush(stdout);
}

void print_summary(const std::string& line, bool stdout_has_data) {
  if (!stdout_has_data) return print_line(line);
  std::fprintf(stderr, "%s\n", line.c_str());
}

void note(const std::string& text) { std::fprintf(stderr, "note: %s\n", text.c_str()); }
void warn(const std::string& text) { std::fprintf(stderr, "warning: %s\n", text.c_str()); }

}  // namespace boids::cli
