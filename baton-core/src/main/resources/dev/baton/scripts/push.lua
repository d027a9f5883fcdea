-- Publishes on a topic of a key's lane: "<prefix>:{<lane>}:<topic>". Tells whether that is
-- allowed; a plain call would abort the script after its writes if it were not.

local function push(key, topic, message, sharded)
  local lane = string.sub(key, 1, string.find(key, '}', 1, true) + 1)
  local command = sharded and redis.REDIS_VERSION_NUM and 'SPUBLISH' or 'PUBLISH'
  return type(redis.pcall(command, lane .. topic, message)) == 'number'
end
