-- Runs a batch of lock operations. Each may be repeated safely, and fails alone.
--
-- KEYS  one lock key per operation, then the token counter of each lane that may grant
-- ARGV  count, beat, highest token seen, lease ms, waiter ms, process, sharded; then per operation
--         acquire   id kind label    takes the lock or a place in its queue; also the heartbeat
--         try       id kind label    takes the lock or nothing
--         renew     id token label
--         downgrade id token label
--         linger    id token ms      sets the deadline of a holder that will not come back
--         release   id               gives up a hold or a place
--       `kind` is 'x', 's' or a semaphore's permits. An id starts with its process's inbox.
-- Reply whether pushes were allowed; then per operation a token, DONE, GONE, an error's text,
--       {permits in use}, or {holder, held ms, waiters} if the lock is busy.

local GONE, DONE = 0, 1
local INBOX_LENGTH = 12
local count, beat, lease, process = tonumber(ARGV[1]), ARGV[2], ARGV[4], ARGV[6]
local pushed = 1

-- MGET gives the plain locks and the counters, and false for any other type.
local strings, plain = redis.call('MGET', unpack(KEYS)), {}
for i = 1, count do
  if strings[i] then plain[KEYS[i]] = strings[i] end
end

-- Tokens need only rise per name, so a whole batch starts from one value. That keeps the counters
-- from outrunning the clock, which alone carries tokens over a loss of data.
local firstToken, plainMiddle
local highestToken = 0
local function leastToken()
  if not firstToken then
    firstToken = math.max(nowMicros, ARGV[3] + 1)
    local previous
    for i = count + 1, #KEYS do
      if strings[i] ~= previous then -- Lanes that share batches have equal counters.
        previous = strings[i]
        firstToken = math.max(firstToken, (tonumber(previous) or 0) + 1)
      end
    end
  end
  return firstToken
end

-- A lock as this batch last saved it. Opening takes it out, so that unsaved changes are not seen.
local saved = {}

local function open(key, id)
  local lock = saved[key]
  if lock then
    saved[key] = nil
    entryOf(lock, id)
    return lock
  end
  lock = load(key, plain[key], id)
  if lock.wasPlain then lock.lastToken = lock.lastToken + PASS_ROOM end
  dropExpired(lock)
  return lock
end

local function commit(lock, granted, urgent)
  save(lock, urgent)
  plain[lock.key] = nil
  if not isIdle(lock) then saved[lock.key], lock.changed, lock.wasPlain = lock, {}, false end
  if firstToken and lock.lastToken >= firstToken then highestToken = math.max(highestToken, lock.lastToken) end
  for _, id in ipairs(granted) do
    local entry = lock.entries[id]
    local message = string.sub(id, INBOX_LENGTH + 1) .. ' ' .. digits(entry.token) .. ' ' .. entry.beat
        .. (lock.waiters > 0 and ' more' or ' last')
    if not push(lock.key, 'grants:' .. string.sub(id, 1, INBOX_LENGTH), message, ARGV[7] == '1') then pushed = 0 end
  end
end

local function acquire(key, id, kind, label, waits)
  if kind == EXCLUSIVE and not plain[key] and not saved[key] then
    plainMiddle = plainMiddle or ' ' .. digits(leastToken()) .. ' ' .. digits(now) .. ' ' .. process
    local value = id .. plainMiddle .. label
    if redis.call('SET', key, value, 'NX', 'PX', lease) then
      plain[key] = value
      highestToken = math.max(highestToken, firstToken + PASS_ROOM)
      return firstToken
    end
  end

  local permits = tonumber(kind) or 0
  local lock = open(key, id)
  local entry = lock.entries[id]
  if entry and entry.revoked then return GONE end
  if entry and entry.token == 0 then
    entry.beat = beat
    setDeadline(lock, id, entry, now + ARGV[5])
  end
  local granted = handOff(lock, leastToken)
  if not entry then
    if isIdle(lock) then lock.permits = permits end
    if lock.permits ~= permits then return {lock.permits} end
    entry = newEntry(permits > 0 and COUNTED or kind, now + ARGV[5], 0, beat, now, process .. label)
    if lock.waiters == 0 and admits(lock, entry.mode) then
      grant(lock, id, entry, leastToken())
    elseif waits then
      enqueue(lock, id, entry)
    elseif #granted == 0 then
      return {lock.label, now - lock.since, lock.waiters}
    end
  end
  if entry.token > 0 then setDeadline(lock, id, entry, now + lease) end
  commit(lock, granted)
  return entry.token > 0 and entry.token or {lock.label, now - lock.since, lock.waiters - (waits and 1 or 0)}
end

local function release(key, id)
  if plain[key] and string.find(plain[key], id, 1, true) == 1 then
    redis.call('DEL', key)
    plain[key] = nil
    return DONE
  end
  local lock = open(key, id)
  local entry = lock.entries[id]
  if entry then remove(lock, id, entry) end
  local granted = handOff(lock, leastToken)
  if entry or #granted > 0 or isIdle(lock) then commit(lock, granted, true) end
  return DONE
end

-- Moves a holder's deadline. It never creates a hold, nor accepts a later grant to the same id.
-- After passes inside the process, `token` and `label` are the current caller's.
local function extend(key, id, token, ms, label, toShared)
  if not toShared and plain[key] and string.find(plain[key], id .. ' ' .. token .. ' ', 1, true) == 1 then
    redis.call('PEXPIRE', key, ms)
    return DONE
  end
  token = tonumber(token)
  local lock = open(key, id)
  local entry = lock.entries[id]
  if not entry or entry.token == 0 or entry.token > token or entry.revoked then return GONE end
  entry.token = token
  if label then entry.label = process .. label end
  if lock.holders == 1 then lock.label = entry.label end
  setDeadline(lock, id, entry, now + ms)
  if toShared then entry.mode, lock.mode = SHARED, SHARED end
  commit(lock, toShared and handOff(lock, leastToken) or {}, true)
  return DONE
end

-- At maxmemory Redis checks only a script's first write. Lest an acquire slip in behind a release,
-- a write that changes nothing takes that check for the whole batch.
local full
if count > 1 and #KEYS > count then
  local probe = redis.pcall('SETRANGE', KEYS[#KEYS], '0', '')
  full = type(probe) == 'table' and string.find(probe.err, 'OOM', 1, true) and probe.err
end

local replies, at = {0}, 8
for i = 1, count do
  local key, operation, id, first, second = KEYS[i], ARGV[at], ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  local ok, reply
  if operation == 'release' then
    ok, reply = pcall(release, key, id)
    at = at - 2
  elseif operation == 'acquire' or operation == 'try' then
    reply = full
    if not full then ok, reply = pcall(acquire, key, id, first, second, operation == 'acquire') end
  elseif operation == 'linger' then
    ok, reply = pcall(extend, key, id, first, second)
  else
    ok, reply = pcall(extend, key, id, first, lease, second, operation == 'downgrade')
  end
  at = at + 4
  if not ok then
    reply = type(reply) == 'table' and reply.err or tostring(reply)
    -- A replica fails every operation alike, and the client must look for the primary.
    if string.find(reply, 'READONLY', 1, true) then return redis.error_reply('READONLY ' .. reply) end
  end
  replies[i + 1] = reply
end

if highestToken > 0 then
  local counters, value = {}, digits(highestToken)
  for i = count + 1, #KEYS do
    counters[#counters + 1] = KEYS[i]
    counters[#counters + 1] = value
  end
  redis.call('MSET', unpack(counters))
end

replies[1] = pushed
return replies
