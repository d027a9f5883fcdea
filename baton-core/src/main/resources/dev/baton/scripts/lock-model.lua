-- The one state machine for exclusive, shared and counted locks: holders with deadlines, then
-- waiters in arrival order. It changes a loaded lock in memory only.

local function isIdle(lock)
  return lock.holders + lock.waiters == 0
end

local function admits(lock, mode)
  return lock.holders == 0
      or (mode == SHARED and lock.mode == SHARED)
      or (mode == COUNTED and lock.holders < lock.permits)
end

local function setDeadline(lock, id, entry, deadline)
  entry.deadline = deadline
  lock.changed[id] = true
  if entry.token > 0 and (lock.holders == 1 or deadline < lock.soonest) then lock.soonest = deadline end
end

local function enqueue(lock, id, entry)
  if lock.waiters == 0 then
    lock.head = id
  else
    entryOf(lock, lock.tail).after = id
    lock.changed[lock.tail] = true
    entry.before = lock.tail
  end
  lock.tail = id
  lock.waiters = lock.waiters + 1
  lock.entries[id] = entry
  lock.changed[id] = true
end

-- The head's `before` is never read, so taking the head off touches no other entry.
local function dequeue(lock, id, entry)
  lock.waiters = lock.waiters - 1
  if id == lock.head then
    lock.head = entry.after
    return
  end
  entryOf(lock, entry.before).after = entry.after
  lock.changed[entry.before] = true
  if id == lock.tail then
    lock.tail = entry.before
  else
    entryOf(lock, entry.after).before = entry.before
    lock.changed[entry.after] = true
  end
end

local function remove(lock, id, entry)
  if entry.token > 0 then
    lock.holders = lock.holders - 1
  else
    dequeue(lock, id, entry)
  end
  lock.entries[id] = false
  lock.changed[id] = true
end

-- `leastToken` is above every token that the name had before its key was created.
local function grant(lock, id, entry, leastToken)
  entry.token = math.max(leastToken, lock.lastToken + 1)
  entry.since, entry.before, entry.after = now, NONE, NONE
  lock.lastToken = entry.token + (entry.mode == EXCLUSIVE and PASS_ROOM or 0)
  lock.holders = lock.holders + 1
  lock.mode, lock.label, lock.since = entry.mode, entry.label, now
  lock.entries[id] = entry
  setDeadline(lock, id, entry, entry.deadline)
end

local function dropExpired(lock)
  if lock.holders == 0 or lock.soonest > now then return end
  lock.soonest = lock.expiry
  for id, entry in pairs(allEntries(lock)) do
    if entry and entry.deadline <= now then
      remove(lock, id, entry)
    elseif entry and entry.token > 0 then
      lock.soonest = math.min(lock.soonest, entry.deadline)
    end
  end
end

-- Makes holders of the waiters whose turn it is, and returns their ids. Each keeps its waiter's
-- deadline, so one that is dead blocks the lock only until then.
local function handOff(lock, leastToken)
  local granted = {}
  while lock.waiters > 0 and (lock.holders == 0 or lock.mode ~= EXCLUSIVE) do
    local id = lock.head
    local entry = entryOf(lock, id)
    if entry.deadline <= now then
      remove(lock, id, entry)
    elseif admits(lock, entry.mode) then
      dequeue(lock, id, entry)
      grant(lock, id, entry, leastToken())
      granted[#granted + 1] = id
    else
      break
    end
  end
  return granted
end
