#pragma once

#include <string>

// Each thing that a server does in Redis is one of these Lua scripts, so it is atomic. ARGV[1] is
// always the calling server's id. docs/cluster.md lists the keys.
//
// A full Redis refuses a script only if its first write adds data. Those that must work then, to
// keep leases and to make room, begin with a write that removes something.
//
// Release 0.1.0 knows nothing of formats, and takes any session whose owner has no lease. So for a
// session above format 1, `owners` names the guard, and `guarded` has its real owner, or ''. The
// guard is a server that is always alive, that has the URL of a server of a later release, and
// whose report cannot be parsed, so that it is never given a session.
//
// Redis serves nobody else while it takes a value, so a large checkpoint comes in parts. They are
// the fields 'part DRAFT 1', 'part DRAFT 2' and so on, and count once `parts` names their draft.
// They follow what is in `checkpoint`, and need format 2.

namespace boids::store::scripts {

inline const std::string common = R"lua(
local me = ARGV[1]
local call = redis.call
local function is_alive(id) return call('EXISTS', 'boids:lease:' .. id) == 1 end

local function format_of(name)
  local stored = call('HMGET', 'boids:session:' .. name, 'format', 'parts')
  return math.max(tonumber(stored[1] or 1), stored[2] and 2 or 1)
end
local function format_read_by(id) return tonumber(call('GET', 'boids:reads:' .. id) or 1) end

local function owner_id(name)
  local id = call('HGET', 'boids:owners', name)
  if id == 'guard' then id = call('HGET', 'boids:guarded', name) end
  return id ~= '' and id
end

local function set_owner(name, id)
  call('HDEL', 'boids:owners', name)
  call('HDEL', 'boids:guarded', name)
  if format_of(name) > 1 then
    call('SET', 'boids:lease:guard', '\255')
    call('HSET', 'boids:guarded', name, id or '')
    id = 'guard'
  end
  if id then call('HSET', 'boids:owners', name, id) end
end

local function disown(name)
  local owner = owner_id(name)
  if owner then call('HDEL', 'boids:held:' .. owner, name) end
  set_owner(name, false)
end

local function give(name, id)
  set_owner(name, id)
  call('HSET', 'boids:held:' .. id, name, call('INCR', 'boids:fence'))
  call('HSET', 'boids:session:' .. name, 'turn', 0)
end

local function erase(name)
  call('DEL', 'boids:session:' .. name, 'boids:journal:' .. name, 'boids:damaged:' .. name)
  call('HDEL', 'boids:sessions', name)
  disown(name)
end

-- Keeps only the parts that count, and those of the draft.
local function drop_parts(key, draft)
  local counting = call('HGET', key, 'parts')
  for _, field in ipairs(call('HKEYS', key)) do
    local of = field:match('^part (%S+) ')
    if of and of ~= counting and of ~= draft then call('HDEL', key, field) end
  end
end

local function set_checkpoint(key, start, draft)
  call('HDEL', key, 'parts')
  call('HSET', key, 'checkpoint', start)
  if draft then call('HSET', key, 'parts', draft) end
  drop_parts(key)
end

local function pieces_of_checkpoint(key)
  local pieces, draft = {}, call('HGET', key, 'parts')
  local piece = call('HGET', key, 'checkpoint')
  while piece do
    pieces[#pieces + 1] = piece
    piece = draft and call('HGET', key, 'part ' .. draft .. ' ' .. #pieces)
  end
  return pieces
end

local function join_parts(name)
  local key = 'boids:session:' .. name
  if call('HEXISTS', key, 'parts') == 0 then return end
  set_checkpoint(key, table.concat(pieces_of_checkpoint(key)))
  set_owner(name, owner_id(name))
end

-- Why we may not write under this fence and in this turn. Turns go up, so a write that was given up
-- on, and arrives after all, cannot undo a later one.
local function bar(name, fence, turn)
  if call('HGET', 'boids:held:' .. me, name) ~= fence or owner_id(name) ~= me then return 'moved' end
  if not is_alive(me) then return 'lapsed' end
  if tonumber(turn) <= tonumber(call('HGET', 'boids:session:' .. name, 'turn')) then return 'late' end
end

-- From ARGV[at] on: the summary, the checkpoint or '', the replaced world or '' or '-' to remove it,
-- the format, the number of bookmarks, each one's name and its bytes or '', and the entries.
local function write(name, at, draft)
  local key, format, earlier_format = 'boids:session:' .. name, tonumber(ARGV[at + 3]), format_of(name)
  call('HSET', 'boids:sessions', name, ARGV[at])
  if ARGV[at + 1] ~= '' then
    set_checkpoint(key, ARGV[at + 1], draft)
    call('DEL', 'boids:journal:' .. name)
    call('HDEL', key, 'format')
  end
  if format > tonumber(call('HGET', key, 'format') or 1) then call('HSET', key, 'format', format) end
  if ARGV[at + 2] == '-' then
    call('HDEL', key, 'replaced')
  elseif ARGV[at + 2] ~= '' then
    call('HSET', key, 'replaced', ARGV[at + 2])
  end
  local entries = at + 5 + 2 * ARGV[at + 4]
  for i = at + 5, entries - 1, 2 do
    call('HDEL', key, 'bookmark ' .. ARGV[i])
    if ARGV[i + 1] ~= '' then call('HSET', key, 'bookmark ' .. ARGV[i], ARGV[i + 1]) end
  end
  for i = entries, #ARGV do call('RPUSH', 'boids:journal:' .. name, ARGV[i]) end
  if format_of(name) ~= earlier_format then set_owner(name, owner_id(name)) end
end

local function owner_of(name)
  if call('HEXISTS', 'boids:sessions', name) == 0 then return false end
  local id = owner_id(name)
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

/// Our URL, the lease's milliseconds, our report, the time, the format of our keys, and the newest
/// format of a session that we read.
inline const std::string renew = common + R"lua(
call('HDEL', 'boids:servers', me)
call('SET', 'boids:lease:' .. me, ARGV[4], 'PX', ARGV[3])
call('SETNX', 'boids:format', ARGV[6])
call('HSET', 'boids:servers', me, ARGV[2])
call('ZADD', 'boids:past-servers', ARGV[5], ARGV[2])
call('ZREMRANGEBYRANK', 'boids:past-servers', 0, -513)
call('SET', 'boids:reads:' .. me, ARGV[7], 'PX', ARGV[3])

-- Release 0.1.0 deletes a guarded session without telling its real owner.
for _, name in ipairs(call('HKEYS', 'boids:guarded')) do
  if format_of(name) == 1 then
    local id = call('HGET', 'boids:guarded', name)
    if id ~= owner_id(name) then call('HDEL', 'boids:held:' .. id, name) end
    call('HDEL', 'boids:guarded', name)
  end
end
call('HDEL', 'boids:servers', 'guard')

local urls, orphans, format = {}, {}, tonumber(ARGV[7])
local servers = call('HGETALL', 'boids:servers')
for i = 1, #servers, 2 do
  if is_alive(servers[i]) then
    urls[#urls + 1] = servers[i + 1]
    format = math.min(format, format_read_by(servers[i]))
  else
    local names = call('HKEYS', 'boids:held:' .. servers[i])
    if #names == 0 then call('HDEL', 'boids:servers', servers[i]) end
    for j = 1, math.min(#names, 100 - #orphans) do orphans[#orphans + 1] = names[j] end
  end
end
if call('HLEN', 'boids:guarded') > 0 then call('HSET', 'boids:servers', 'guard', ARGV[2]) end
return {call('HGETALL', 'boids:held:' .. me), urls, orphans, call('HLEN', 'boids:sessions'), format}
)lua";

inline const std::string resign = common + R"lua(
call('DEL', 'boids:lease:' .. me)
if call('HGET', 'boids:servers', 'guard') == call('HGET', 'boids:servers', me) then
  call('HDEL', 'boids:servers', 'guard')
end
)lua";

/// The name.
inline const std::string owner_of = common + "return owner_of(ARGV[2])";

/// The name, and the new owner's id or ''.
inline const std::string assign = common + R"lua(
local name, heir = ARGV[2], ARGV[3]
local owner = owner_of(name)
if not owner or owner[1] == 'nobody' or owner[1] == 'lapsed' then
  disown(name)
  if owner and is_alive(heir) and format_read_by(heir) >= format_of(name) then give(name, heir) end
end
return owner_of(name)
)lua";

/// The name and the fence.
inline const std::string release = common + R"lua(
if call('HGET', 'boids:held:' .. me, ARGV[2]) ~= ARGV[3] then return end
disown(ARGV[2])
join_parts(ARGV[2])
)lua";

/// The name.
inline const std::string join_parts = common + "join_parts(ARGV[2])";

/// Returns the reports, the summaries by name, and each session's name, owner and format.
inline const std::string records = common + R"lua(
local reports, owners = {}, {}
for _, id in ipairs(call('HKEYS', 'boids:servers')) do
  reports[#reports + 1] = id ~= 'guard' and call('GET', 'boids:lease:' .. id) or nil
end
for _, name in ipairs(call('HKEYS', 'boids:owners')) do
  owners[#owners + 1] = {name, owner_id(name) or '', format_of(name)}
end
return {reports, call('HGETALL', 'boids:sessions'), owners}
)lua";

/// The name.
inline const std::string load = common + R"lua(
local name = ARGV[2]
local key = 'boids:session:' .. name
local bookmarks = {}
for _, field in ipairs(call('HKEYS', key)) do
  if field:sub(1, 9) == 'bookmark ' then bookmarks[#bookmarks + 1] = {field:sub(10), call('HGET', key, field)} end
end
return {pieces_of_checkpoint(key), call('HGET', key, 'replaced'), call('LRANGE', 'boids:journal:' .. name, 0, -1), format_of(name), bookmarks}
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

/// The name, the fence, the write's turn, the part's number from 1, and the part.
inline const std::string add_part = common + R"lua(
local key, draft = 'boids:session:' .. ARGV[2], ARGV[3] .. '.' .. ARGV[4]
local barred = bar(ARGV[2], ARGV[3], ARGV[4])
if barred then return barred end
call('HSET', key, 'part ' .. draft .. ' ' .. ARGV[5], ARGV[6], 'turn', ARGV[4] - 1)
if ARGV[5] == '1' then drop_parts(key, draft) end
return 'done'
)lua";

/// The name, the fence, the write's turn, 'parts' if the checkpoint has any or else '', and what
/// write() takes.
inline const std::string save = common + R"lua(
local name, has_parts, checkpoint, replaced = ARGV[2], ARGV[5] ~= '', ARGV[7], ARGV[8]
local key = 'boids:session:' .. name
local barred = bar(name, ARGV[3], ARGV[4])
if barred then return barred end
-- For a checkpoint in parts this is an estimate: its start is as long as a part.
local stored = call('HSTRLEN', key, 'checkpoint') * (call('HEXISTS', key, 'parts') == 1 and call('HLEN', key) or 1)
local adds_bookmark = false
for i = 1, ARGV[10] do adds_bookmark = adds_bookmark or ARGV[10 + 2 * i] ~= '' end
if checkpoint ~= '' and #replaced <= 1 and #checkpoint < stored and not adds_bookmark then
  call('DEL', 'boids:journal:' .. name) -- It makes room.
end
if ARGV[10] ~= '0' and not adds_bookmark then call('HDEL', key, 'bookmark ' .. ARGV[11]) end -- So does this.
call('HSET', key, 'turn', ARGV[4])
write(name, 6, has_parts and ARGV[3] .. '.' .. ARGV[4])
return 'done'
)lua";

/// The name.
inline const std::string erase = common + "erase(ARGV[2])";

/// The name, and 'summary', 'replaced' or 'worlds'.
inline const std::string set_aside = common + R"lua(
local name, part = ARGV[2], ARGV[3]
local key = 'boids:session:' .. name
local function keep(source, bytes)
  if bytes then call('HSET', 'boids:damaged:' .. name, source .. ' ' .. redis.sha1hex(bytes), bytes) end
end
if part == 'summary' then return keep(part, call('HGET', 'boids:sessions', name)) end
join_parts(name)
for _, field in ipairs(part == 'worlds' and {'replaced', 'checkpoint'} or {'replaced'}) do
  keep(field, call('HGET', key, field))
  call('HDEL', key, field)
end
if part ~= 'worlds' then return end
for i, entry in ipairs(call('LRANGE', 'boids:journal:' .. name, 0, -1)) do keep('journal ' .. i, entry) end
call('DEL', 'boids:journal:' .. name)
)lua";

/// The ids of the tokens that our clients are using, with spaces between, and how many
/// milliseconds to keep them.
inline const std::string report_tokens_in_use =
    "return redis.call('SET', 'boids:in-use:' .. ARGV[1], ARGV[2], 'PX', ARGV[3])";

/// Returns what each other live server last reported, or nil for one that has not.
inline const std::string tokens_in_use = common + R"lua(
local reports = {}
for _, id in ipairs(call('HKEYS', 'boids:servers')) do
  if id ~= me and id ~= 'guard' and is_alive(id) then reports[#reports + 1] = call('GET', 'boids:in-use:' .. id) end
end
return reports
)lua";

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
