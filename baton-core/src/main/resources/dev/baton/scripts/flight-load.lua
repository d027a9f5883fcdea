-- The steps of one load, for the holder of its lock. Each may be repeated safely.
--
-- A load sets a marker before it reads anything, and publishes only if it still has both the lock
-- and that marker. An eviction deletes the marker, which voids the load and leaves its lock alone.
--
-- KEYS  lock, marker, value, stale value
-- ARGV  begin   token life                                      -> {stamp}, or {} without the lock
--       keep    stamp life                                      -> {}
--       abandon stamp                                           -> {}
--       publish stamp token ttl staleTtl value id sharded       -> {PUBLISHED, VOIDED or LOST}

local LOST, VOIDED, PUBLISHED = 0, 1, 2
local lockKey, marker, valueKey, staleKey = unpack(KEYS)
local strings = redis.call('MGET', lockKey, marker)
local step, stamp = ARGV[1], strings[2]

local function holds(token)
  for _, entry in pairs(allEntries(load(lockKey, strings[1], NONE))) do
    if entry and entry.token == tonumber(token) then
      return entry.mode == EXCLUSIVE and entry.deadline > now and not entry.revoked
    end
  end
  return false
end

if step == 'begin' then
  if not holds(ARGV[2]) then return {} end
  -- The time makes each stamp new, so a late copy of this request cannot bring back one that was evicted.
  if not stamp or string.find(stamp, ARGV[2] .. ' ', 1, true) ~= 1 then
    stamp = ARGV[2] .. ' ' .. digits(nowMicros)
    redis.call('SET', marker, stamp, 'PX', ARGV[3])
  end
  return {stamp}
end

local stands = stamp == ARGV[2]
if step == 'keep' then
  if stands then redis.call('PEXPIRE', marker, ARGV[3]) end
  return {}
end

local outcome = VOIDED
if step == 'publish' and not holds(ARGV[3]) then
  outcome = LOST
elseif step == 'publish' and stands then
  outcome = PUBLISHED
  storeValue(valueKey, staleKey, unpack(ARGV, 4))
end
if stands then redis.call('DEL', marker) end
return step == 'publish' and {outcome} or {}
