-- How a lock is stored: one key per name, absent while nobody holds or awaits it.
--
-- Plain form, for one exclusive holder whom nobody waits for. A string whose TTL is the deadline:
--   "<id> <token> <since> <label>"
-- Full form. A hash of packed records, laid out by HEADER_FORMAT and ENTRY_FORMAT:
--   '#'  -> permits, mode, holders, waiters, head, tail, lastToken, soonest, expiry, label, since
--   <id> -> mode, deadline, token, beat, since, label, revoked, before, after
-- An entry with a token is a holder; the others wait in a list linked by `before` and `after`,
-- so that no step costs more as the queue grows. `soonest` is at most the first holder's
-- deadline, `expiry` is the key's, and `label` and `since` describe the latest holder.

local HEADER, NONE = '#', ''
local EXCLUSIVE, SHARED, COUNTED = 'x', 's', 'c'
local HEADER_FORMAT, ENTRY_FORMAT = '<dc1ddssdddHc0d', '<c1ddddHc0Bss'
local FOREIGN = 'WRONGTYPE the key holds something that is not a Baton lock'

local function newEntry(mode, deadline, token, beat, since, label, revoked, before, after)
  return {mode = mode, deadline = deadline, token = token, beat = beat, since = since, label = label,
          revoked = revoked == 1, before = before or NONE, after = after or NONE}
end

local function newLock(key, permits, mode, holders, waiters, head, tail, lastToken, soonest, expiry, label, since)
  -- `entries` caches what was read, false for absent; `changed` is what `save` must write.
  return {key = key, entries = {}, changed = {}, permits = permits, mode = mode, holders = holders,
          waiters = waiters, head = head, tail = tail, lastToken = lastToken, soonest = soonest,
          expiry = expiry, label = label, since = since, wasPlain = false}
end

-- Loads the lock, and with it the entry `id`. `plain` is the key's value if it is a string.
local function load(key, plain, id)
  if plain then
    local holder, token, since, label = string.match(plain, '^(%S+) (%d+) (%d+) (.*)$')
    local ttl = redis.call('PTTL', key)
    if not holder or ttl < 0 then error(FOREIGN, 0) end
    token, since = tonumber(token), tonumber(since)
    -- Not from `now`: before Redis 7.2 a TTL runs on during a script, so a stall would end the hold early.
    local deadline = math.floor(readMicros() / 1000) + ttl
    local lock = newLock(key, 0, EXCLUSIVE, 1, 0, NONE, NONE, token + PASS_ROOM, deadline, 0, label, since)
    lock.wasPlain = true
    lock.entries[id] = false
    lock.entries[holder] = newEntry(EXCLUSIVE, deadline, token, 0, since, label)
    lock.changed[holder] = true
    return lock
  end
  local fields = redis.call('HMGET', key, HEADER, id)
  local lock
  if fields[1] then
    lock = newLock(key, struct.unpack(HEADER_FORMAT, fields[1]))
  elseif redis.call('EXISTS', key) == 0 then
    lock = newLock(key, 0, EXCLUSIVE, 0, 0, NONE, NONE, 0, 0, 0, '', now)
  else
    error(FOREIGN, 0)
  end
  lock.entries[id] = fields[2] and newEntry(struct.unpack(ENTRY_FORMAT, fields[2]))
  return lock
end

local function entryOf(lock, id)
  local entry = lock.entries[id]
  if entry == nil then
    local packed = redis.call('HGET', lock.key, id)
    entry = packed and newEntry(struct.unpack(ENTRY_FORMAT, packed))
    lock.entries[id] = entry
  end
  return entry
end

local function allEntries(lock)
  local fields = lock.wasPlain and {} or redis.call('HGETALL', lock.key)
  for i = 1, #fields, 2 do
    if fields[i] ~= HEADER and lock.entries[fields[i]] == nil then
      lock.entries[fields[i]] = newEntry(struct.unpack(ENTRY_FORMAT, fields[i + 1]))
    end
  end
  return lock.entries
end

-- A slot that is leaving its node refuses absent keys, even in the middle of a script. A lock that
-- was deleted to change its form could not be written again, so this first asks for an absent key.
local function refuseWhileMigrating(key)
  local answer = redis.pcall('EXISTS', string.match(key, '^.-}'))
  if type(answer) == 'table' and string.find(answer.err, 'non local key', 1, true) then
    error('TRYAGAIN the slot is migrating', 0)
  end
end

-- Writes the changes. At maxmemory Redis checks only a script's first write, so a step that must
-- work on a full server (`urgent`) starts with a delete.
local function save(lock, urgent)
  local key = lock.key
  if lock.holders + lock.waiters == 0 then
    redis.call('DEL', key)
    return
  end
  if lock.wasPlain then
    refuseWhileMigrating(key)
    redis.call('DEL', key)
    urgent = false
  end
  local latest, fields = 0, {}
  for id in pairs(lock.changed) do
    local e = lock.entries[id]
    if e then
      if e.deadline > latest then latest = e.deadline end
      fields[#fields + 1] = id
      fields[#fields + 1] = struct.pack(ENTRY_FORMAT, e.mode, e.deadline, e.token, e.beat, e.since, #e.label, e.label,
                                        e.revoked and 1 or 0, e.before, e.after)
    else
      redis.call('HDEL', key, id)
      urgent = false
    end
  end
  if urgent then redis.call('HDEL', key, NONE) end

  local outlived = latest > lock.expiry
  if outlived then lock.expiry = latest + 500 end -- The slack spares most steps a PEXPIRE.
  fields[#fields + 1] = HEADER
  fields[#fields + 1] = struct.pack(HEADER_FORMAT, lock.permits, lock.mode, lock.holders, lock.waiters, lock.head,
                                    lock.tail, lock.lastToken, lock.soonest, lock.expiry, #lock.label, lock.label,
                                    lock.since)
  for first = 1, #fields, 2000 do -- `unpack` is limited by Lua's stack.
    redis.call('HSET', key, unpack(fields, first, math.min(#fields, first + 1999)))
  end
  if outlived then redis.call('PEXPIRE', key, lock.expiry - now) end
end
