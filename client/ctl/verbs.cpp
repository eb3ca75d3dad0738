#include "client/ctl/verbs.hpp"

#include <cstdio>
#include <utility>

#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

/// The server's words are also for people at a window, so they name no command.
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

Result<v1::Reply> Context::call(const v1::Request& request) {
  const auto connection = TRY(client());
  auto reply = connection->call(request);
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

Result<> Context::command(const v1::Request& request, const std::string& done) {
  const auto reply = TRY(call(request));
  print({{"tick", reply.tick()}}, done + " at tick " + std::to_string(reply.tick()));
  return Done{};
}

std::string Context::chosen_text(const Json& for_scripts, const std::string& for_people) const {
  return json ? for_scripts.dump(-1, ' ', false, Json::error_handler_t::replace) : for_people;
}

void Context::print(const Json& for_scripts, const std::string& for_people) const {
  cli::print_line(chosen_text(for_scripts, for_people));
}

void Context::print_summary(const OutputFile& data, const Json& for_scripts,
                            const std::string& for_people) const {
  cli::print_summary(chosen_text(for_scripts, for_people), data.destination().is_stdout());
}

cli::Command Verbs::add(const cli::Command& parent, const std::string& name,
                        const std::string& help, Action action) {
  return parent.verb(name, help, [this, action = std::move(action)] { chosen_ = action; });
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

}  // namespace boids::ctl
