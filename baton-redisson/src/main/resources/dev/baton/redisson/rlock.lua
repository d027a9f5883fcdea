-- What Baton adds to Redisson's locks, on Redisson's own keys. Each operation may be repeated safely.
--
-- KEYS  the lock: a hash of owner -> hold count, with `mode` if it is a read-write lock
-- ARGV  operation, owner, ttl ms; then the operation's own arguments
--
-- Redisson's read-write lock enters any hash without `mode`, also under a held RLock. So a writer
-- adds mode=write to its RLock, and a reader enters here and not through RReadWriteLock.
-- Redisson reads every numeric field as a hold count, so Baton's notes are never numbers.

local key, operation, owner, ttl = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local HOLDER, WRITER = 'baton:holder', 'baton:writer'
local GONE, DONE = 0, 1
local NO_TOKEN, FROM_CLOCK = -1, 0
local TOKEN_MEMORY_MS, WRITER_MARK_MS = 60000, 1000

-- Under these two field names, RLock's watchdog and unlock no longer see the hold.
local reader, kept = owner .. ':read', owner .. ':kept'

-- Redisson's rule for keys and channels that must share the lock's cluster slot. These names are
-- no part of its API; they are the same from 3.27 to 4.8.
local tagged = string.find(key, '{', 1, true) and key or '{' .. key .. '}'
local plainChannel = 'redisson_lock__channel:' .. tagged
local fairQueue, fairTimeouts = 'redisson_lock_queue:' .. tagged, 'redisson_lock_timeout:' .. tagged

local time = redis.call('TIME')
local nowMicros = time[1] * 1000000 + time[2]
local now = math.floor(nowMicros / 1000)

local function has(field)
  return redis.call('HEXISTS', key, field) == 1
end

-- A reader lives as long as this key.
local function lifeOf(field, count)
  return tagged .. ':' .. field .. ':rwlock_timeout:' .. count
end

-- Redisson subscribes in either way, depending on the server.
local function publish(channel, message)
  redis.pcall('PUBLISH', channel, message)
  redis.pcall('SPUBLISH', channel, message)
end

local function wakeReadWriteLocks()
  publish('redisson_rwlock:' .. tagged, 1)
end

-- Each of Redisson's kinds wakes only its own waiters. This wakes them all.
local function wake()
  publish(plainChannel, 0)
  wakeReadWriteLocks()
  local head = redis.call('LINDEX', fairQueue, 0)
  if head then publish(plainChannel .. ':' .. head, 0) end
end

local function addReader(field, ms)
  redis.call('HSET', key, 'mode', 'read', field, 1)
  redis.call('SET', lifeOf(field, 1), 1, 'PX', ms)
end

local function outlive(ms)
  redis.call('PEXPIRE', key, math.max(ms, redis.call('PTTL', key)))
end

-- Lets the lock live as long as its last reader, and forgets the readers that died.
local function settleReaders()
  local fields, longest = redis.call('HGETALL', key), 0
  for i = 1, #fields, 2 do
    local holds, life = tonumber(fields[i + 1]), 0
    for count = 1, holds or 0 do
      life = math.max(life, redis.call('PTTL', lifeOf(fields[i], count)))
    end
    if holds and life == 0 then redis.call('HDEL', key, fields[i]) end
    longest = math.max(longest, life)
  end
  redis.call('PEXPIRE', key, longest) -- Zero deletes.
end

local operations = {}

-- Issues a token above the name's last one, and no lower than the clock or the bridge's native
-- token. The last one is remembered for longer than servers' clocks differ.
function operations.stamp(least)
  least = tonumber(least)
  if least == NO_TOKEN then return {DONE} end
  local lastKey = tagged .. ':baton_token'
  local token = math.max(least == FROM_CLOCK and nowMicros or least, (redis.call('GET', lastKey) or 0) + 1)
  local aheadMs = math.max(0, math.ceil((token - nowMicros) / 1000))
  redis.call('SET', lastKey, string.format('%.0f', token), 'PX', TOKEN_MEMORY_MS + aheadMs)
  return {token}
