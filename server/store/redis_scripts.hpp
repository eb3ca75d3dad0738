#pragma once

#include <string>

// Each thing that a server does in Redis is one of these Lua scripts, so it is atomic. ARGV[1] is
// always the calling server's id. docs/cluster.md lists the keys.
//
// A full Redis refuses a script only if its first write adds data. Those that must work then, to
// keep leases and to make room, begin with a write that removes something.
//
// Redis serves nobody else while it takes a value, so a large checkpoint comes in parts. They are
// the fields 'part DRAFT 1', 'part DRAFT 2' and so on, and count once `parts` names their draft.
// They follow what is in `checkpoint`.

namespace boids::store::scripts {

inline const std::string common = R"lua(
local me = ARGV[1]
local call = redis.call
local layout = '2'
local function is_alive(id) return call('EXISTS', 'boids:lease:' .. id) == 1 end
local function owner_id(name) return call('HGET', 'boids:owners', name) end

-- A server of layout 1 checks the layout only when it starts, so one that was frozen or cut off
-- would carry on. It uses these two keys as hashes, so as strings they make its scripts fail before
-- they take a lease, create a session or name an owner.
local function mark_layout()
  call('MSET', 'boids:format', layout, 'boids:servers', 'retired', 'boids:guarded', 'retired')
end

local function disown(name)
  local owner = owner_id(name)
  if owner then call('HDEL', 'boids:held:' .. owner, name) end
  call('HDEL', 'boids:owners', name)
end

local function give(name, id)
  call('HSET', 'boids:owners', name, id)
  call('HSET', 'boids:held:' .. id, name, call('INCR', 'boids:fence'))
  call('HSET', 'boids:session:' .. name, 'turn', 0)
end

-- Makes it an orphan of the server 'new', which never has a lease. So any server may take it at
-- once, and one does if it runs on.
local function offer(name)
  disown(name)
  call('HSET', 'boids:urls', 'new', '')
  give(name, 'new')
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

-- Why we may not write under this fence and in this turn. Turns go up, so a write that was given up
-- on, and arrives after all, cannot undo a later one.
local function write_refusal(name, fence, turn)
  if call('HGET', 'boids:held:' .. me, name) ~= fence then return 'moved' end
  if not is_alive(me) then return 'lapsed' end
  if tonumber(turn) <= tonumber(call('HGET', 'boids:session:' .. name, 'turn')) then return 'late' end
end

-- From ARGV[at] on: the summary, the checkpoint or '', the replaced world or '' or '-' to remove it,
-- the number of bookmarks, each one's name and its bytes or '', and the entries.
local function write(name, at, draft)
  local key = 'boids:session:' .. name
  call('HSET', 'boids:sessions', name, ARGV[at])
  if ARGV[at + 1] ~= '' then
    set_checkpoint(key, ARGV[at + 1], draft)
    call('DEL', 'boids:journal:' .. name)
  end
  if ARGV[at + 2] == '-' then
    call('HDEL', key, 'replaced')
  elseif ARGV[at + 2] ~= '' then
    call('HSET', key, 'replaced', ARGV[at + 2])
  end
  local entries = at + 4 + 2 * ARGV[at + 3]
  for i = at + 4, entries - 1, 2 do
    call('HDEL', key, 'bookmark ' .. ARGV[i])
    if ARGV[i + 1] ~= '' then call('HSET', key, 'bookmark ' .. ARGV[i], ARGV[i + 1]) end
  end
  for i = entries, #ARGV do call('RPUSH', 'boids:journal:' .. name, ARGV[i]) end
end

local function owner_of(name)
  if call('HEXISTS', 'boids:sessions', name) == 0 then return false end
  local id = owner_id(name)
  if not id or id == 'new' then return {'nobody'} end
  if not is_alive(id) then return {'lapsed'} end
  return {id == me and 'us' or 'other', call('HGET', 'boids:urls', id), call('HGET', 'boids:held:' .. id, name)}
end
)lua";

