-- Redis's clock as the script starts. Every deadline in Redis is in these milliseconds.
-- Tokens start from its microseconds. Lua's own number-to-text rounds to 14 digits, so they go
-- through `digits`.

-- An exclusive grant owns this many tokens above its own, for passes inside its process.
local PASS_ROOM = 16

local function readMicros()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

local nowMicros = readMicros()
local now = math.floor(nowMicros / 1000)

local function digits(number)
  return string.format('%d', number)
end
