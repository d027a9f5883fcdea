-- Redis's clock, read once. Every deadline in Redis is in these milliseconds.
-- Lua's own number-to-text rounds to 14 digits, so tokens go through `digits`.

local time = redis.call('TIME')
local nowMicros = time[1] * 1000000 + time[2]
local now = math.floor(nowMicros / 1000)

local function digits(number)
  return string.format('%.0f', number)
end
