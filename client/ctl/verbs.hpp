#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "client/ctl/output.hpp"
#include "client/sdk/client.hpp"
#include "common/cli/command_line.hpp"
#include "common/core/text.hpp"
#include "common/wire/request_table.hpp"

namespace boids::ctl {

/// What a verb has to say, in both forms. --json chooses between them.
struct Output {
  Json for_scripts{};  ///< Null if there is nothing to print.
  std::string for_people{};
  bool stdout_has_data = false;  ///< Then this goes to stderr.
};

/// What a verb runs with: the global options, and a connection that opens when it is first needed.
class Context {
 public:
  sdk::Client::Options options;
  bool json = false;
  net::Loop loop;

  /// A connection that is not a member.
  Result<sdk::Client*> client();
  /// A member, for a verb that stays.
  Result<sdk::Client*> join(sdk::Client::Callbacks callbacks);

  /// The most bytes that the server takes from us in a message.
  Result<std::size_t> message_limit();

  Result<v1::Reply> call(const v1::Request& request);
  /// For a request that needs no session, and should wake none.
  Result<v1::Reply> call_in_lobby(const v1::Request& request);
  /// Sends a command. The output says that it is `done`, and at which tick.
  Result<Output> command(const v1::Request& request, const std::string& done);

  /// For a verb that has something to say before it ends.
  void print(const Output& output) const;

 private:
  Result<sdk::Client*> connect(sdk::Client::Callbacks callbacks);

  std::unique_ptr<sdk::Client> client_;
};

/// Declares verbs, and remembers which one the command line chose.
class Verbs {
 public:
  explicit Verbs(cli::Command root) : root_(root) {}

  const cli::Command& root() const { return root_; }

  /// If the verb is chosen, it calls `run(context, arguments...)` once those have been parsed.
  template <class Run, class... Arguments>
  cli::Command add(const cli::Command& parent, const std::string& name, const std::string& help,
                   Run run, Arguments&... arguments) {
    return parent.verb(name, help, [this, run, &arguments...] {
      chosen_ = [run, &arguments...](Context& context) { return run(context, arguments...); };
    });
  }
  /// A verb of boidsctl itself. Until it is given examples, its name alone is the example.
  template <class Run, class... Arguments>
  cli::Command add(const std::string& name, const std::string& help, Run run,
                   Arguments&... arguments) {
    return add(root_, name, help, run, arguments...).examples({"boidsctl " + name});
  }
  /// A verb that only holds others, such as `predator`.
  cli::Command group(const std::string& name, const std::string& help) const {
    return root_.verb(name, help).require_verb();
  }

  /// Storage for a verb's arguments, which lasts as long as the verbs do.
  template <class Arguments>
  Arguments& arguments() {
    return *std::static_pointer_cast<Arguments>(
        arguments_.emplace_back(std::make_shared<Arguments>()));
  }

  Result<Output> run_chosen(Context& context) const { return chosen_(context); }

 private:
  cli::Command root_;
  std::vector<std::shared_ptr<void>> arguments_;
  std::function<Result<Output>(Context&)> chosen_;
};

void add_status_verbs(Verbs& verbs);
void add_world_verbs(Verbs& verbs);
void add_flock_verbs(Verbs& verbs);
void add_thing_verbs(Verbs& verbs);
void add_species_verbs(Verbs& verbs);
void add_scenario_verbs(Verbs& verbs);
void add_bookmark_verbs(Verbs& verbs);
void add_game_verbs(Verbs& verbs);
void add_cursor_verb(Verbs& verbs);
void add_osc_verb(Verbs& verbs);
void add_session_verbs(Verbs& verbs);
void add_access_verbs(Verbs& verbs);
void add_member_verbs(Verbs& verbs);
void add_recording_verbs(Verbs& verbs);
void add_load_verb(Verbs& verbs);

/// A line for people, on stderr, where it does not get into a script's way.
void remark(const std::string& text);

/// The function of a verb that only sends a bare request as a command.
inline auto bare_command(v1::Request::KindCase kind, const char* done) {
  return [kind, done](Context& context) { return context.command(wire::bare_request(kind), done); };
}

/// Declares --seconds, for a verb that otherwise runs until Ctrl-C.
void add_seconds_flag(const cli::Command& verb, std::optional<double>& seconds);
/// When those seconds will be up. Without any, that is never.
Time deadline_after(std::optional<double> seconds);

Output status_output(Context& context, const v1::Status& status);
/// For people: how the game stands. Empty if the world has none, and with --json.
std::string game_line(Context& context);

/// The member or player that `who` stands for. An id goes before a name, so that nobody can take
/// the place of member 7 by being named "7".
template <class Named>
Result<Named> find_named(const std::map<std::uint32_t, Named>& all, const std::string& who,
                         const std::string& noun) {
  std::vector<std::string> ids;
  std::vector<std::string> names;
  Named found;
  for (const auto& [id, each] : all) {
    if (std::to_string(id) == who) return each;
    names.push_back(each.name());
    if (each.name() != who) continue;
    ids.push_back(std::to_string(id));
    found = each;
  }
  if (ids.size() == 1) return found;
  if (ids.empty())
    return Error::not_found("there is no " + noun + " " + in_quotes(who) +
                            did_you_mean(who, names));
  return Error{"several " + noun + "s are named " + in_quotes(who) + "; give one of the ids " +
               joined(ids)};
}

/// Each value goes as text, which the server reads as its parameter's type.
void add_settings(const std::vector<cli::Pair>& pairs,
                  google::protobuf::RepeatedPtrField<v1::Setting>& settings);

/// How `reset` and `session create` say which world to start.
struct ResetArguments {
  std::string scenario;
  std::optional<std::uint64_t> seed;
  std::vector<cli::Pair> settings;
  bool paused = false;

  void declare(const cli::Command& verb, const std::string& scenario_name,
               const std::string& scenario_help);
  /// Reads the scenario's file, if it is one, and the pictures that it names.
  Result<> write(Context& context, v1::Reset& out) const;
};

}  // namespace boids::ctl
