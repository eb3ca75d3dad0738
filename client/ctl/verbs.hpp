#pragma once

#include <functional>
#include <memory>
#include <string>

#include "client/ctl/output.hpp"
#include "client/sdk/client.hpp"
#include "common/cli/command_line.hpp"
#include "common/core/os/files.hpp"

namespace boids::ctl {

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

  Result<v1::Reply> call(const v1::Request& request);
  /// For a request that needs no session, and should wake none.
  Result<v1::Reply> call_in_lobby(const v1::Request& request);
  /// Sends a command, and prints that it is done, with the tick.
  Result<> command(const v1::Request& request, const std::string& done);

  /// Prints one of the two, as --json says.
  void print(const Json& for_scripts, const std::string& for_people) const;
  /// The same, but to stderr if `data` is stdout.
  void print_summary(const OutputFile& data, const Json& for_scripts,
                     const std::string& for_people) const;

 private:
  Result<sdk::Client*> connect(sdk::Client::Callbacks callbacks);
  std::string chosen_text(const Json& for_scripts, const std::string& for_people) const;

  std::unique_ptr<sdk::Client> client_;
};

/// Declares verbs, and remembers which one the command line chose.
class Verbs {
 public:
  using Action = std::function<Result<>(Context&)>;

  explicit Verbs(cli::Command root) : root_(root) {}

  const cli::Command& root() const { return root_; }

  cli::Command add(const std::string& name, const std::string& help, Action action) {
    return add(root_, name, help, std::move(action));
  }
  cli::Command add(const cli::Command& parent, const std::string& name, const std::string& help,
                   Action action);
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

  Result<> run_chosen(Context& context) const { return chosen_(context); }

 private:
  cli::Command root_;
  std::vector<std::shared_ptr<void>> arguments_;
  Action chosen_;
};

void add_status_verbs(Verbs& verbs);
void add_world_verbs(Verbs& verbs);
void add_flock_verbs(Verbs& verbs);
void add_thing_verbs(Verbs& verbs);
void add_species_verbs(Verbs& verbs);
void add_scenario_verbs(Verbs& verbs);
void add_bookmark_verbs(Verbs& verbs);
void add_cursor_verb(Verbs& verbs);
void add_osc_verb(Verbs& verbs);
void add_session_verbs(Verbs& verbs);
void add_access_verbs(Verbs& verbs);
void add_member_verbs(Verbs& verbs);
void add_recording_verbs(Verbs& verbs);
void add_load_verb(Verbs& verbs);

/// A line for people, on stderr, where it does not get into a script's way.
void remark(const std::string& text);

v1::Request status_request();
void print_status(const Context& context, const v1::Status& status);

/// Each value goes as text, which the server reads as its parameter's type.
void add_settings(const std::vector<cli::Pair>& pairs,
                  google::protobuf::RepeatedPtrField<v1::Setting>& settings);

}  // namespace boids::ctl
