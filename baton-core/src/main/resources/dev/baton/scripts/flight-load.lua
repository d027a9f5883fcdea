-- A batch of steps of loads, each for the holder of its lock. Each may be repeated safely, so an
-- error ends the batch and the client sends its steps again one by one.
--
-- A load sets a marker before it reads anything, and publishes only if it still has both the lock
-- and that marker. An eviction deletes the marker, which voids the load and leaves its lock alone.
--
-- KEYS  per step: lock, marker, value, stale value
-- ARGV  per step, with its reply:
--         begin   token life header                          -> the stamp, LOST, or PUBLISHED if the value
--                                                               starts with a header that is not empty
--         keep    stamp life                                 -> VOIDED
--         abandon stamp                                      -> VOIDED
--         publish stamp token ttl staleTtl value id sharded  -> PUBLISHED, VOIDED or LOST

local LOST, VOIDED, PUBLISHED = 0, 1, 2
local WIDTH = {begin = 4, keep = 3, abandon = 2, publish = 8}

local function holds(lockKey, plain, token)
  if plain then return string.match(plain, '^%S+ (%d+) ') == token end
  for _, entry in pairs(allEntries(load(lockKey, plain, NONE))) do
    if entry and entry.token == tonumber(token) then
      return entry.mode == EXCLUSIVE and entry.deadline > now and not entry.revoked
    end
  end
  return false
end

local function run(at, lockKey, marker, valueKey, staleKey)
  local strings = redis.call('MGET', lockKey, marker)
  local step, plain, stamp = ARGV[at], strings[1], strings[2]

  if step == 'begin' then
    local token, life, header = unpack(ARGV, at + 1, at + 3)
    -- A key of another type is a miss, as it is for a reader.
    if header ~= '' and redis.pcall('GETRANGE', valueKey, '0', digits(#header - 1)) == header then return PUBLISHED end
    if not holds(lockKey, plain, token) then return LOST end
    -- The time makes each stamp new, so a late copy of this request cannot bring back one that was evicted.
    if not stamp or string.find(stamp, token .. ' ', 1, true) ~= 1 then
      stamp = token .. ' ' .. digits(nowMicros)
      redis.call('SET', marker, stamp, 'PX', life)
    end
    return stamp
  end

  local stands, outcome = stamp == ARGV[at + 1], VOIDED
  if step == 'keep' then
    if stands then redis.call('PEXPIRE', marker, ARGV[at + 2]) end
    return outcome
  elseif step == 'publish' and not holds(lockKey, plain, ARGV[at + 2]) then
    outcome = LOST
  elseif step == 'publish' and stands then
    outcome = PUBLISHED
    storeValue(valueKey, staleKey, unpack(ARGV, at + 3, at + 7))
  end
  if stands then redis.call('DEL', marker) end
  return outcome
end

local replies, at = {}, 1
for first = 1, #KEYS, 4 do
  replies[#replies + 1] = run(at, unpack(KEYS, first, first + 3))
  at = at + WIDTH[ARGV[at]]
end
return replies
