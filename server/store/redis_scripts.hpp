#pragma once

#include <string>

// Each thing that a server does in Redis is one of these Lua scripts, so it is atomic. ARGV[1] is
// always the calling server's id. docs/cluster.md lists the keys.
//
// A full Redis refuses a script only if its first write adds data. Those that must work then, to
// keep leases and to make room, begin with a write that removes something.

namespace boids::store::scripts {

inline const std::string common = R"lua(
local me = ARGV[1]
local call = redis.call
local function is_alive(id) return call('EXISTS', 'boids:lease:' .. id) == 1 end

local function disown(name)
  local owner = call('HGET', 'boids:owners', name)
  if owner then call('HDEL', 'boids:held:' .. owner, name) end
  call('HDEL', 'boids:owners', name)
end

local function give(name, id)
  call('HSET', 'boids:owners', name, id)
  call('HSET', 'boids:held:' .. id, name, call('INCR', 'boids:fence'))
  call('HSET', 'boids:session:' .. name, 'turn', 0)
end

local function erase(name)
  disown(name)
  call('HDEL', 'boids:sessions', name)
  call('DEL', 'boids:session:' .. name, 'boids:journal:' .. name)
end

-- From ARGV[at] on: the summary, the checkpoint or '', the replaced world or '', and the entries.
local function write(name, at)
  call('HSET', 'boids:sessions', name, ARGV[at])
  if ARGV[at + 1] ~= '' then
    call('HSET', 'boids:session:' .. name, 'checkpoint', ARGV[at + 1])
    call('DEL', 'boids:journal:' .. name)
  end
  if ARGV[at + 2] ~= '' then call('HSET', 'boids:session:' .. name, 'replaced', ARGV[at + 2]) end
  for i = at + 3, #ARGV do call('RPUSH', 'boids:journal:' .. name, ARGV[i]) end
end

local function owner_of(name)
  if call('HEXISTS', 'boids:sessions', name) == 0 then return false end
  local id = call('HGET', 'boids:owners', name)
  if not id or id == 'new' then return {'nobody'} end
  if not is_alive(id) then return {'lapsed'} end
  return {id == me and 'us' or 'other', call('HGET', 'boids:servers', id), call('HGET', 'boids:held:' .. id, name)}
end
)lua";

/// Our format. Returns the database's.
inline const std::string greet = R"lua(
if redis.call('EXISTS', 'boids:format') == 0 then redis.call('SET', 'boids:format', ARGV[2]) end
return redis.call('GET', 'boids:format')
)lua";

/// Our URL, the lease's milliseconds, our report, the time, and our format.
inline const std::string renew = common + R"lua(
call('HDEL', 'boids:servers', me)
call('SET', 'boids:lease:' .. me, ARGV[4], 'PX', ARGV[3])
call('SETNX', 'boids:format', ARGV[6])
call('HSET', 'boids:servers', me, ARGV[2])
call('ZADD', 'boids:past-servers', ARGV[5], ARGV[2])
call('ZREMRANGEBYRANK', 'boids:past-servers', 0, -513)
local urls, orphans = {}, {}
local servers = call('HGETALL', 'boids:servers')
for i = 1, #servers, 2 do
  if is_alive(servers[i]) then
    urls[#urls + 1] = servers[i + 1]
  else
    local names = call('HKEYS', 'boids:held:' .. servers[i])
    if #names == 0 then call('HDEL', 'boids:servers', servers[i]) end
    for j = 1, math.min(#names, 100 - #orphans) do orphans[#orphans + 1] = names[j] end
  end
end
return {call('HGETALL', 'boids:held:' .. me), urls, orphans, call('HLEN', 'boids:sessions')}
)lua";

inline const std::string resign = "return redis.call('DEL', 'boids:lease:' .. ARGV[1])";

/// The name.
inline const std::string owner_of = common + "return owner_of(ARGV[2])";

/// The name, and the new owner's id or ''.
inline const std::string assign = common + R"lua(
local name, heir = ARGV[2], ARGV[3]
local owner = owner_of(name)
if not owner or owner[1] == 'nobody' or owner[1] == 'lapsed' then
  disown(name)
  if owner and is_alive(heir) then give(name, heir) end
end
return owner_of(name)
)lua";

/// The name and the fence.
inline const std::string release = common + R"lua(
if call('HGET', 'boids:held:' .. me, ARGV[2]) == ARGV[3] then disown(ARGV[2]) end
)lua";

inline const std::string records = R"lua(
local reports = {}
for _, id in ipairs(redis.call('HKEYS', 'boids:servers')) do
  reports[#reports + 1] = redis.call('GET', 'boids:lease:' .. id) or nil
end
return {reports, redis.call('HVALS', 'boids:sessions'), redis.call('HGETALL', 'boids:owners')}
)lua";

/// The name.
inline const std::string load = R"lua(
local worlds = redis.call('HMGET', 'boids:session:' .. ARGV[2], 'checkpoint', 'replaced')
return {worlds[1], worlds[2], redis.call('LRANGE', 'boids:journal:' .. ARGV[2], 0, -1)}
)lua";

/// The name, 'replace' or '', and what write() takes. The session starts as an orphan of the server
/// 'new', which never has a lease, so one that runs on is woken even if its creator dies now.
inline const std::string create = common + R"lua(
local name = ARGV[2]
if ARGV[3] == '' and call('HEXISTS', 'boids:sessions', name) == 1 then return 'taken' end
call('HSET', 'boids:servers', 'new', '')
erase(name)
write(name, 4)
give(name, 'new')
return 'done'
)lua";

/// The name, the fence, the write's turn, and what write() takes. Turns go up, so a write that was
/// given up on, and arrives after all, cannot undo a later one.
inline const std::string save = common + R"lua(
local name = ARGV[2]
if call('HGET', 'boids:held:' .. me, name) ~= ARGV[3] then return 'moved' end
if not is_alive(me) then return 'lapsed' end
if tonumber(ARGV[4]) <= tonumber(call('HGET', 'boids:session:' .. name, 'turn')) then return 'late' end
call('HSET', 'boids:session:' .. name, 'turn', ARGV[4])
write(name, 5)
return 'done'
)lua";

/// The name.
inline const std::string erase = common + "erase(ARGV[2])";

/// Pairs of an id and a token or ''.
inline const std::string change_tokens = R"lua(
redis.call('LTRIM', 'boids:token-log', -1000, -1)
for i = 2, #ARGV, 2 do
  redis.call('INCR', 'boids:token-version')
  redis.call('RPUSH', 'boids:token-log', ARGV[i])
  if ARGV[i + 1] == '' then
    redis.call('HDEL', 'boids:tokens', ARGV[i])
  else
    redis.call('HSET', 'boids:tokens', ARGV[i], ARGV[i + 1])
  end
end
)lua";

/// The version that the caller knows. Returns the present one, 1 if all tokens follow, and pairs.
inline const std::string token_news = R"lua(
local version = tonumber(redis.call('GET', 'boids:token-version') or 0)
local missed = version - tonumber(ARGV[2])
if ARGV[2] == '0' or missed < 0 or missed > redis.call('LLEN', 'boids:token-log') then
  return {version, 1, redis.call('HGETALL', 'boids:tokens')}
end
local changes = {}
for _, id in ipairs(missed > 0 and redis.call('LRANGE', 'boids:token-log', -missed, -1) or {}) do
  changes[#changes + 1] = id
  changes[#changes + 1] = redis.call('HGET', 'boids:tokens', id)
end
return {version, 0, changes}
)lua";

}  // namespace boids::store::scripts
