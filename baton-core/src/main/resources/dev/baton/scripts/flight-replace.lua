-- Replaces a value and voids its load in progress. With TTLs of 0, that is an eviction.
--
-- KEYS  marker, value, stale value
-- ARGV  ttl staleTtl value id sharded

storeValue(KEYS[2], KEYS[3], unpack(ARGV))
redis.call('DEL', KEYS[1])
return {}