/// Brings an empty database, or one of layout 1, to this layout. Returns 'done' and any layout that
/// it replaced; or else, having changed nothing, 'in use' and the URLs of layout 1's live servers,
/// or 'newer' and its layout.
///
/// In layout 1 the URLs are in `servers`. A session above format 1 has a field `format`, and is
/// owned by 'guard', whose lease never expires; `guarded` has its real owner, or ''.
inline const std::string upgrade = common + R"lua(
local found = call('GET', 'boids:format')
if found == layout then return {'done'} end
if found and found ~= '1' then return {'newer', found} end

local servers, running = found and call('HKEYS', 'boids:servers') or {}, {}
for _, id in ipairs(servers) do
  if id ~= 'guard' and is_alive(id) then running[#running + 1] = call('HGET', 'boids:servers', id) end
end
if #running > 0 then return {'in use', running} end

call('DEL', 'boids:lease:guard')
for _, id in ipairs(servers) do call('DEL', 'boids:held:' .. id) end
for _, name in ipairs(found and call('HKEYS', 'boids:owners') or {}) do
  local owner = owner_id(name)
  if owner == 'guard' then owner = call('HGET', 'boids:guarded', name) or '' end
  call('HDEL', 'boids:session:' .. name, 'format')
  if owner == '' then disown(name) else offer(name) end
end
mark_layout()
return {'done', found}
)lua";

/// Our URL, the lease's milliseconds, our report, and the time.
inline const std::string renew = common + R"lua(
local found = call('GET', 'boids:format')
if found and found ~= layout then
  return redis.error_reply('ERR the data is now in layout ' .. found .. '; start this server again, from the latest release')
end
call('HDEL', 'boids:urls', me)
if not found then mark_layout() end -- Redis has lost its data.
call('SET', 'boids:lease:' .. me, ARGV[4], 'PX', ARGV[3])
call('HSET', 'boids:urls', me, ARGV[2])
call('ZADD', 'boids:past-servers', ARGV[5], ARGV[2])
call('ZREMRANGEBYRANK', 'boids:past-servers', 0, -513)

local urls, orphans = {}, {}
local servers = call('HGETALL', 'boids:urls')
for i = 1, #servers, 2 do
  if is_alive(servers[i]) then
    urls[#urls + 1] = servers[i + 1]
  else
    local names = call('HKEYS', 'boids:held:' .. servers[i])
    if #names == 0 then call('HDEL', 'boids:urls', servers[i]) end
    for j = 1, math.min(#names, 100 - #orphans) do orphans[#orphans + 1] = names[j] end
  end
end
return {call('HGETALL', 'boids:held:' .. me), urls, orphans, call('HLEN', 'boids:sessions')}
)lua";

inline const std::string resign = common + R"lua(
call('DEL', 'boids:lease:' .. me)
for _, name in ipairs(call('HKEYS', 'boids:held:' .. me)) do offer(name) end
)lua";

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

/// Returns the reports, and the summaries and the owners by the session's name.
inline const std::string records = common + R"lua(
local reports = {}
for _, id in ipairs(call('HKEYS', 'boids:urls')) do
  reports[#reports + 1] = call('GET', 'boids:lease:' .. id) or nil
end
return {reports, call('HGETALL', 'boids:sessions'), call('HGETALL', 'boids:owners')}
)lua";

/// The name.
inline const std::string load = common + R"lua(
local name = ARGV[2]
local key = 'boids:session:' .. name
local bookmarks = {}
for _, field in ipairs(call('HKEYS', key)) do
  if field:sub(1, 9) == 'bookmark ' then bookmarks[#bookmarks + 1] = {field:sub(10), call('HGET', key, field)} end
end
return {pieces_of_checkpoint(key), call('HGET', key, 'replaced'), call('LRANGE', 'boids:journal:' .. name, 0, -1), bookmarks}
)lua";

