-- Deletes keys of one lane that a scan found, and tells local copies to drop all of their name.
--
-- KEYS  any key of the lane, which stays; then those to delete
-- ARGV  the start of the name's ids, sharded

for i = 2, #KEYS do redis.call('DEL', KEYS[i]) end
push(KEYS[1], 'changes', '*' .. ARGV[1], ARGV[2] == '1')
return {}
