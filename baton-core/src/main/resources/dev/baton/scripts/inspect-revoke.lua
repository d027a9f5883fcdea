-- Marks one hold as revoked. It stays until its release or deadline, but can no longer be renewed.
--
-- KEYS  the lock
-- ARGV  the hold's token
-- Reply the holder's label, or nothing if no holder has that token

local token = tonumber(ARGV[1])
local lock = load(KEYS[1], redis.call('MGET', KEYS[1])[1], NONE)
for id, entry in pairs(allEntries(lock)) do
  if entry and token > 0 and entry.token == token and entry.deadline > now then
    entry.revoked = true
    lock.changed[id] = true
    save(lock, true)
    return {entry.label}
  end
end
return {}
