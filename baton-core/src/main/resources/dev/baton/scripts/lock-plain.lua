-- The operations of an exclusive holder whom nobody waits for, on the plain form of a lock.

-- What the plain values of one batch have between the id and the caller's label.
local plainMiddle

-- Returns nothing where the state machine is needed.
local function plainStep(key, operation, id, first, second)
  local value = plain[key]
  if operation == 'release' then
    if value and string.find(value, id, 1, true) == 1 then
      redis.call('DEL', key)
      plain[key] = nil
      return DONE
    end
  elseif operation == 'acquire' or operation == 'try' then
    if outOfMemory then return outOfMemory end
    if value == nil and first == 'x' then
      plainMiddle = plainMiddle or string.format(' %d %d ', leastToken(), now) .. process
      value = id .. plainMiddle .. second
      plain[key] = redis.call('SET', key, value, 'NX', 'PX', lease) and value
      if plain[key] then
        highestToken = math.max(highestToken or 0, firstToken + PASS_ROOM)
        return firstToken
      end
    end
  elseif operation ~= 'downgrade' and value and string.find(value, id .. ' ' .. first .. ' ', 1, true) == 1 then
    redis.call('PEXPIRE', key, operation == 'linger' and second or lease)
    return DONE
  end
end

-- Most batches end here. Lua builds a function each time it passes its definition, and building
-- those below costs as much as an uncontended operation.
local finished = runBatch(plainStep)
if finished then return finished end
