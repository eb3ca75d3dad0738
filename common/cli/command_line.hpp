#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "common/core/space.hpp"

// The three programs' command lines, with the same help, errors and exit codes. CLI11 does the
// parsing; it is slow to compile, so it stays behind this header.

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace boids::cli {

/// What every program returns to the shell.
inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_wrong_usage = 2;

/// KEY=VALUE.
struct Pair {
  std::string key;
  std::string value;  ///< It may have several lines.
};

Result<Pair> parse_pair(std::string_view text);
/// Numbers with commas between them. Empty if it has anything else.
std::vector<float> parse_numbers(std::string_view text);

/// How an option is shown. A name without dashes is a positional argument.
struct Label {
  std::string name;
  std::string placeholder;
  std::string help;
};

/// Words for completion that only boids-server knows. A setting is KEY= or KEY=VALUE.
enum class Topic : std::uint8_t { scenarios, keys, settings };
using TopicWords = std::function<std::vector<std::string>(Topic)>;

/// Adds KEY=VALUE to the words for each of a key's values, or KEY= if it has no list of them.
void add_settings(std::vector<std::string>& words, const std::string& key, bool is_flag,
                  std::vector<std::string> choices);

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option needs(Option other) const;
  /// Every value is read, rather than only the last.
  Option repeatable() const;
  /// The same, and its values are all the words up to the next flag.
  Option several() const;
  /// What the shell's completion offers as its value.
  Option suggests(std::vector<std::string> words) const;
  Option suggests(Topic topic) const;

 private:
  CLI::Option* option_;
};

/// A program or one of its verbs. Targets must outlive the call to Program::parse.
class Command {
 public:
  explicit Command(CLI::App* app) : app_(app) {}

  /// `chosen` is called after parsing if the verb was given. A verb also takes its parent's
  /// options.
  Command verb(const std::string& name, const std::string& help,
               std::function<void()> chosen = {}) const;
  Command require_verb() const;
  /// Lines for the end of --help.
  Command examples(const std::vector<std::string>& lines) const;
  /// `fits` is called once the verb's options have been read; its error is a usage error.
  void check(std::function<Result<>()> fits) const;

  Option flag(const std::string& name, const std::string& help, bool& target) const;
  /// It may also be given as --NAME=false.
  Option flag(const std::string& name, const std::string& help,
              std::function<void(bool)> given) const;
  /// `target` becomes the index of the word given.
  Option choice(const Label& label, std::vector<std::string> words,
                std::optional<std::size_t>& target) const;
  /// `read` is called for each value; its error is a usage error.
  Option option(const Label& label, std::function<Result<>(const std::string&)> read) const;
  Option text(const Label& label, std::string& target) const;
  /// A positional argument that must be given.
  void argument(const Label& label, std::string& target) const { text(label, target).required(); }
  /// A positional argument that must be given at least once.
  void arguments(const Label& label, std::vector<std::string>& target) const;
  Option whole(const Label& label, std::optional<std::uint64_t>& target, std::uint64_t min,
               std::uint64_t max) const;
  Option number(const Label& label, std::optional<double>& target, double min, double max) const;
  /// X,Y or X,Y,Z. Whether it is a place in the world is for the server to say.
  Option point(const Label& label, std::optional<Point>& target) const;
  Option pairs(const Label& label, std::vector<Pair>& target) const;

 private:
  friend class Program;

  CLI::App* app_;
};

class Program : public Command {
 public:
  Program(const std::string& name, const std::string& description, TopicWords words_of = {});
  ~Program();

  /// The exit code if the program should stop here: after --help, --version or wrong usage.
  std::optional<int> parse(int argc, const char* const* argv) const;

  /// Says what is wrong and where to find help, and returns the exit code for that.
  int wrong_usage(const std::string& message) const;

 private:
  std::unique_ptr<CLI::App> owned_;
  TopicWords words_of_;
};

/// Runs a program's body. An error, or an exception, becomes one line on stderr and exit code 1.
/// A signal that ends the program leaves no unfinished file.
int exit_code_of(const char* program, const std::function<Result<int>()>& body) noexcept;

/// Every user of the machine can read a command line. This blots out the tokens and passwords in
/// it, and returns a copy that still has them, which lasts as long as the program.
char** hide_secrets(int argc, char** argv);

/// Writes a line to stdout at once, also when that is a pipe.
void print_line(const std::string& line);
/// Writes a line to stdout, or to stderr if it would get mixed into data there.
void print_summary(const std::string& line, bool stdout_has_data);
/// Writes "note: TEXT" to stderr.
void note(const std::string& text);
/// Writes "warning: TEXT" to stderr.
void warn(const std::string& text);

}  // namespace boids::cli
