#include "client/ctl/verbs.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "client/sdk/uploads.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

/// The server's messages also go to viewers, so they name no command of boidsctl. This adds one.
std::string hint_for(const Error& refusal, const std::string& token) {
  if (refusal.code == Error::Code::not_found && refusal.field == "session")
    return "; 'boidsctl session list' shows those there are";
  return refusal.code == Error::Code::unauthenticated && token.empty() ? ", or --token" : "";
}

}  // namespace

Result<sdk::Client*> Context::connect(sdk::Client::Callbacks callbacks) {
  client_ = std::make_unique<sdk::Client>(loop, options, std::move(callbacks));
  const auto connected = client_->wait_until_connected();
  if (connected) return client_.get();
  Error error = connected.error();
  if (const auto& refusal = client_->refusal())
    error.message += hint_for(*refusal, options.url.token);
  return error;
}

Result<sdk::Client*> Context::client() { return client_ ? client_.get() : connect({}); }

Result<sdk::Client*> Context::join(sdk::Client::Callbacks callbacks) {
  options.join = true;
  return connect(std::move(callbacks));
}

Result<std::size_t> Context::message_limit() { return TRY(client())->replica().max_message_bytes; }

Result<v1::Reply> Context::call(const v1::Request& request) {
  auto reply = TRY(client())->call(request);
  if (!reply) {
    Error error = reply.error();
    error.message += request.has_revoke_token() && error.code == Error::Code::not_found
                         ? "; 'boidsctl token list' shows the ids"
                         : hint_for(error, options.url.token);
    return error;
  }
  const std::string& more = reply->terminal_advice();
  if (!reply->advice().empty()) remark(reply->advice() + (more.empty() ? "" : "; " + more));
  return reply;
}

Result<v1::Reply> Context::call_in_lobby(const v1::Request& request) {
  options.lobby = true;
  return call(request);
}

Result<Output> Context::command(const v1::Request& request, const std::string& done) {
  const auto reply = TRY(call(request));
  return Output{{{"tick", reply.tick()}}, done + " at tick " + std::to_string(reply.tick())};
}

void Context::print(const Output& output) const {
  if (output.for_scripts.is_null()) return;
  cli::print_summary(json ? output.for_scripts.dump(-1, ' ', false, Json::error_handler_t::replace)
                          : output.for_people,
                     output.stdout_has_data);
}

void add_seconds_flag(const cli::Command& verb, std::optional<double>& seconds) {
  verb.number({"--seconds", "S", "Stop after this long (default: at Ctrl-C)"}, seconds, 0.001, 1e8);
}

Time deadline_after(std::optional<double> seconds) {
  return seconds ? Clock::now() + from_seconds(*seconds) : Time::max();
}

void remark(const std::string& text) {
  std::fprintf(stderr, "boidsctl: %s\n", printable(text).c_str());
}

void add_settings(const std::vector<cli::Pair>& pairs,
                  google::protobuf::RepeatedPtrField<v1::Setting>& settings) {
  for (const cli::Pair& pair : pairs) {
    v1::Setting& setting = *settings.Add();
    setting.set_key(pair.key);
    setting.mutable_value()->set_text(pair.value);
  }
}

void ResetArguments::declare(const cli::Command& verb, const std::string& scenario_name,
                             const std::string& scenario_help) {
  verb.text({scenario_name, "NAME|FILE", scenario_help}, scenario).suggests(cli::Topic::scenarios);
  verb.whole({"--seed", "N", "The same seed gives the same run"}, seed, 0, INT64_MAX);
  verb.pairs({"--set", "KEY=VALUE", "Change a parameter; may be repeated"}, settings)
      .suggests(cli::Topic::settings);
  verb.flag("--paused", "Start paused, at tick 0", paused);
}

Result<> ResetArguments::write(Context& context, v1::Reset& out) const {
  if (seed) out.set_seed(*seed);
  add_settings(settings, *out.mutable_settings());
  out.set_paused(paused);
  if (looks_like_a_path(scenario)) {
    const std::size_t limit = TRY(context.message_limit());
    *out.mutable_file() =
        TRY(sdk::scenario_file(scenario, limit - std::min(limit, out.ByteSizeLong())));
  } else if (!scenario.empty()) {
    out.set_builtin(printable(scenario));
  }
  return Done{};
}

}  // namespace boids::ctl