/// The name, 'replace' or '', and what write() takes. The session is offered, so one that runs on
/// is woken even if its creator dies now.
inline const std::string create = common + R"lua(
local name = ARGV[2]
if ARGV[3] == '' and call('HEXISTS', 'boids:sessions', name) == 1 then return 'taken' end
call('HSET', 'boids:urls', 'new', '') -- So that a full Redis refuses it.
erase(name)
write(name, 4)
offer(name)
return 'done'
)lua";

/// The name, the fence, the write's turn, the part's number from 1, and the part.
inline const std::string add_part = common + R"lua(
local key, draft = 'boids:session:' .. ARGV[2], ARGV[3] .. '.' .. ARGV[4]
local refusal = write_refusal(ARGV[2], ARGV[3], ARGV[4])
if refusal then return refusal end
call('HSET', key, 'part ' .. draft .. ' ' .. ARGV[5], ARGV[6], 'turn', ARGV[4] - 1)
if ARGV[5] == '1' then drop_parts(key, draft) end
return 'done'
)lua";

/// The name, the fence, the write's turn, 'parts' if the checkpoint has any or else '', and what
/// write() takes.
inline const std::string save = common + R"lua(
local name, has_parts, checkpoint, replaced = ARGV[2], ARGV[5] ~= '', ARGV[7], ARGV[8]
local key = 'boids:session:' .. name
local refusal = write_refusal(name, ARGV[3], ARGV[4])
if refusal then return refusal end
-- For a checkpoint in parts this is an estimate: its start is as long as a part.
local stored = call('HSTRLEN', key, 'checkpoint') * (call('HEXISTS', key, 'parts') == 1 and call('HLEN', key) or 1)
local adds_bookmark = false
for i = 1, ARGV[9] do adds_bookmark = adds_bookmark or ARGV[9 + 2 * i] ~= '' end
if checkpoint ~= '' and #replaced <= 1 and #checkpoint < stored and not adds_bookmark then
  call('DEL', 'boids:journal:' .. name) -- It makes room.
end
if ARGV[9] ~= '0' and not adds_bookmark then call('HDEL', key, 'bookmark ' .. ARGV[10]) end -- It makes room too.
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
keep('replaced', call('HGET', key, 'replaced'))
call('HDEL', key, 'replaced')
if part ~= 'worlds' then return end
keep('checkpoint', call('HEXISTS', key, 'checkpoint') == 1 and table.concat(pieces_of_checkpoint(key)))
call('HDEL', key, 'checkpoint', 'parts')
drop_parts(key)
for i, entry in ipairs(call('LRANGE', 'boids:journal:' .. name, 0, -1)) do keep('journal ' .. i, entry) end
call('DEL', 'boids:journal:' .. name)
)lua";

/// Returns what each other live server last reported, or nil for one that has not.
inline const std::string tokens_in_use = common + R"lua(
local reports = {}
for _, id in ipairs(call('HKEYS', 'boids:urls')) do
  if id ~= me and is_alive(id) then reports[#reports + 1] = call('GET', 'boids:in-use:' .. id) end
end
return reports
)lua";

/// Pairs of an id and a token or ''. A token that is in the log and is gone has been revoked, and a
/// server that had not heard of that must not bring it back. Only an owner's key comes back.
inline const std::string change_tokens = R"lua(
redis.call('LTRIM', 'boids:token-log', -1000, -1)
for i = 2, #ARGV, 2 do
  local is_revoked = redis.call('HEXISTS', 'boids:tokens', ARGV[i]) == 0 and not ARGV[i]:find('^owner%-')
    and redis.call('LPOS', 'boids:token-log', ARGV[i])
  redis.call('INCR', 'boids:token-version')
  redis.call('RPUSH', 'boids:token-log', ARGV[i])
  if ARGV[i + 1] == '' or is_revoked then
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
