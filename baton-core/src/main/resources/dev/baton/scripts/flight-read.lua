-- Reads values for local copies. If this user may not push, presumably its peers may not either,
-- and nothing would tell a copy of a change; so then no time is allowed for keeping one.
--
-- KEYS  values
-- ARGV  sharded
-- Reply the values, then the milliseconds for which each may be kept

local reply = redis.call('MGET', unpack(KEYS))
local pushes = push(KEYS[1], 'probe', '', ARGV[1] == '1')
for i = 1, #KEYS do
  reply[#KEYS + i] = pushes and redis.call('PTTL', KEYS[i]) or 0
end
return reply
