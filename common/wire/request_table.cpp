#include "common/wire/request_table.hpp"

#include "common/core/require.hpp"

namespace boids::wire {

// The table is a switch with no default case, so a new request does not compile until it has a row.
// Nor does a row that leaves out a value.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
RequestRules rules_of(v1::Request::KindCase kind) {
  using enum v1::Request::KindCase;
  using enum RequestRules::Scope;
  using enum RequestRules::Access;
  using enum RequestRules::Urgency;
  constexpr v1::Role watcher = v1::ROLE_WATCH;
  constexpr v1::Role player = v1::ROLE_PLAY;
  constexpr v1::Role admin = v1::ROLE_ADMIN;
  constexpr v1::Policy::Lock no_lock = v1::Policy::LOCK_UNSPECIFIED;
  constexpr v1::Policy::Lock lock_rules = v1::Policy::LOCK_RULES;
  constexpr v1::Policy::Lock lock_edits = v1::Policy::LOCK_EDITS;
  constexpr v1::Policy::Lock lock_all = v1::Policy::LOCK_ALL;

  switch (kind) {
    case kSet:
    case kAddSpecies:
    case kRemoveSpecies:
    case kCueView:
      return {"changing the rules", player, session, write, lock_rules, normal};
    case kSpawn:
    case kErase:
    case kPlace:
    case kMove:
    case kRemove:
    case kClear:
    case kUndo:  // These two are also held to the rules of the edit that they take back.
    case kRedo:
      return {"changing the world", player, session, write, lock_edits, normal};
    case kPlacePiece:
      return {"playing", player, session, write, lock_all, normal};
    case kObserve:
      return {"playing", player, session, read, no_lock, normal};
    case kStartRound:
    case kStopRound:
    case kRemovePlayer:
      return {"running a game", admin, session, write, lock_all, normal};
    case kPause:
      return {"stopping or starting the clock", admin, session, write, lock_all, urgent};
    case kResume:
    case kStep:
      return {"stopping or starting the clock", admin, session, write, lock_all, normal};
    case kReset:
    case kRestore:
    case kRestoreBookmark:
      return {"replacing the world", admin, session, write, lock_all, urgent};
    case kImportBoids:
      return {"replacing the world", admin, session, write, lock_all, normal};
    case kEditBoids:
      return {"editing boids by id", admin, session, write, lock_all, normal};
    case kAddBookmark:
    case kRemoveBookmark:
      return {"managing bookmarks", admin, session, write, lock_all, normal};
    case kConfigure:
    case kDemote:
    case kRename:
    case kPresent:
      return {"managing the session", admin, session, write, lock_all, normal};

    case KIND_NOT_SET:
    case kGetStatus:
    case kGetState:
    case kGetGame:
    case kGetSettings:
    case kListThings:
    case kExportBoids:
    case kGetScenario:
    case kInspect:
    case kGetFormulaHelp:
      return {"reading", watcher, session, read, no_lock, normal};
    case kListScenarios:
    case kGetTime:
      return {"reading", watcher, anywhere, read, no_lock, normal};

    case kListSessions:
      return {"reading", watcher, server, read, no_lock, normal};
    case kGetCluster:
      return {"listing the servers", watcher, whole_server, read, no_lock, normal};
    case kCreateSession:
    case kCopySession:
    case kDeleteSession:
      return {"creating or deleting a session", admin, whole_server, write, no_lock, normal};
    case kKick:
      return {"managing the session", admin, server, write, no_lock, normal};
    case kListTokens:
      return {"managing invites and tokens", admin, server, read, no_lock, normal};
    case kCreateToken:
    case kRevokeToken:
      return {"managing invites and tokens", admin, server, write, no_lock, normal};
  }
  abort_for_bug("protobuf gives only the kinds of request that it declares");
}
#pragma GCC diagnostic pop

std::string request_name(v1::Request::KindCase kind) {
  const auto* const field = v1::Request::descriptor()->FindFieldByNumber(kind);
  return field != nullptr ? std::string(field->name()) : "";
}

v1::Request bare_request(v1::Request::KindCase kind) {
  v1::Request request;
  v1::Request::GetReflection()->MutableMessage(&request,
                                               v1::Request::descriptor()->FindFieldByNumber(kind));
  return request;
}

}  // namespace boids::wire
