#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "common/cli/generated_help.hpp"
#include "common/core/text.hpp"
#include "common/core/version.hpp"

namespace boids::cli {
namespace {

/// Escapes text, so that roff takes no line for a request, and a command can be copied to a shell.
std::string roff(const std::string& text) {
  static const std::map<char, std::string> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'"', "\\(dq"}, {'~', "\\(ti"}, {'\n', "\n\\&"}};
  std::string out = "\\&";
  for (const char each : text) out += escapes.contains(each) ? escapes.at(each) : std::string{each};
  return out;
}

std::string option_list(const CLI::App& verb) {
  std::string out;
  for (const CLI::Option* option : verb.get_options()) {
    if (option == verb.get_help_ptr() && verb.get_parent() != nullptr) continue;
    const std::string name = option->nonpositional() ? option->get_name() + " " : "";
    out +=
        fmt::format(".TP\n\\fB{}\\fI{}\\fR{}\n{}\n", roff(name), roff(option->get_type_name()),
                    option->get_required() ? " (required)" : "", roff(option->get_description()));
  }
  return out;
}

std::string example_block(const CLI::App& verb) {
  return verb.get_footer().empty() ? "" : ".PP\n.EX\n" + roff(verb.get_footer()) + "\n.EE\n";
}

std::string verb_sections(const CLI::App& parent, const std::string& path) {
  std::string out;
  for (const CLI::App* verb : parent.get_subcommands({})) {
    const std::string name = path + " " + verb->get_name();
    out += fmt::format(".SS \"{}\"\n{}\n", roff(name), roff(verb->get_description()));
    out += option_list(*verb) + example_block(*verb) + verb_sections(*verb, name);
  }
  return out;
}

}  // namespace

std::string manual_page(const CLI::App& program) {
  const std::string& name = program.get_name();
  const std::string verbs = verb_sections(program, name);
  std::string usage = " [OPTIONS]";
  for (const CLI::Option* option : program.get_options()) {
    if (!option->nonpositional()) usage += " [" + option->get_type_name() + "]";
  }
  if (!verbs.empty()) usage += program.get_require_subcommand_min() > 0 ? " COMMAND" : " [COMMAND]";
  std::vector<std::string> others{"boids-server(1)", "boids-viewer(1)", "boidsctl(1)"};
  std::erase(others, name + "(1)");
  return fmt::format(R"(.TH {0} 1 "" "Boids {1}" "Boids manual"
.nh
.ad l
.SH NAME
{0} \- {2}
.SH SYNOPSIS
\fB{0}\fR{3}
.SH OPTIONS
{4}{5}{6}.SH EXIT STATUS
0 on success, 1 after a failure, and 2 after wrong usage.
.SH SEE ALSO
{7}
.PP
The whole manual starts at /usr/share/doc/boids\-server/README.md, or at that place under the
prefix that Boids was installed to.)",
                     name, version(), roff(program.get_description()), roff(usage),
                     option_list(program), example_block(program),
                     verbs.empty() ? "" : ".SH COMMANDS\n" + verbs, roff(joined(others)));
}

}  // namespace boids::cli
