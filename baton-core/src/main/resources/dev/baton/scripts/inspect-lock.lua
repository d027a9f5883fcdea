-- Describes one lock, and changes nothing. Entries past their deadline are left out.
--
-- KEYS  the lock
-- ARGV  how many holders, and how many waiters, to list at most
-- Reply nothing if the name is idle or its key is not a lock; else permits, holder count, waiter count,
--       {label, mode, age, token, ms left, revoked} oldest first, {label, mode, ms waited} in order

local most = tonumber(ARGV[1])
local ok, lock = pcall(load, KEYS[1], redis.call('MGET', KEYS[1])[1], NONE)
if not ok then
  if string.find(type(lock) == 'table' and lock.err or lock, 'WRONGTYPE', 1, true) then return {} end
  error(lock)
end

local entries, live = allEntries(lock), {}
for _, entry in pairs(entries) do
  if entry and entry.token > 0 and entry.deadline > now then live[#live + 1] = entry end
end
table.sort(live, function(one, other) return one.token < other.token end)

local function age(entry)
  return math.max(0, now - entry.since)
end

local holders = {}
for i = 1, math.min(#live, most) do
  local entry = live[i]
  holders[i] = {entry.label, entry.mode, age(entry), entry.token, entry.deadline - now, entry.revoked and 1 or 0}
end

local waiters, waiting, id = {}, 0, lock.head
for _ = 1, lock.waiters do
  local entry = entries[id]
  if entry.deadline > now then
    waiting = waiting + 1
    if waiting <= most then waiters[waiting] = {entry.label, entry.mode, age(entry)} end
  end
  id = entry.after
end

if #live + waiting == 0 then return {} end
return {lock.permits, #live, waiting, holders, waiters}
