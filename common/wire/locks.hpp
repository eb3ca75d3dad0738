#pragma once

#include <algorithm>
#include <array>

#include "boids/v1/world.pb.h"

namespace boids::wire {

struct LockInfo {
  v1::Policy::Lock lock;
  int rank;            ///< A lock bars all that those of lower ranks do.
  const char* name;    ///< As people type it.
  const char* deed;    ///< To follow an admin's name.
  const char* state;   ///< For a list of sessions.
  const char* leaves;  ///< For an admin who chooses a lock.
  const char* reason;  ///< For a player whom it bars from something.
};

inline constexpr auto locks = std::to_array<LockInfo>({
    {v1::Policy::LOCK_UNSPECIFIED, 0, "none", "unlocked the session", "unlocked",
     "Players can change anything", ""},
    {v1::Policy::LOCK_RULES, 1, "rules", "locked the rules", "rules locked",
     "Players can spawn, erase and place", "An admin has locked the rules."},
    {v1::Policy::LOCK_EDITS, 2, "edits", "locked the edits", "edits locked",
     "Players only scare, lure and pilot",
     "An admin has locked the edits. You can still scare, lure and pilot."},
    {v1::Policy::LOCK_ALL, 3, "all", "locked the session", "locked", "Players only watch",
     "An admin has locked the session, so you can only watch."},
});
static_assert(locks.size() == v1::Policy::Lock_ARRAYSIZE, "each lock needs a row");

/// One from a newer server counts as the strongest.
inline const LockInfo& lock_info(v1::Policy::Lock lock) {
  return *std::ranges::find(locks.begin(), locks.end() - 1, lock, &LockInfo::lock);
}

}  // namespace boids::wire