end

-- Enters as a reader, if the lock is free, or only read and awaited by none of Baton's writers.
function operations.join(label)
  if has(reader) then return {DONE} end
  if redis.call('EXISTS', key) == 1 then
    local mode, writer = unpack(redis.call('HMGET', key, 'mode', WRITER))
    if mode ~= 'read' or (writer and tonumber(string.match(writer, '^%d+')) > now) then return {GONE} end
  end
  addReader(reader, ttl)
  redis.call('HSET', key, HOLDER, now .. ' ' .. label)
  outlive(ttl)
  return {DONE}
end

-- Renews a hold, and never creates one. The first call completes a freshly taken RLock.
function operations.confirm(label, toShared, least)
  if has(reader) then
    if redis.call('PEXPIRE', lifeOf(reader, 1), ttl) == 0 then return {GONE} end
    outlive(ttl)
    return operations.stamp(least)
  end
  if not has(owner) then return {GONE} end
  local fresh = not has(HOLDER)
  if fresh and has('mode') then -- A hand-written read-write lock got in since the RLock was taken.
    redis.call('HDEL', key, owner)
    if redis.call('HLEN', key) == 1 then redis.call('DEL', key) end
    return {GONE}
  end
  redis.call('PEXPIRE', key, ttl)
  if fresh then redis.call('HSET', key, 'mode', 'write', HOLDER, now .. ' ' .. label) end
  if toShared == 'true' then
    redis.call('HDEL', key, owner)
    addReader(reader, ttl)
    wakeReadWriteLocks()
  end
  return operations.stamp(least)
end

-- A waiter's look at the lock: {holder, held ms}, or {} if it is free. A waiting writer keeps new
-- readers out. A free lock that is still awaited has lost a wake-up, which is made up for.
function operations.probe(writerWaits)
  if redis.call('EXISTS', key) == 0 then
    wake()
    publish(plainChannel .. ':' .. owner, 0)
    return {}
  end
  local mode, holder = unpack(redis.call('HMGET', key, 'mode', HOLDER))
  if writerWaits == 'true' and mode == 'read' then
    redis.call('HSET', key, WRITER, (now + WRITER_MARK_MS) .. ' ' .. owner)
  end
  if not holder then return {'Redisson code outside Baton', 0} end
  local since, label = string.match(holder, '^(%d+) (.*)$')
  return {label, math.max(0, now - since)}
end

-- Gives up a hold or a place in a queue. The hold stays for `delay` ms more, unrenewed; a negative
-- delay is the time that it has left.
function operations.leave(delay)
  delay = tonumber(delay)
  redis.call('ZREM', fairTimeouts, owner)
  redis.call('LREM', fairQueue, 0, owner)
  local mode, writer = unpack(redis.call('HMGET', key, 'mode', WRITER))
  if writer and string.match(writer, ' (.*)$') == owner then redis.call('HDEL', key, WRITER) end

  local left = redis.call('PTTL', key)
  if redis.call('HDEL', key, owner, reader, kept) == 0 then return {DONE} end
  if delay < 0 then delay = left end
  if mode == 'read' then
    redis.call('DEL', lifeOf(reader, 1), lifeOf(kept, 1))
    if delay > 0 then addReader(kept, delay) end
    settleReaders()
  elseif not mode or has(HOLDER) then -- Otherwise it is a hand-written writer's by now.
    if delay > 0 then redis.call('HSET', key, kept, 1) end
    redis.call('PEXPIRE', key, delay)
  end
  -- Redisson's waiters sleep for the time that they last saw, which a delay changes.
  if delay > 0 or redis.call('EXISTS', key) == 0 then wake() end
  return {DONE}
end

return operations[operation](unpack(ARGV, 4))
