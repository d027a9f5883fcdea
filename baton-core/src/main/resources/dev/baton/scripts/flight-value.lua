-- Writes a value and its stale twin, each for its own milliseconds (0 deletes it), and tells
-- the processes that keep local copies.

local function storeValue(valueKey, staleKey, ttl, staleTtl, value, id, sharded)
  if ttl == '0' then redis.call('DEL', valueKey) else redis.call('SET', valueKey, value, 'PX', ttl) end
  if staleTtl == '0' then redis.call('DEL', staleKey) else redis.call('SET', staleKey, value, 'PX', staleTtl) end
  push(valueKey, 'changes', '=' .. id, sharded == '1')
end
