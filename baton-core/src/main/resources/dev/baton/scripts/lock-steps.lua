-- Each operation in full: loads the lock, runs the state machine, saves it and pushes the grants.

local INBOX_LENGTH = 12
local beat, waiterLife, sharded = ARGV[2], ARGV[5], ARGV[7] == '1'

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
  dropExpired(lock)
  return lock
end

local function commit(lock, granted, urgent)
  save(lock, urgent)
  if isIdle(lock) then
    plain[lock.key] = nil
  else
    plain[lock.key], saved[lock.key], lock.changed, lock.wasPlain = false, lock, {}, false
  end
  if firstToken and lock.lastToken >= firstToken then highestToken = math.max(highestToken or 0, lock.lastToken) end
  for _, id in ipairs(granted) do
    local entry = lock.entries[id]
    local message = string.sub(id, INBOX_LENGTH + 1) .. ' ' .. digits(entry.token) .. ' ' .. entry.beat
        .. (lock.waiters > 0 and ' more' or ' last')
    local inbox = 'grants:' .. string.sub(id, 1, INBOX_LENGTH)
    if not push(lock.key, inbox, message, sharded) then replies[1] = 0 end
  end
end

local function acquire(key, id, kind, label, waits)
  local permits = tonumber(kind) or 0
  local lock = open(key, id)
  local entry = lock.entries[id]
  if entry and entry.revoked then return GONE end
  if entry and entry.token == 0 then
    entry.beat = beat
    setDeadline(lock, id, entry, now + waiterLife)
  end
  local granted = handOff(lock, leastToken)
  if not entry then
    if isIdle(lock) then lock.permits = permits end
    if lock.permits ~= permits then return {lock.permits} end
    entry = newEntry(permits > 0 and COUNTED or kind, now + waiterLife, 0, beat, now, process .. label)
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

return runBatch(function(key, operation, id, first, second)
  local reply = plainStep(key, operation, id, first, second)
  if reply then return reply end
  if operation == 'release' then return release(key, id) end
  if operation == 'acquire' or operation == 'try' then return acquire(key, id, first, second, operation == 'acquire') end
  if operation == 'linger' then return extend(key, id, first, second) end
  return extend(key, id, first, lease, second, operation == 'downgrade')
end)
