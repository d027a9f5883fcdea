-- Stands in front of a script as its `redis`, so that a test decides the time. TIME and every TTL
-- follow the last two arguments: the time in ms, and how long Redis stalls after the first TIME.
-- Published messages are collected.

local real = redis
local fakeNow, stall = tonumber(ARGV[#ARGV - 1]), tonumber(ARGV[#ARGV])
local published = {}

local expiries = real.call('HGETALL', 'expiries')
for i = 1, #expiries, 2 do
  if tonumber(expiries[i + 1]) <= fakeNow then
    real.call('DEL', expiries[i])
    real.call('HDEL', 'expiries', expiries[i])
  end
end

local fakes = {}

function fakes.TIME()
  local time = {tostring(math.floor(fakeNow / 1000)), tostring(fakeNow % 1000 * 1000)}
  fakeNow, stall = fakeNow + stall, 0
  return time
end

function fakes.PEXPIRE(key, ms)
  if real.call('EXISTS', key) == 0 then return 0 end
  real.call('HSET', 'expiries', key, fakeNow + ms)
  return 1
end

function fakes.PTTL(key)
  local expiry = real.call('HGET', 'expiries', key)
  return expiry and math.max(0, expiry - fakeNow) or real.call('PTTL', key)
end

function fakes.SET(key, value, nx, px, ms)
  if not nx then return real.call('SET', key, value) end
  assert(nx == 'NX' and px == 'PX', 'the fake clock does not know this form of SET')
  local done = real.call('SET', key, value, 'NX')
  if done then fakes.PEXPIRE(key, ms) end
  return done
end

function fakes.DEL(key)
  real.call('HDEL', 'expiries', key)
  return real.call('DEL', key)
end

function fakes.PUBLISH(channel, message)
  published[#published + 1] = channel .. ' ' .. message
  return 1
end

local function call(command, ...)
  if fakes[command] then return fakes[command](...) end
  return real.call(command, ...)
end

local redis = {call = call, pcall = call, error_reply = real.error_reply}

-- Runs the script. Returns a line per reply, per message, and per lock key that is left.
local function report(script)
  local lines = {}
  for i, reply in ipairs(script()) do
    local text = type(reply) == 'table' and table.concat(reply, '|')
        or type(reply) == 'number' and string.format('%.0f', reply) or reply
    if i > 1 then lines[#lines + 1] = 'reply ' .. text end
  end
  for _, message in ipairs(published) do lines[#lines + 1] = 'push ' .. message end
  for _, key in ipairs(real.call('KEYS', '*:lock:*')) do lines[#lines + 1] = 'key ' .. key end
  return lines
end
