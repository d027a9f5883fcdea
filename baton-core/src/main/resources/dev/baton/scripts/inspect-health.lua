-- Fails wherever taking a lock would, and leaves nothing behind.
--
-- KEYS  a key that is used for nothing else

redis.call('SET', KEYS[1], now, 'PX', 1000)
redis.call('DEL', KEYS[1])
return {}
