-- Runs a batch of lock operations. Each may be repeated safely, and fails alone.
--
-- KEYS  one lock key per operation, then the token counter of each lane that may grant
-- ARGV  count, beat, highest token seen, lease ms, waiter ms, process, sharded; then per operation
--         acquire   id kind label    takes the lock or a place in its queue; also the heartbeat
--         try       id kind label    takes the lock or nothing
--         renew     id token label
--         downgrade id token label
--         linger    id token ms      sets the deadline of a holder that will not come back
--         release   id               gives up a hold or a place
--       `kind` is 'x', 's' or a semaphore's permits. An id starts with its process's inbox.
-- Reply whether pushes were allowed; then per operation a token, DONE, GONE, an error's text,
--       {permits in use}, or {holder, held ms, waiters} if the lock is busy.

local GONE, DONE = 0, 1
local count, lease, process = tonumber(ARGV[1]), ARGV[4], ARGV[6]

-- MGET gives the plain locks and the counters, and false for any other type. So `plain` maps a
-- key to its string, and to false once the key turns out to hold something else.
local strings, plain = redis.call('MGET', unpack(KEYS)), {}
for i = 1, count do
  if strings[i] then plain[KEYS[i]] = strings[i] end
end

-- Tokens need only rise per name, so a whole batch starts from one value. That keeps the counters
-- from outrunning the clock, which alone carries tokens over a loss of data.
local firstToken, highestToken
local function leastToken()
  if not firstToken then
    local highestSeen = ARGV[3]
    firstToken = math.max(nowMicros, highestSeen + 1)
    local previous
    for i = count + 1, #KEYS do
      if strings[i] ~= previous then -- Lanes that share batches have equal counters.
        previous = strings[i]
        firstToken = math.max(firstToken, (tonumber(previous) or 0) + 1)
      end
    end
  end
  return firstToken
end

-- At maxmemory Redis checks only a script's first write. Lest an acquire slip in behind a release,
-- a write that changes nothing takes that check for the whole batch.
local outOfMemory
if count > 1 and #KEYS > count then
  local probe = redis.pcall('SETRANGE', KEYS[#KEYS], '0', '')
  outOfMemory = type(probe) == 'table' and string.find(probe.err, 'OOM', 1, true) and probe.err
end

-- `at` is where the next operation's arguments start.
local replies, at = {1}, 8

-- Gives each remaining operation to `step`, and returns the script's reply. If `step` has no
-- answer for one, this stops before it and returns nothing.
local function runBatch(step)
  for i = #replies, count do
    local operation = ARGV[at]
    local ok, reply = pcall(step, KEYS[i], operation, ARGV[at + 1], ARGV[at + 2], ARGV[at + 3])
    if not ok then
      reply = type(reply) == 'table' and reply.err or tostring(reply)
      -- A replica fails every operation alike, and the client must look for the primary.
      if string.find(reply, 'READONLY', 1, true) then return redis.error_reply('READONLY ' .. reply) end
    end
    if not reply then return end
    replies[i + 1] = reply
    at = at + (operation == 'release' and 2 or 4)
  end

  if highestToken then
    local counters, value = {}, digits(highestToken)
    for i = count + 1, #KEYS do
      counters[#counters + 1] = KEYS[i]
      counters[#counters + 1] = value
    end
    redis.call('MSET', unpack(counters))
  end
  return replies
end
