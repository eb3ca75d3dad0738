#include <set>

#include "boids/v1/stored.pb.h"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/app/modes.hpp"
#include "server/directory/launch.hpp"
#include "server/session/storage/recovery.hpp"
#include "server/store/store.hpp"

namespace boids::app {
namespace {

struct Move {
  enum class Way : std::uint8_t { create, replace, skip, clash };

  v1::SessionInfo summary;  ///< With its new name.
  Way way = Way::create;
};
/// By old name.
using Moves = std::map<std::string, Move>;

Result<Moves> named_moves(store::Store& source, const std::vector<cli::Pair>& renames) {
  const auto summaries = TRY(source.summaries());
  Moves moves;
  for (const v1::SessionInfo& summary : directory::parse_summaries(summaries))
    moves[summary.name()] = {summary};
  for (const cli::Pair& rename : renames) {
    if (!moves.contains(rename.key))
      return Error{"the data directory has no session " + in_quotes(rename.key)};
    TRY(net::check_session_name(rename.value));
    moves[rename.key].summary.set_name(rename.value);
  }
  std::set<std::string> names;
  for (const auto& [old_name, move] : moves) {
    if (!names.insert(move.summary.name()).second)
      return Error{"two sessions would be named " + move.summary.name()};
  }
  return moves;
}

Result<Move::Way> way_for(store::Store& source, const std::string& old_name, store::Store& cluster,
                          const std::string& name) {
  const std::string failure = "cannot load the session " + old_name;
  const auto ours = TRY(source.load(old_name).at(failure));
  TRY(session::recover(ours).at(failure));
  const auto theirs = TRY(cluster.load(name));
  if (!theirs.checkpoint) return Move::Way::create;
  if (theirs.checkpoint == ours.checkpoint && theirs.entries == ours.entries)
    return Move::Way::skip;
  // The one that the cluster's first server made, and that nobody has changed since.
  const auto there = session::recover(theirs);
  if (name == directory::main_session && there && !there->control.touched && !there->replaced &&
      there->bookmarks->empty())
    return Move::Way::replace;
  return Move::Way::clash;
}

Result<> choose_ways(store::Store& source, store::Store& cluster, Moves& moves) {
  std::vector<std::string> taken;
  std::string renames;
  for (auto& [old_name, move] : moves) {
    move.way = TRY(way_for(source, old_name, cluster, move.summary.name()));
    if (move.way != Move::Way::clash) continue;
    taken.push_back(move.summary.name());
    renames += " --rename " + old_name + "=NEW";
  }
  if (taken.empty()) return Done{};
  return Error{"the cluster already has " + joined(taken) + ", so nothing was copied; give" +
               renames};
}

Result<store::TokenStore::Changes> tokens_for(store::Store& source, store::Store& cluster,
                                              const Moves& moves) {
  const auto ours = TRY(source.token_news(0));
  const auto theirs = TRY(cluster.token_news(0));
  store::TokenStore::Changes changes;
  for (const auto& [id, bytes] : ours.changes) {
    v1::StoredToken stored;
    if (!wire::parse(*bytes, stored)) return Error{"a stored token is damaged"};
    if (const auto move = moves.find(stored.token().session()); move != moves.end())
      stored.mutable_token()->set_session(move->second.summary.name());
    if (const auto same_id = theirs.changes.find(id); same_id != theirs.changes.end()) {
      if (v1::StoredToken other;
          !wire::parse(same_id->second.value_or(""), other) || other.digest() != stored.digest())
        return Error{"the cluster has another token with the id " + printable(id) +
                     ", so nothing was copied; revoke one of them"};
      if (same_id->second == stored.SerializeAsString()) continue;
    }
    changes[id] = stored.SerializeAsString();
  }
  return changes;
}

Result<> carry_out(store::Store& source, const std::string& old_name, store::SharedStore& cluster,
                   const Move& move) {
  const std::string& name = move.summary.name();
  if (move.way == Move::Way::skip) {
    cli::print_line(name + ": is there already");
    return Done{};
  }
  const auto content = TRY(source.load(old_name));
  const std::string summary = move.summary.SerializeAsString();
  const bool replaces = move.way == Move::Way::replace;
  TRY((replaces ? cluster.replace(name, summary, content) : cluster.create(name, summary, content))
          .at("cannot copy " + old_name));
  cli::print_line(name + ": copied, with " + counted(move.summary.boids(), "boid") +
                  (replaces ? ", in the place of the cluster's unchanged one" : "") +
                  (name != old_name ? "; its links need the new name instead of " + old_name : ""));
  return Done{};
}

}  // namespace

Result<> migrate(const Options& options) {
  if (!options.serve.redis) return Error{"say which cluster, with --redis URL or BOIDS_REDIS"};
  const auto data = TRY(chosen_data_directory(options.serve));
  if (!store::has_database(data))
    return Error{"there is no database in " + printable(data) +
                 "; give the server's --data-dir or --config"};
  if (store::is_in_use(data))
    return Error{"a server is using " + printable(data) + "; stop it first"};
  prepare_to_run_long();
  const auto source = TRY(store::open_sqlite_to_read(data));
  const auto cluster = TRY(open_cluster(options.serve));

  // Every clash is found before anything is written.
  auto moves = TRY(named_moves(*source, options.renames));
  TRY(choose_ways(*source, *cluster, moves));
  const auto tokens = TRY(tokens_for(*source, *cluster, moves));

  for (const auto& [old_name, move] : moves) TRY(carry_out(*source, old_name, *cluster, move));
  TRY(cluster->change_tokens(tokens).at("cannot copy the tokens"));
  cli::print_line("Copied " + counted(tokens.size(), "token") + ". " + printable(data) +
                  " is as it was.");
  return Done{};
}

}  // namespace boids::app
