-- Returns the token's state before this call; only the first caller sees "issued".
local state = redis.call('get', KEYS[1])
if state == 'issued' then
  redis.call('set', KEYS[1], 'claimed', 'keepttl')
end
return state
