// How a Session lets each member undo its own edits.

#include <utility>

#include "common/core/text.hpp"
#include "server/session/session.hpp"

namespace boids::session {
namespace {

/// For the feed, after "undid". A step may hold many edits, so it gives no numbers.
std::string name_of(const Announcement& edit) {
  if (edit.request == v1::Request::kSpawn) return "the spawning of boids";
  if (edit.request == v1::Request::kErase) return "the erasing of boids";
  if (edit.request != v1::Request::kSet) return "“" + edit.summary + "”";
  return "the change of " + printable(joined({edit.keys.begin(), edit.keys.end()}), 200);
}

UndoHistory::Way way_of(v1::Request::KindCase request) {
  return request == v1::Request::kUndo ? UndoHistory::Way::undo : UndoHistory::Way::redo;
}

}  // namespace

Result<> Session::on(const Caller& caller, Undo undo) {
  history_.enter(world_->epoch);
  const std::uint32_t member = caller.peer->member_id;
  const bool is_undo = undo.request == v1::Request::kUndo;
  const UndoHistory::Step* const step = history_.next(member, way_of(undo.request));
  if (step == nullptr) {
    return Error{is_undo ? "you have nothing to undo in this world" : "you have nothing to redo",
                 "", Error::Code::not_found};
  }
  if (step->reversal.empty()) {
    const std::string name = step->name;
    history_.complete(member, way_of(undo.request), {});
    return Error::forbidden(
        "someone else has changed the same thing since, so this was left as it is: " + name);
  }
  TRY(check_rights({caller.peer.get(), step->request}));
  const Edit edit =
      Revert{undo.request, &step->reversal, (is_undo ? "undid " : "redid ") + step->name};
  TRY(check(*caller.peer, edit, *world_));
  return on(caller, edit);
}

void Session::note_for_undo(const Caller& caller, const Announcement& edit,
                            sim::Reversal reversal) {
  const std::uint32_t member = caller.peer->member_id;
  history_.enter(world_->epoch);
  if (edit.request == v1::Request::kUndo || edit.request == v1::Request::kRedo) {
    history_.complete(member, way_of(edit.request), std::move(reversal));
  } else {
    history_.record(member, {std::move(reversal), edit.request, name_of(edit), caller.gesture});
  }
}

}  // namespace boids::session
